#include "report/findings.h"

#include <stdlib.h>
#include <string.h>

#include "report/cause.h"
#include "report/wording.h"

enum { MOST_EDGES_NAMED = 4 };

/* A result, under a key that it shares with the rest of its group. */
struct member {
    const char *key;
    const struct result *result;
};

struct members {
    struct member *items;
    size_t count;
};

/* In order of ID. */
struct group {
    const struct member *items;
    size_t count;
};

/* Returns a zeroed finding if it has nothing to say. */
typedef struct finding group_wording(struct aps_arena *, const struct results *, struct group);

static int by_key_then_id(const void *left, const void *right)
{
    const struct member *a = left, *b = right;
    int order = strcmp(a->key, b->key);
    return order ? order : aps_compare_sizes(a->result->mutation->id, b->result->mutation->id);
}

static int by_id(const void *left, const void *right)
{
    const struct finding *a = left, *b = right;
    return aps_compare_sizes(a->result->mutation->id, b->result->mutation->id);
}

/* A file's IDs are consecutive, but within it they follow the columns' names and not the text. */
static int by_place(const void *left, const void *right)
{
    const struct finding *first = left, *second = right;
    const struct mutation *a = first->result->mutation, *b = second->result->mutation;
    if (strcmp(a->source, b->source) != 0)
        return by_id(left, right);
    if (a->at.line != b->at.line)
        return a->at.line - b->at.line;
    return a->at.column != b->at.column ? a->at.column - b->at.column : by_id(left, right);
}

static void add_member(struct aps_arena *arena, struct members *members, const char *key,
                       const struct result *result)
{
    *APS_APPEND(arena, *members) = (struct member){key, result};
}

static struct findings word_groups(struct aps_arena *arena, const struct results *results,
                                   struct members members, group_wording *word)
{
    aps_sort(members.items, members.count, sizeof *members.items, by_key_then_id);

    struct findings findings = {0};
    for (size_t first = 0, end = 0; first < members.count; first = end) {
        while (end < members.count && strcmp(members.items[first].key, members.items[end].key) == 0)
            end++;
        struct finding finding =
            word(arena, results, (struct group){members.items + first, end - first});
        if (finding.result)
            *APS_APPEND(arena, findings) = finding;
    }
    aps_sort(findings.items, findings.count, sizeof *findings.items,
             results->probing ? by_place : by_id);
    return findings;
}

static const char *column_key(struct aps_arena *arena, const struct result *result)
{
    struct aps_site first_row = result->mutation->site;
    first_row.row = 0;
    return aps_format(arena, "column\n%s\n%s", result->mutation->source,
                      aps_site_path(arena, &first_row));
}

static struct finding word_column(struct aps_arena *arena, const struct results *results,
                                  struct group group)
{
    const struct result *first = NULL;
    size_t survivors = 0;
    for (size_t i = 0; i < group.count; i++)
        if (group.items[i].result->status == APS_SURVIVED && survivors++ == 0)
            first = group.items[i].result;
    if (!first)
        return (struct finding){0};

    const struct mutation *mutation = first->mutation;
    const char *rows = "";
    if (mutation->site.kind == APS_SITE_CELL || mutation->site.kind == APS_SITE_TABLE_CELL)
        rows = aps_format(arena, " in %zu of %zu row%s", survivors, group.count,
                          aps_plural(group.count));
    return (struct finding){
        first, aps_format(arena, "%s%s survived%s (%s%s%s): %s", mutation->column ? "column " : "",
                          value_name(arena, mutation), rows, mutation_id(arena, first->mutation),
                          first->reason ? ", " : "", aps_reason_name(first->reason),
                          explain(arena, results, first))};
}

/* Values that one handler takes in the same place share it. */
static const char *handler_key(struct aps_arena *arena, const struct result *result)
{
    const struct aps_site *site = &result->mutation->site;
    const char *part = result->handler_name ? result->handler_name : "";
    if (site->kind == APS_SITE_TABLE_CELL && result->mutation->column)
        part = aps_format(arena, "cell\n%s", result->mutation->column);
    else if (site->kind == APS_SITE_TABLE_CELL)
        part = aps_format(arena, "cell\n%zu", site->column);
    return aps_format(arena, "handler\n%s\n%s\n%s\n%s", handler_place(arena, result),
                      result->handler->text, role_name(result->role), part);
}

/* A background counts as a scenario. */
static const char *scenario_key(struct aps_arena *arena, const struct result *result)
{
    const struct aps_site *site = &result->mutation->site;
    return aps_format(arena, "scenario\n%d %zu %zu %s", (int)site->section, site->rule,
                      site->scenario, result->mutation->source);
}

/* In order: the keys of the handlers whose input was killed, and of scenarios with a weak check. */
static struct aps_strings gather_evidence(struct aps_arena *arena, const struct results *results)
{
    struct aps_strings keys = {0};
    for (size_t i = 0; i < results->count; i++) {
        const struct result *result = &results->items[i];
        if (result->role == ROLE_INPUT && result->status == APS_KILLED && result->handler)
            aps_strings_add(arena, &keys, handler_key(arena, result));
        else if (result->role != ROLE_INPUT && result->status == APS_SURVIVED)
            aps_strings_add(arena, &keys, scenario_key(arena, result));
    }
    aps_sort(keys.items, keys.count, sizeof *keys.items, aps_compare_strings);
    return keys;
}

static bool has_key(struct aps_strings keys, const char *key)
{
    return keys.count &&
           bsearch(&key, keys.items, keys.count, sizeof *keys.items, aps_compare_strings);
}

/*
 * An input that has no effect gets a finding of its own if no handler is to blame: the one that
 * reads it makes it matter elsewhere, and the scenario's checks are sound.
 */
static const char *blame_key(struct aps_arena *arena, struct aps_strings evidence,
                             const struct result *result)
{
    if (!result->handler || result->reason == APS_UNUSED_COLUMN)
        return column_key(arena, result);
    const char *handler = handler_key(arena, result);
    if (result->reason == APS_NO_EFFECT && has_key(evidence, handler) &&
        !has_key(evidence, scenario_key(arena, result)))
        return column_key(arena, result);
    return handler;
}

/* Some values mislead, as a short word does about a prefix, so the commonest cause is reported. */
static const struct result *most_typical(struct group group)
{
    size_t counts[CAUSE_COUNT] = {0};
    const struct result *first[CAUSE_COUNT] = {0};
    enum cause commonest = diagnose(group.items[0].result).cause;
    for (size_t i = 0; i < group.count; i++) {
        enum cause cause = diagnose(group.items[i].result).cause;
        if (counts[cause]++ == 0)
            first[cause] = group.items[i].result;
        if (counts[cause] > counts[commonest])
            commonest = cause;
    }
    return first[commonest];
}

static size_t count_scenarios(struct aps_arena *arena, struct group group)
{
    const char **places = APS_NEW(arena, const char *, group.count);
    for (size_t i = 0; i < group.count; i++)
        places[i] = scenario_key(arena, group.items[i].result);
    aps_sort(places, group.count, sizeof *places, aps_compare_strings);
    size_t count = 1;
    for (size_t i = 1; i < group.count; i++)
        count += strcmp(places[i - 1], places[i]) != 0;
    return count;
}

static const char *extent_of(struct aps_arena *arena, struct group group)
{
    size_t scenarios = count_scenarios(arena, group);
    if (group.count == 1)
        return "";
    if (scenarios == group.count)
        return aps_format(arena, "; in %zu scenarios", scenarios);
    if (scenarios == 1)
        return aps_format(arena, "; in %zu rows", group.count);
    return aps_format(arena, "; %zu values in %zu scenarios", group.count, scenarios);
}

static struct finding word_probed(struct aps_arena *arena, const struct results *results,
                                  struct group group)
{
    const struct result *result = most_typical(group);
    const char *how = aps_reason_name(result->reason);
    if (result->reason == APS_LOOSE)
        how = aps_format(arena, "%s: %s", how, probe_names(arena, result, true));
    return (struct finding){
        result, aps_format(arena, "%s (%s, %s%s)", explain(arena, results, result),
                           mutation_id(arena, result->mutation), how, extent_of(arena, group))};
}

static struct findings probed_findings(struct aps_arena *arena, const struct results *results)
{
    struct aps_strings evidence = gather_evidence(arena, results);
    struct members members = {0};
    for (size_t i = 0; i < results->count; i++) {
        const struct result *result = &results->items[i];
        if (result->status == APS_SURVIVED)
            add_member(arena, &members, blame_key(arena, evidence, result), result);
    }
    return word_groups(arena, results, members, word_probed);
}

struct findings survivor_findings(struct aps_arena *arena, const struct results *results)
{
    if (results->probing)
        return probed_findings(arena, results);
    struct members members = {0};
    for (size_t i = 0; i < results->count; i++)
        add_member(arena, &members, column_key(arena, &results->items[i]), &results->items[i]);
    return word_groups(arena, results, members, word_column);
}

static struct finding word_edges(struct aps_arena *arena, const struct results *results,
                                 struct group group)
{
    (void)results;
    const struct result *first = group.items[0].result;
    struct aps_strings edges = {0};
    for (size_t i = 0; i < group.count && edges.count <= MOST_EDGES_NAMED; i++)
        if (!aps_strings_have(edges, group.items[i].result->edge))
            aps_strings_add(arena, &edges, group.items[i].result->edge);

    const char *others = "";
    for (size_t i = 1; i < edges.count; i++)
        others = aps_format(arena, "%s%s%s", others, i == 1 ? "; other rows' edges: " : ", ",
                            i == MOST_EDGES_NAMED ? "..." : edges.items[i]);
    return (struct finding){
        first, aps_format(arena,
                          "%s can go from %s to %s and still pass, but no further, and no example "
                          "tests that edge; add one with %s (%s%s)",
                          value_name(arena, first->mutation), first->mutation->original,
                          first->edge, first->edge, mutation_id(arena, first->mutation), others)};
}

struct findings edge_findings(struct aps_arena *arena, const struct results *results)
{
    struct members members = {0};
    for (size_t i = 0; i < results->count; i++) {
        const struct result *result = &results->items[i];
        if (result->edge && !result->edge_is_tested)
            add_member(arena, &members, column_key(arena, result), result);
    }
    return word_groups(arena, results, members, word_edges);
}
