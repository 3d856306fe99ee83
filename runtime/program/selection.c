#include "runtime/program/selection.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "ir/tags.h"
#include "os/files.h"
#include "os/search.h"
#include "runtime/match/expand.h"
#include "runtime/program/failed.h"

/* What one --only, or one entry of --features-from, stands for. */
struct wish {
    const char *text;
    struct aps_place place; /* its line is 0 unless the text may be a place */
    bool is_met;
};

struct wishes {
    struct wish *items;
    size_t count;
};

/* A feature to run. Without `lines`, all of it. */
struct pick {
    const struct aps_feature *feature;
    bool is_whole;
    struct wishes lines;
};

struct picks {
    struct pick *items;
    size_t count;
};

static bool is_at_path(const struct aps_execution *execution, const char *path)
{
    struct aps_site site;
    if (!aps_site_parse(path, &site))
        return false;
    bool is_runnable = site.kind == APS_SITE_SCENARIO || site.kind == APS_SITE_EXAMPLE ||
                       site.kind == APS_SITE_RULE;
    return is_runnable && aps_site_touches(&site, execution);
}

static bool has_name(const struct aps_execution *execution, const char *name)
{
    struct aps_arena arena = {0};
    const char *shown = aps_shown_name(&arena, execution);
    bool named = strcmp(name, execution->scenario->name) == 0 ||
                 strcmp(name, aps_execution_name(&arena, execution)) == 0 ||
                 strcmp(name, shown) == 0 ||
                 aps_span_is(aps_span_between(shown, strrchr(shown, '/')), name);
    aps_arena_release(&arena);
    return named;
}

static bool is_same_path(const char *left, const char *right)
{
    return strcmp(left, right) == 0 || aps_same_file(left, right);
}

static bool is_at_line(const struct aps_program *program, const struct aps_execution *execution,
                       struct aps_place place)
{
    const struct aps_definition *in_c = aps_c_scenario_of(program, execution);
    if (in_c)
        return in_c->line == place.line && is_same_path(in_c->file, place.path);
    return execution->feature->source && aps_execution_is_at(execution, place.line) &&
           is_same_path(execution->feature->source, place.path);
}

/* Each is asked, so that all which the execution meets are marked. */
static bool meets_any(const struct aps_program *program, const struct aps_execution *execution,
                      struct wishes wishes)
{
    bool any = wishes.count == 0;
    for (struct wish *wish = wishes.items; wishes.count > 0; wishes.count--, wish++) {
        bool met = is_at_path(execution, wish->text) || has_name(execution, wish->text) ||
                   (wish->place.line && is_at_line(program, execution, wish->place));
        wish->is_met |= met;
        any |= met;
    }
    return any;
}

/* Each line of a place is a wish of its own, since each must match something. */
static void add_wishes(struct aps_arena *arena, struct wishes *wishes, const char *text)
{
    struct aps_places places = {0};
    aps_add_places(arena, &places, text);
    for (size_t i = 0; i < places.count; i++)
        *APS_APPEND(arena, *wishes) = (struct wish){.text = text, .place = places.items[i]};
}

static const char *find_unmet(struct aps_arena *arena, struct wishes wishes)
{
    for (size_t i = 0; i < wishes.count; i++) {
        const struct wish *wish = &wishes.items[i];
        if (wish->is_met)
            continue;
        const char *text = wish->text;
        if (wish->place.line)
            text = aps_format(arena, "%s:%d", wish->place.path, wish->place.line);
        return aps_format(arena, "no execution matches '%s'; see --list", text);
    }
    return NULL;
}

static int compare_source(const void *path, const void *item)
{
    const char *source = (*(const struct aps_feature *const *)item)->source;
    return strcmp(path, source ? source : "");
}

static const struct aps_feature **find_feature(struct aps_features features, const char *path)
{
    return aps_search(path, features.items, features.count, sizeof *features.items, compare_source);
}

/* `positions` has the place in `picks` of each of the program's features, from 1. */
static bool add_pick(struct aps_program *program, struct picks *picks, size_t *positions,
                     const char *entry)
{
    struct aps_arena *arena = &program->arena;
    struct aps_places places = {0};
    aps_add_places(arena, &places, entry);
    const struct aps_feature **whole = find_feature(program->features, entry);
    const struct aps_feature **found =
        whole ? whole : find_feature(program->features, places.items[0].path);
    if (!found)
        return false;

    size_t *position = &positions[found - program->features.items];
    if (!*position) {
        APS_APPEND(arena, *picks)->feature = *found;
        *position = picks->count;
    }
    struct pick *pick = &picks->items[*position - 1];
    pick->is_whole |= whole != NULL;
    if (!whole)
        add_wishes(arena, &pick->lines, aps_copy_text(arena, entry));
    return true;
}

static const char *read_picks(struct aps_program *program, const char *path, struct picks *picks)
{
    struct aps_arena *arena = &program->arena;
    FILE *list = fopen(path, "r");
    if (!list)
        return aps_format(arena, "cannot read %s: %s", path, strerror(errno));
    size_t *positions = APS_NEW(arena, size_t, program->features.count);
    const char *fault = NULL;
    char *entry = NULL;
    for (size_t size = 0; !fault && getdelim(&entry, &size, '\0', list) > 0;)
        if (!add_pick(program, picks, positions, entry))
            fault = aps_format(arena, "the program does not hold the feature %s", entry);
    free(entry);
    fclose(list);
    return fault;
}

static const char *pick_features(struct aps_program *program, struct picks *picks)
{
    const char *list = program->options.features_from;
    const char *fault = list ? read_picks(program, list, picks) : NULL;
    for (size_t i = 0; !list && i < program->features.count; i++)
        *APS_APPEND(&program->arena, *picks) =
            (struct pick){.feature = program->features.items[i], .is_whole = true};
    if (program->c_feature)
        *APS_APPEND(&program->arena, *picks) =
            (struct pick){.feature = program->c_feature, .is_whole = true};
    return fault;
}

static void add_executions(struct aps_program *program, const struct pick *pick, struct wishes only,
                           struct aps_executions *selected)
{
    for (struct aps_execution next = {.feature = pick->feature}; aps_next_execution(&next);) {
        bool is_picked = meets_any(program, &next, pick->lines) || pick->is_whole;
        if (is_picked && meets_any(program, &next, only) &&
            aps_execution_matches(&next, program->options.tags))
            *APS_APPEND(&program->arena, *selected) = next;
    }
}

/* Only an IR from another tool can have a tag without an '@'. */
static const char *check_tags(struct aps_program *program)
{
    const char *fault = aps_tags_missing_at(&program->arena, program->options.tags);
    for (size_t i = 0; fault && i < program->features.count; i++)
        if (aps_has_bare_tag(program->features.items[i]))
            return NULL;
    return fault ? aps_format(&program->arena, "in --tags, %s", fault) : NULL;
}

static const char *select_matching(struct aps_program *program, struct aps_executions *selected)
{
    const struct aps_options *options = &program->options;
    struct wishes only = {0};
    for (size_t i = 0; i < options->only.count; i++)
        add_wishes(&program->arena, &only, options->only.items[i]);

    struct picks picks = {0};
    const char *fault = check_tags(program);
    if (!fault)
        fault = pick_features(program, &picks);
    for (size_t i = 0; !fault && i < picks.count; i++) {
        add_executions(program, &picks.items[i], only, selected);
        fault = find_unmet(&program->arena, picks.items[i].lines);
    }
    if (!fault)
        fault = find_unmet(&program->arena, only);
    if (fault || selected->count > 0)
        return fault;
    if (program->is_suite)
        return "no execution was selected, so nothing was tested";
    return only.count || options->tags ? "no execution matches the selection; see --list" : NULL;
}

/* They are dealt out like cards, so that the slow rows of one table do not all land together. */
static void keep_shard(const struct aps_options *options, struct aps_executions *selected)
{
    size_t kept = 0;
    for (size_t i = options->shard - 1; i < selected->count; i += options->shards)
        selected->items[kept++] = selected->items[i];
    selected->count = kept;
}

/* It keeps each feature together, since the reports are by feature. */
static void shuffle(struct aps_arena *arena, uint64_t seed, struct aps_executions *selected)
{
    APS_LIST(struct aps_executions) features = {0};
    for (size_t i = 0; i < selected->count; i++) {
        if (i == 0 || selected->items[i].feature != selected->items[i - 1].feature)
            APS_APPEND(arena, features)->items = &selected->items[i];
        features.items[features.count - 1].count++;
    }
    aps_shuffle(seed, features.items, features.count, sizeof *features.items);
    *selected = (struct aps_executions){0};
    for (size_t i = 0; i < features.count; i++) {
        struct aps_executions feature = features.items[i];
        aps_shuffle(seed, feature.items, feature.count, sizeof *feature.items);
        APS_APPEND_ALL(arena, *selected, feature);
    }
}

/* The shard comes first, so that shards stay apart whatever their seeds and their failures. */
const char *aps_select_for_run(struct aps_program *program, struct aps_executions *selected)
{
    const struct aps_options *options = &program->options;
    const char *fault = select_matching(program, selected);
    if (fault)
        return fault;
    keep_shard(options, selected);
    if (options->only_failed)
        aps_keep_failed(options->path, selected);
    if (options->shuffle)
        shuffle(&program->arena, options->seed, selected);
    return NULL;
}

struct aps_executions aps_select_for_job(struct aps_arena *arena, const struct aps_feature *feature,
                                         const char *only, const char *tags)
{
    struct aps_executions selected = {0};
    struct aps_site first = {0};
    bool is_one_run = only && aps_site_parse(only, &first) && first.section == APS_IN_SCENARIO;
    if (!is_one_run)
        first = (struct aps_site){0};
    if (first.scenario >= feature->scenarios.count ||
        first.row >= aps_execution_count(&feature->scenarios.items[first.scenario]))
        return selected;

    struct aps_execution execution = aps_execution_at(feature, first.scenario, first.row);
    do {
        bool is_named = !only || is_at_path(&execution, only);
        if (is_one_run && !is_named)
            break;
        if (is_named && aps_execution_matches(&execution, tags))
            *APS_APPEND(arena, selected) = execution;
    } while (aps_next_execution(&execution));
    return selected;
}
