/* From the features that the user names to their IR and their generated tests. */
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "build/contents.h"
#include "generate/generate.h"
#include "gherkin/gherkin.h"
#include "ir/ir.h"
#include "os/files.h"
#include "os/search.h"
#include "suite/suite.h"

#define USUAL_FOLDER "features/"

struct choices {
    struct aps_strings all, whole; /* paths without their lines */
    struct aps_places lines;
};

static bool read_choices(const struct suite *suite, struct choices *choices)
{
    struct aps_places places = {0};
    for (size_t i = 0; i < suite->features.count; i++)
        aps_add_places(suite->arena, &places, suite->features.items[i]);
    for (size_t n = 0; n < places.count; n++) {
        const struct aps_place *place = &places.items[n];
        struct stat status;
        aps_strings_add(suite->arena, &choices->all, place->path);
        if (!place->line)
            aps_strings_add(suite->arena, &choices->whole, place->path);
        else if (stat(place->path, &status) == 0 && S_ISDIR(status.st_mode))
            return aps_complain(place->path, "a folder has no lines");
        else
            *APS_APPEND(suite->arena, choices->lines) = *place;
    }
    return true;
}

/* A file that is also named as a whole runs as a whole. */
static void select_feature(struct suite *suite, const struct choices *choices,
                           struct aps_strings whole_files, const char *source)
{
    size_t earlier = suite->selection.count;
    for (size_t i = 0; i < choices->lines.count; i++)
        if (aps_same_file(choices->lines.items[i].path, source))
            aps_strings_add(
                suite->arena, &suite->selection,
                aps_format(suite->arena, "%s:%d", source, choices->lines.items[i].line));
    if (suite->selection.count == earlier || aps_is_among_files(source, whole_files)) {
        suite->selection.count = earlier;
        aps_strings_add(suite->arena, &suite->selection, source);
    }
}

/* Whether a folder of this name could be in the way of one of our files. */
static bool is_like_our_files(const char *name)
{
    return aps_ends_with(name, ".json") || aps_ends_with(name, "_test.c") ||
           aps_ends_with(name, ".o") || strcmp(name, SUITE_PROGRAM) == 0 || *name == '.';
}

/* features/shop/cart.feature gives "shop/". */
static const char *folders_of(struct aps_arena *arena, const char *source)
{
    const char *folders = "";
    if (!aps_starts_with(source, USUAL_FOLDER) || strstr(source, "/../"))
        return folders;
    struct aps_span rest = aps_span_between(source + strlen(USUAL_FOLDER), aps_base_name(source));
    for (struct aps_span part; aps_span_cut(&rest, '/', &part);) {
        const char *name = aps_copy(arena, part);
        if (*name && strcmp(name, ".") != 0)
            folders =
                aps_format(arena, "%s%s%s/", folders, name, is_like_our_files(name) ? "-2" : "");
    }
    return folders;
}

/* A stem that is taken gets a number. */
static const char *unique_stem(struct aps_arena *arena, struct aps_map *taken, const char *source)
{
    char *wanted =
        aps_format(arena, "%s%s", folders_of(arena, source), generate_stem(arena, source));
    char *stem = wanted;
    for (int number = 2; !aps_map_add(arena, taken, stem); number++)
        stem = aps_format(arena, "%s-%d", wanted, number);
    return stem;
}

/* The link for features/login.feature gives way to the folder for features/login_test/. */
static void clear_folders(const struct suite *suite, const char *stem)
{
    for (const char *at = stem; (at = strstr(at, "_test/")); at++)
        unlink(aps_format(suite->arena, "%s/%.*s_test", suite->build_dir, (int)(at - stem), stem));
}

static const char *translate(struct suite *suite, struct build *build, const char *source,
                             const char *stem)
{
    struct aps_arena scratch = {0};
    struct aps_diagnostics diagnostics = {.path = source};
    const struct aps_feature *feature = gherkin_load(&scratch, APS_FULL, &diagnostics);
    const char *ir_text = feature ? aps_ir_text(suite->arena, feature, &diagnostics) : NULL;
    const char *ir = aps_format(suite->arena, "%s/%s.json", suite->build_dir, stem);
    const char *test = aps_format(suite->arena, "%s/%s_test.c", suite->generated_dir, stem);
    build_note_output(build, ir, source);
    build_note_output(build, test, source);
    if (ir_text) {
        struct aps_builder builder;
        generate_test(aps_builder_open(&builder), ir_text);
        const char *test_text = aps_builder_close(&builder, &scratch);
        clear_folders(suite, stem);
        if (!contents_update(ir, ir_text) || !contents_update(test, test_text))
            ir_text = NULL;
    }
    aps_arena_release(&scratch);
    return ir_text;
}

bool suite_translate(struct suite *suite, struct build *build, struct members *members)
{
    struct aps_arena *arena = suite->arena;
    struct choices choices = {0};
    struct aps_strings files = {0}, whole_files = {0};
    struct aps_map stems = {0};
    if (suite->features.count == 0)
        return true;
    if (!read_choices(suite, &choices))
        return false;
    bool ok = gherkin_find(arena, choices.all, &files);
    if (ok && choices.lines.count)
        aps_find_files(arena, choices.whole, ".feature", &whole_files);

    for (size_t i = 0; i < files.count; i++) {
        const char *source = files.items[i], *stem = unique_stem(arena, &stems, source);
        struct member member = {source, translate(suite, build, source, stem),
                                aps_format(arena, "%s_test", stem)};
        *APS_APPEND(arena, *members) = member;
        select_feature(suite, &choices, whole_files, source);
        ok = ok && member.ir_text;
    }
    return ok;
}
