#include "engine/test_program.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "build/build.h"
#include "os/files.h"

#define ANSWER_START "{\"id\":"

/* A wrapper or a constructor may print to stdout. That is the test's output. */
static struct aps_span skip_other_output(struct child *worker, struct aps_span line)
{
    struct aps_span answer = line;
    while (answer.length && !aps_span_starts(answer, ANSWER_START))
        answer = aps_span_after(answer, 1);
    if (answer.start != line.start)
        aps_capture_add(&worker->output, aps_span_between(line.start, answer.start));
    if (answer.length == 0)
        aps_capture_add(&worker->output, aps_span_of("\n"));
    return answer;
}

const struct worker_kind test_program_kind = {
    .name = "test program",
    .grace = 10 * APS_SECOND,
    .early_exit = APS_START,
    .find_answer = skip_other_output,
    .stderr_is_output = true,
    .runs_after_all = true,
};

struct aps_strings shell_command(struct aps_arena *arena, const char *script)
{
    struct aps_strings command = {0};
    aps_strings_extend(arena, &command, APS_STRINGS("/bin/sh", "-c", script, "sh"));
    return command;
}

struct aps_strings test_program_command(struct aps_arena *arena,
                                        const struct runner_settings *settings, const char *program)
{
    const char *path = strchr(program, '/') ? program : aps_format(arena, "./%s", program);
    struct aps_strings command = {0};
    if (settings->run_under)
        command = shell_command(arena, aps_format(arena, "%s \"$@\"", settings->run_under));
    aps_strings_extend(arena, &command,
                       APS_STRINGS(as_operand(arena, path), "--worker", "--timeout",
                                   aps_format_limit(arena, settings->execution_limit)));
    if (settings->run_under)
        aps_strings_add(arena, &command, "--wrapped");
    return command;
}

static const char *place_object(void *context, const char *name)
{
    struct runner *runner = context;
    const char *error = NULL;
    const char *path =
        workdir_claim(&runner->workdir, aps_format(&runner->arena, "handlers/%s", name), &error);
    if (!path)
        aps_complain(runner->workdir.path, "%s", error);
    return path;
}

bool test_program_build_handlers(struct runner *runner, size_t at_once, int64_t deadline)
{
    if (!build_private_objects(&runner->toolchain, runner->settings->handlers, place_object, runner,
                               at_once, deadline, &runner->objects))
        return false;
    runner->knows_code =
        build_code_digest(&runner->toolchain, runner->objects, deadline, &runner->code);
    return true;
}

const char *test_program_place(struct runner *runner, const char *program, size_t worker,
                               const char **error)
{
    const char **path = &runner->run_paths[worker];
    if (*path)
        unlink(*path);
    else
        *path = workdir_claim(&runner->workdir,
                              aps_format(&runner->arena, "run/%zu/suite_test", worker), error);
    /* No link can cross to another disk, and some shared folders of virtual machines have none. */
    if (!*path || link(program, *path) == 0 || aps_copy_file(program, *path))
        return *path;
    *error =
        aps_format(&runner->arena, "cannot copy %s to %s: %s", program, *path, strerror(errno));
    return NULL;
}
