#include "report/findings.h"

#include <string.h>

#include "report/cause.h"
#include "report/wording.h"

enum { MOST_NAMED = 3 };

struct grouping {
    struct aps_arena *arena;
    struct aps_map by_key; /* to a struct finding */
    APS_LIST(struct finding *) groups;
};

/* What the rest of a run that probes says about an input that makes no difference. */
struct evidence {
    struct aps_map sound_readers; /* by parameter_key(): an input that was killed there */
    struct aps_map weak_checks;   /* by scenario_key(): a survivor that is no input */
};

static struct finding *join(struct grouping *grouping, const char *key, const struct result *result)
{
    struct finding *group = APS_MAP_ENTRY(grouping->arena, &grouping->by_key, key, struct finding);
    if (!group->result) {
        group->result = result;
        *APS_APPEND(grouping->arena, grouping->groups) = group;
    }
    *APS_APPEND(grouping->arena, group->members) = result;
    return group;
}

static const char *column_key(struct aps_arena *arena, const struct result *result)
{
    struct aps_site first_row = result->mutation->site;
    first_row.row = 0;
    return aps_format(arena, "column\n%s\n%s", result->mutation->source,
                      aps_site_path(arena, &first_row));
}

static const char *handler_key(struct aps_arena *arena, const struct result *result)
{
    return aps_format(arena, "handler\n%s\n%s", handler_place(arena, result),
                      result->handler->text);
}

/* Shared by the values that one handler takes in the same place. */
static const char *parameter_key(struct aps_arena *arena, const struct result *result)
{
    if (!result->handler)
        return column_key(arena, result);
    const char *name = result->handler_name ? result->handler_name : "";
    if (result->mutation->site.kind == APS_SITE_TABLE_CELL)
        name = value_name(arena, result->mutation);
    return aps_format(arena, "%s\n%s", handler_key(arena, result), name);
}

/* A background counts as a scenario. */
static const char *scenario_key(struct aps_arena *arena, const struct result *result)
{
    const struct aps_site *site = &result->mutation->site;
    return aps_format(arena, "%d %zu %zu %s", (int)site->section, site->rule, site->scenario,
                      result->mutation->source);
}

/* As in "; also a, b, c, ...", or "" for no names. */
static const char *list_some(struct aps_arena *arena, const char *before, struct aps_strings names)
{
    const char *list = "";
    for (size_t i = 0; i < names.count && i <= MOST_NAMED; i++)
        list = aps_format(arena, "%s%s%s", list, i ? ", " : before,
                          i == MOST_NAMED ? "..." : names.items[i]);
    return list;
}

/* A run that does not probe knows nothing of handlers, so it has a finding for each column. */
static void word_column(struct aps_arena *arena, const struct results *results,
                        struct finding *finding)
{
    size_t rows = finding->members.count;
    finding->members.count = 0;
    for (size_t i = 0; i < rows; i++)
        if (finding->members.items[i]->status == APS_SURVIVED)
            finding->members.items[finding->members.count++] = finding->members.items[i];
    const struct result *first = finding->result = finding->members.items[0];

    const struct mutation *mutation = first->mutation;
    const char *extent = "";
    if (mutation->site.kind == APS_SITE_CELL || mutation->site.kind == APS_SITE_TABLE_CELL)
        extent = aps_format(arena, " in %zu of %zu row%s", finding->members.count, rows,
                            aps_plural(rows));
    finding->title = aps_format(arena, "%s%s survived", mutation->column ? "column " : "",
                                value_name(arena, mutation));
    finding->text = aps_format(arena, "%s%s (%s%s%s): %s", finding->title, extent,
                               mutation_id(arena, mutation), first->reason ? ", " : "",
                               aps_reason_name(first->reason), explain(arena, results, first));
}

static void group_columns(struct grouping *grouping, const struct results *results)
{
    for (size_t i = 0; i < results->count; i++) {
        const struct result *result = &results->items[i];
        if (result->status == APS_SURVIVED)
            join(grouping, column_key(grouping->arena, result), result);
    }
    for (size_t i = 0; grouping->groups.count && i < results->count; i++) {
        struct aps_arena scratch = {0};
        const char *key = column_key(&scratch, &results->items[i]);
        if (results->items[i].status != APS_SURVIVED &&
            aps_map_get(&grouping->by_key, aps_span_of(key)))
            join(grouping, key, &results->items[i]);
        aps_arena_release(&scratch);
    }
}

static struct evidence gather_evidence(struct aps_arena *arena, const struct results *results)
{
    struct evidence evidence = {0};
    for (struct result *result = results->items; result != APS_END(*results); result++) {
        /* A scenario comes after its own values, so a vacuous one has the last word. */
        if (result->role != ROLE_INPUT && result->status == APS_SURVIVED)
            aps_map_put(arena, &evidence.weak_checks, scenario_key(arena, result), result);
        else if (result->role == ROLE_INPUT && result->status == APS_KILLED && result->handler)
            aps_map_put(arena, &evidence.sound_readers, parameter_key(arena, result), result);
    }
    return evidence;
}

/*
 * An input that makes no difference is the fault of its scenario's weak check, if nothing can fail
 * there or its own handler makes it matter elsewhere. With sound checks too, no handler is to
 * blame.
 */
static const char *blame_key(struct aps_arena *arena, const struct evidence *evidence,
                             const struct result *result)
{
    if (!result->handler || result->reason == APS_UNUSED_COLUMN)
        return column_key(arena, result);
    if (result->role != ROLE_INPUT || result->reason != APS_NO_EFFECT)
        return handler_key(arena, result);

    const struct result *check =
        aps_map_get(&evidence->weak_checks, aps_span_of(scenario_key(arena, result)));
    bool is_read_well =
        aps_map_get(&evidence->sound_readers, aps_span_of(parameter_key(arena, result)));
    if (check && (is_read_well || check->role == ROLE_SCENARIO))
        return blame_key(arena, evidence, check);
    return is_read_well ? column_key(arena, result) : handler_key(arena, result);
}

static bool is_vague(enum cause cause)
{
    return cause == CAUSE_UNKNOWN || cause == CAUSE_TRUE_OF_BOTH ||
           cause == CAUSE_TRUE_OF_BOTH_OR_VALIDATED;
}

/*
 * An expectation says most about a weak check, and then a scenario. Some values mislead, as a short
 * word does about a prefix, so the commonest definite cause is reported.
 */
static const struct result *most_telling(struct result_list members)
{
    size_t counts[CAUSE_COUNT] = {0};
    size_t first[CAUSE_COUNT] = {0}, most = 0;
    const struct result *best = members.items[0];
    for (size_t i = 0; i < members.count; i++) {
        const struct result *member = members.items[i];
        if (member->role == ROLE_SCENARIO && best->role == ROLE_INPUT)
            best = member;
        if (member->role != ROLE_EXPECTATION)
            continue;
        enum cause cause = diagnose(member).cause;
        if (counts[cause]++ == 0)
            first[cause] = i;
        size_t weight = is_vague(cause) ? 1 : counts[cause] + 1;
        if (weight > most) {
            most = weight;
            best = members.items[first[cause]];
        }
    }
    return best;
}

static const char *extent_of(struct aps_arena *arena, const struct finding *finding)
{
    struct aps_map scenarios = {0}, parameters = {0};
    struct aps_strings others = {0};
    size_t count = finding->members.count, alike = 0;
    aps_map_add(arena, &parameters, parameter_key(arena, finding->result));
    for (size_t i = 0; i < count; i++) {
        const struct result *member = finding->members.items[i];
        aps_map_add(arena, &scenarios, scenario_key(arena, member));
        if (member->role != finding->result->role)
            continue;
        alike++;
        if (aps_map_add(arena, &parameters, parameter_key(arena, member)))
            aps_strings_add(arena, &others, value_name(arena, member->mutation));
    }
    if (count == 1)
        return "";
    if (others.count == 0 && scenarios.count == count)
        return aps_format(arena, "; in %zu scenarios", count);
    if (others.count == 0 && scenarios.count == 1 && alike == count)
        return aps_format(arena, "; in %zu rows", count);
    return aps_format(arena, "%s; %zu values in %zu scenario%s",
                      list_some(arena, "; also ", others), count, scenarios.count,
                      aps_plural(scenarios.count));
}

static void word_probed(struct aps_arena *arena, const struct results *results,
                        struct finding *finding)
{
    const struct result *result = finding->result = most_telling(finding->members);
    const char *how = aps_reason_name(result->reason);
    if (result->reason == APS_LOOSE)
        how = aps_format(arena, "%s: %s", how, probe_names(arena, result, true));
    finding->title = probed_fault(arena, result);
    finding->text =
        aps_format(arena, "%s (%s, %s%s)", explain(arena, results, result),
                   mutation_id(arena, result->mutation), how, extent_of(arena, finding));
}

static void word_edges(struct aps_arena *arena, struct finding *finding)
{
    const struct result *first = finding->result;
    struct aps_strings others = {0};
    for (size_t i = 1; i < finding->members.count && others.count <= MOST_NAMED; i++) {
        const char *edge = finding->members.items[i]->edge;
        if (strcmp(edge, first->edge) != 0 && !aps_strings_have(others, edge))
            aps_strings_add(arena, &others, edge);
    }
    const char *name = value_name(arena, first->mutation);
    finding->title = aps_format(arena, "%s has an untested edge at %s", name, first->edge);
    finding->text = aps_format(arena,
                               "%s can go from %s to %s and still pass, but no further, and no "
                               "example tests that edge; add one with %s (%s%s)",
                               name, first->mutation->original, first->edge, first->edge,
                               mutation_id(arena, first->mutation),
                               list_some(arena, "; other rows' edges: ", others));
}

static void group_probed(struct grouping *grouping, const struct results *results)
{
    struct aps_arena *arena = grouping->arena;
    struct evidence evidence = gather_evidence(arena, results);
    for (size_t i = 0; i < results->count; i++) {
        const struct result *result = &results->items[i];
        if (result->status == APS_SURVIVED)
            join(grouping, blame_key(arena, &evidence, result), result);
        else if (result->edge && !result->edge_is_tested)
            join(grouping, aps_format(arena, "edge\n%s", parameter_key(arena, result)), result)
                ->is_edge = true;
    }
}

/* A survivor fails the run, and so it comes before an edge of the same size. */
int compare_findings(const void *left, const void *right)
{
    const struct finding *a = left, *b = right;
    if (a->members.count != b->members.count)
        return aps_compare_sizes(b->members.count, a->members.count);
    if (a->is_edge != b->is_edge)
        return a->is_edge - b->is_edge;
    return aps_compare_sizes(a->result->mutation->id, b->result->mutation->id);
}

struct findings value_findings(struct aps_arena *arena, const struct results *results)
{
    struct grouping grouping = {.arena = arena};
    (results->probing ? group_probed : group_columns)(&grouping, results);

    struct findings findings = {0};
    for (size_t i = 0; i < grouping.groups.count; i++) {
        struct finding *finding = grouping.groups.items[i];
        if (finding->is_edge)
            word_edges(arena, finding);
        else
            (results->probing ? word_probed : word_column)(arena, results, finding);
        *APS_APPEND(arena, findings) = *finding;
    }
    aps_sort(findings.items, findings.count, sizeof *findings.items, compare_findings);
    return findings;
}
