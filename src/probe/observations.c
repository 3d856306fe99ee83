#include "probe/observations.h"

#include <string.h>

static int compare_sites(const struct aps_site *a, const struct aps_site *b)
{
    const size_t pairs[][2] = {
        {a->scenario, b->scenario}, {a->row, b->row},   {a->kind, b->kind},
        {a->section, b->section},   {a->rule, b->rule}, {a->step, b->step},
        {a->column, b->column},
    };
    for (size_t i = 0; i < APS_COUNT(pairs); i++)
        if (pairs[i][0] != pairs[i][1])
            return aps_compare_sizes(pairs[i][0], pairs[i][1]);
    return a->key && b->key ? strcmp(a->key, b->key) : 0;
}

static int compare_uses(const void *left, const void *right)
{
    const struct observed_use *a = left, *b = right;
    int order = compare_sites(&a->use->site, &b->use->site);
    return order ? order : aps_compare_sizes(a->order, b->order);
}

static int compare_executions(const void *left, const void *right)
{
    const struct aps_site *a = left, *b = right;
    int order = aps_compare_sizes(a->scenario, b->scenario);
    return order ? order : aps_compare_sizes(a->row, b->row);
}

static void widen(struct coverage *coverage, struct coverage more)
{
    coverage->is_selected = coverage->is_selected || more.is_selected;
    coverage->runs = coverage->runs || more.runs;
    if (!coverage->first_trace)
        coverage->first_trace = more.first_trace;
}

static void add_uses(struct aps_arena *arena, struct observations *observations,
                     const struct aps_trace *trace)
{
    struct aps_execution execution =
        aps_execution_at(observations->observed->feature, trace->scenario, trace->row);
    widen(&observations->scenarios[trace->scenario], (struct coverage){.first_trace = trace});
    for (size_t i = 0; i < trace->uses.count; i++) {
        const struct aps_use *use = &trace->uses.items[i];
        struct observed_use observed = {.use = use, .order = observations->uses.count};
        if (use->step < trace->handlers.count)
            observed.handler = &trace->handlers.items[use->step];
        if (aps_execution_step(&execution, use->step))
            observed.is_in_then = aps_step_role(&execution, use->step) == APS_KEYWORD_THEN;
        *APS_APPEND(arena, observations->uses) = observed;
    }
}

static struct coverage coverage_of_row(const struct observations *observations, size_t scenario,
                                       size_t row)
{
    const struct observed_feature *observed = observations->observed;
    struct aps_execution execution = aps_execution_at(observed->feature, scenario, row);
    struct aps_site site = {.scenario = scenario, .row = row};
    bool is_selected = aps_execution_matches(&execution, observations->tags);
    return (struct coverage){
        is_selected,
        .runs = is_selected && !aps_search(&site, observations->skipped, observed->skipped_count,
                                           sizeof site, compare_executions),
    };
}

struct observations index_observations(struct aps_arena *arena,
                                       const struct observed_feature *observed, const char *tags)
{
    const struct aps_feature *feature = observed->feature;
    struct observations observations = {
        .observed = observed,
        .tags = tags,
        .skipped = APS_NEW(arena, struct aps_site, observed->skipped_count),
        .scenarios = APS_NEW(arena, struct coverage, feature->scenarios.count),
    };
    for (size_t i = 0; i < observed->trace_count; i++)
        if (aps_has_execution(feature, observed->traces[i].scenario, observed->traces[i].row))
            add_uses(arena, &observations, &observed->traces[i]);
    aps_sort(observations.uses.items, observations.uses.count, sizeof(struct observed_use),
             compare_uses);

    for (size_t i = 0; i < observed->skipped_count; i++)
        observations.skipped[i] = observed->skipped[i];
    aps_sort(observations.skipped, observed->skipped_count, sizeof(struct aps_site),
             compare_executions);
    for (struct aps_execution each = {.feature = feature}; aps_next_execution(&each);)
        widen(&observations.scenarios[each.scenario_index],
              coverage_of_row(&observations, each.scenario_index, each.example_index));
    return observations;
}

static int compare_site_with_use(const void *site, const void *use)
{
    return compare_sites(site, &((const struct observed_use *)use)->use->site);
}

struct observed_uses uses_of(const struct observations *observations, const struct aps_site *site)
{
    struct observed_uses all = observations->uses;
    struct observed_use *first =
        aps_search(site, all.items, all.count, sizeof *all.items, compare_site_with_use);
    if (!first)
        return (struct observed_uses){0};
    struct observed_use *end = first + 1;
    while (first > all.items && compare_site_with_use(site, first - 1) == 0)
        first--;
    while (end < all.items + all.count && compare_site_with_use(site, end) == 0)
        end++;
    return (struct observed_uses){first, (size_t)(end - first)};
}

bool is_used(struct observed_uses uses, bool in_then)
{
    for (size_t i = 0; i < uses.count; i++)
        if (uses.items[i].use->kind != APS_USE_EXEMPTED && uses.items[i].is_in_then == in_then)
            return true;
    return false;
}

struct coverage coverage_of(const struct observations *observations, const struct aps_site *site)
{
    const struct aps_feature *feature = observations->observed->feature;
    if (site->kind == APS_SITE_CELL)
        return coverage_of_row(observations, site->scenario, site->row);
    if (site->section == APS_IN_SCENARIO)
        return observations->scenarios[site->scenario];

    struct coverage coverage = {0};
    for (size_t i = 0; i < feature->scenarios.count; i++) {
        struct aps_execution execution = aps_execution_at(feature, i, 0);
        if (aps_site_touches(site, &execution))
            widen(&coverage, observations->scenarios[i]);
    }
    return coverage;
}

static int compare_site_with_trace(const void *site, const void *item)
{
    const struct aps_trace *trace = item;
    return compare_executions(site,
                              &(struct aps_site){.scenario = trace->scenario, .row = trace->row});
}

const struct aps_trace *first_trace_of(const struct observations *observations,
                                       const struct aps_site *site)
{
    const struct observed_feature *observed = observations->observed;
    if (site->kind == APS_SITE_CELL)
        return aps_search(site, observed->traces, observed->trace_count, sizeof *observed->traces,
                          compare_site_with_trace);
    return coverage_of(observations, site).first_trace;
}
