#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>

#include "base/files.h"
#include "base/platform.h"
#include "generate/generate.h"
#include "gherkin/gherkin.h"
#include "ir/ir.h"
#include "suite/suite.h"

struct build {
    struct suite *suite;
    struct aps_strings stems, programs;
    struct aps_strings handler_objects;
    struct commands links;
};

/* features/shop/cart.feature gives shop/cart. A stem that is taken gets a number. */
static const char *unique_stem(struct build *build, const char *path)
{
    struct aps_arena *arena = build->suite->arena;
    const char *wanted = generate_stem(arena, path), *folder = "features/";
    if (aps_span_starts(aps_span_of(path), folder) && !strstr(path, "/../"))
        wanted = aps_format(
            arena, "%.*s%s",
            APS_SPAN_ARGS(aps_span_between(path + strlen(folder), aps_base_name(path))), wanted);

    const char *stem = wanted;
    for (int number = 2; aps_strings_have(build->stems, stem); number++)
        stem = aps_format(arena, "%s-%d", wanted, number);
    aps_strings_add(arena, &build->stems, stem);
    return stem;
}

static void add_link(struct build *build, const char *stem, const char *test_source,
                     struct aps_strings objects)
{
    struct suite *suite = build->suite;
    const char *program = aps_format(suite->arena, "%s/%s_test", suite->build_dir, stem);
    remove(program);
    *APS_APPEND(suite->arena, build->links) = toolchain_link_command(
        suite->arena, &suite->toolchain, test_source, objects, program, NULL);
    aps_strings_add(suite->arena, &build->programs, as_operand(suite->arena, program));
}

static bool translate(struct build *build, const char *path, const char *stem,
                      const char *test_source)
{
    struct aps_arena arena = {0};
    struct aps_diagnostics diagnostics = {.path = path};
    const char *ir = aps_format(&arena, "%s/%s.json", build->suite->build_dir, stem);
    const struct aps_feature *feature = gherkin_load(&arena, APS_FULL, &diagnostics);
    bool written = feature && aps_ir_save(feature, ir, &diagnostics) &&
                   generate_save(feature, test_source, &diagnostics);
    aps_arena_release(&arena);
    return written;
}

static bool add_features(struct build *build)
{
    struct suite *suite = build->suite;
    struct aps_strings files = {0};
    bool ok = suite->features.count == 0 || gherkin_find(suite->arena, suite->features, &files);
    for (size_t i = 0; i < files.count; i++) {
        const char *stem = unique_stem(build, files.items[i]);
        const char *test_source =
            aps_format(suite->arena, "%s/%s_test.c", suite->generated_dir, stem);
        ok = translate(build, files.items[i], stem, test_source) && ok;
        add_link(build, stem, test_source, build->handler_objects);
    }
    return ok;
}

static const char *place_object(void *context, const char *name)
{
    const struct suite *suite = context;
    return aps_format(suite->arena, "%s/%s", suite->build_dir, name);
}

static bool compile(struct suite *suite, struct aps_strings paths, struct aps_strings *objects)
{
    return toolchain_compile_all(&suite->toolchain, paths, place_object, suite, aps_core_count(),
                                 APS_NEVER, objects);
}

static bool add_c_scenarios(struct build *build)
{
    struct suite *suite = build->suite;
    struct aps_strings objects = {0};
    aps_strings_extend(suite->arena, &objects, build->handler_objects);
    if (!compile(suite, suite->c_scenarios, &objects))
        return false;
    if (objects.count > build->handler_objects.count)
        add_link(build, unique_stem(build, "scenarios"), NULL, objects);
    return true;
}

/* Held until the process ends, so that two runs never mix their programs. */
static bool lock_build_dir(const struct suite *suite)
{
    int folder = aps_make_folders(suite->build_dir)
                     ? open(suite->build_dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
                     : -1;
    if (folder < 0)
        return aps_complain(suite->build_dir, "cannot use the folder: %s", strerror(errno));
    return flock(folder, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
           aps_complain(suite->build_dir, "the folder is in use by another run");
}

bool suite_build(struct suite *suite)
{
    struct build build = {.suite = suite};
    if (!lock_build_dir(suite) || !compile(suite, suite->handlers, &build.handler_objects) ||
        !add_features(&build) || !add_c_scenarios(&build) ||
        !toolchain_run(&suite->toolchain, build.links, aps_core_count(), APS_NEVER))
        return false;
    suite->programs = build.programs;
    return true;
}
