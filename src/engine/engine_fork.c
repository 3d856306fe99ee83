/* The fork engine: one suite program holds every feature, and each job carries its own change. */
#include "base/diagnostics.h"
#include "build/build.h"
#include "engine/test_program.h"
#include "generate/generate.h"

static const char *suite_source(struct aps_arena *arena, struct subjects subjects)
{
    struct aps_strings texts = {0};
    for (size_t i = 0; i < subjects.count; i++)
        aps_strings_add(arena, &texts, subjects.items[i].ir_text);
    struct aps_builder source;
    generate_suite(aps_builder_open(&source), texts);
    return aps_builder_close(&source, arena);
}

/* The program is placed while the folder is locked, so no other build can replace it first. */
static bool link_suite(struct runner *runner, struct build *build, struct subjects subjects)
{
    const struct toolchain *toolchain = &runner->toolchain;
    const char *folder = toolchain->shared_folder ? toolchain->shared_folder : toolchain->temporary;
    const char *linked = aps_format(&runner->arena, "%s/.mutation_suite", folder), *error = NULL;
    struct aps_arena scratch = {0};
    struct aps_strings objects = {0};
    bool planned =
        build_add_text(build, "mutation_suite.c", suite_source(&scratch, subjects), &objects);
    aps_arena_release(&scratch);
    aps_strings_extend(&runner->arena, &objects, runner->objects);
    if (!planned || !build_link(build, objects, linked))
        return false;
    runner->suite_program = test_program_place(runner, linked, 0, &error);
    return runner->suite_program || aps_complain(runner->workdir.path, "%s", error);
}

static bool build_suite(struct runner *runner, struct subjects subjects, size_t at_once,
                        int64_t deadline)
{
    if (runner->suite_program)
        return true;
    if (!test_program_build_handlers(runner, at_once, deadline))
        return false;

    struct build *build = build_open(&runner->toolchain, NULL, at_once, deadline);
    bool linked = build && link_suite(runner, build, subjects);
    build_close(build);
    return linked;
}

static void prepare(struct runner *runner, struct trial *trial)
{
    (void)runner;
    trial->job.feature = trial->subject ? trial->subject->place_in_suite : 0;
    for (size_t i = 0; i < trial->job.changes.count; i++)
        trial->job.changes.items[i].original = NULL;
    trial->state = TO_RUN;
}

static struct aps_strings command(struct runner *runner, struct trial *trial, size_t worker)
{
    (void)worker;
    return test_program_command(&trial->arena, runner->settings, runner->suite_program);
}

const struct engine fork_engine = {
    .build = build_suite,
    .prepare = prepare,
    .command = command,
    .worker_kind = &test_program_kind,
    .keeps_workers = true,
    .uses_suite_program = true,
};
