/* Builds the one program. Starting a compiler costs more than a feature, so they go in bundles. */
#include <string.h>
#include <unistd.h>

#include "base/map.h"
#include "generate/generate.h"
#include "os/clock.h"
#include "os/platform.h"
#include "suite/suite.h"

#define C_SCENARIOS_NAME "scenarios_test"

/* A bundle of this size compiles in about twice the time of an empty file. */
enum { BUNDLE_SIZE = 256 };

struct bundle {
    struct aps_strings names, ir_texts;
};

/* A feature's bundle follows from its name, so a new feature disturbs no other bundle. */
static bool add_bundles(struct suite *suite, struct build *build, struct members members,
                        struct aps_strings *objects)
{
    struct aps_arena *arena = suite->arena;
    size_t count = 1;
    while (count * BUNDLE_SIZE < members.count)
        count *= 2;
    struct bundle *bundles = APS_NEW(arena, struct bundle, count);
    for (size_t i = 0; i < members.count; i++) {
        struct bundle *bundle = &bundles[aps_map_hash(aps_span_of(members.items[i].name)) % count];
        aps_strings_add(arena, &bundle->names, members.items[i].name);
        aps_strings_add(arena, &bundle->ir_texts, members.items[i].ir_text);
    }

    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        struct aps_builder builder;
        generate_named_suite(aps_builder_open(&builder), bundles[i].names, bundles[i].ir_texts,
                             i == 0);
        /* A narrowed run has bundles of its own, so that the whole suite's stay as they are. */
        const char *name =
            aps_format(arena, "%s-%zu.c", suite->narrowed ? "chosen" : "features", i);
        ok = build_add_text(build, name, aps_builder_close(&builder, arena), objects);
    }
    return ok;
}

static bool has_member(struct members members, const char *name)
{
    for (size_t i = 0; i < members.count; i++)
        if (strcmp(members.items[i].name, name) == 0)
            return true;
    return false;
}

static bool add_c_scenarios(struct suite *suite, struct build *build, struct members *members,
                            struct aps_strings *objects)
{
    size_t earlier = objects->count;
    if (!build_add_sources(build, suite->c_scenarios, objects))
        return false;
    if (objects->count > earlier && !has_member(*members, C_SCENARIOS_NAME))
        *APS_APPEND(suite->arena, *members) =
            (struct member){suite->c_scenarios.items[0], "", C_SCENARIOS_NAME};
    return true;
}

/* Only a convenience, so a folder in the way, or a file system without links, is no fault. */
static void link_to_program(const struct suite *suite, struct build *build,
                            const struct member *member)
{
    const char *link = aps_format(suite->arena, "%s/%s", suite->build_dir, member->name);
    const char *target = SUITE_PROGRAM;
    for (const char *slash = member->name; (slash = strchr(slash, '/')); slash++)
        target = aps_format(suite->arena, "../%s", target);

    char present[FILENAME_MAX];
    ssize_t length = readlink(link, present, sizeof present);
    bool linked = length > 0 && aps_span_is((struct aps_span){present, (size_t)length}, target);
    if (!linked) {
        unlink(link);
        linked = symlink(target, link) == 0;
    }
    if (linked)
        build_note_output(build, link, member->source);
}

bool suite_build(struct suite *suite)
{
    struct build *build =
        build_open(&suite->toolchain, suite->build_dir, aps_core_count(), APS_NEVER);
    if (!build)
        return false;
    const char *program = aps_format(suite->arena, "%s/" SUITE_PROGRAM, suite->build_dir);
    struct aps_strings objects = {0};
    struct members members = {0};
    bool built = build_add_sources(build, suite->handlers, &objects) &&
                 suite_translate(suite, build, &members) &&
                 add_c_scenarios(suite, build, &members, &objects) &&
                 add_bundles(suite, build, members, &objects) &&
                 build_link(build, objects, program);
    if (!built)
        unlink(program);
    for (size_t i = 0; built && i < members.count; i++)
        link_to_program(suite, build, &members.items[i]);
    build_close(build);
    suite->program = as_operand(suite->arena, program);
    return built;
}
