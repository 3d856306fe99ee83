/* Narrows the values by ID, tags, lines and shard. None of these changes an ID. */
#include "campaign/value_list.h"

void values_init(struct values *values, struct campaign *campaign)
{
    struct subjects features = campaign->features;
    *values = (struct values){.campaign = campaign,
                              .is_mutated = APS_NEW(campaign->arena, bool, features.count)};
    for (size_t i = 0; !campaign->settings->probe && i < features.count; i++)
        list_example_mutations(campaign->arena, &features.items[i].feature, &values->mutations);
}

size_t values_subject(const struct values *values, const struct mutation *mutation)
{
    _Static_assert(offsetof(struct subject, feature) == 0, "a feature leads to its subject");
    return (size_t)((const struct subject *)mutation->feature - values->campaign->features.items);
}

static void list_steps(const struct campaign *campaign, struct mutations *mutations)
{
    const enum step_part parts[] = {ALL_BUT_FIRST_ROWS, FIRST_ROWS};
    const struct observed_feature *observed = campaign->observed;
    for (size_t part = 0; part < APS_COUNT(parts); part++)
        for (size_t i = 0; i < campaign->features.count; i++)
            if (observed[i].feature)
                list_step_mutations(campaign->arena, observed[i].feature, &observed[i].survey,
                                    parts[part], mutations);
}

static bool list_probed(struct values *values)
{
    const struct campaign *campaign = values->campaign;
    size_t count = campaign->features.count;
    struct observed_feature *all = APS_NEW(campaign->arena, struct observed_feature, count);
    for (size_t i = 0; i < count; i++) {
        all[i] = campaign->observed[i];
        all[i].feature = &campaign->features.items[i].feature;
    }
    values->probed = list_probed_values(campaign->arena, all, count, campaign->settings->tags);
    for (size_t i = 0; i < values->probed.count; i++)
        *APS_APPEND(campaign->arena, values->mutations) = values->probed.items[i].mutation;

    for (size_t i = 0; i < values->probed.idle_exemptions.count; i++) {
        const struct idle_exemption *idle = &values->probed.idle_exemptions.items[i];
        aps_error(
            &(struct aps_diagnostics){.path = idle->source}, idle->at,
            "'equivalent:' names \"%s\", which no handler of this scenario takes as an argument",
            idle->text);
        campaign->results->incomplete = true;
    }
    return values->probed.idle_exemptions.count == 0;
}

/* Each feature is shown only its own stretches of the list, or the work would be quadratic. */
static void mark_skipped(struct values *values)
{
    const struct campaign *campaign = values->campaign;
    struct mutation *items = values->mutations.items;
    for (size_t first = 0, end = 0; first < values->mutations.count; first = end) {
        while (end < values->mutations.count && items[end].feature == items[first].feature)
            end++;
        const struct observed_feature *own =
            &campaign->observed[values_subject(values, &items[first])];
        if (own->feature)
            apply_observations(own, campaign->settings->tags,
                               &(struct mutations){items + first, end - first});
    }
}

/* A value needs all the executions that hold it. */
static bool is_picked(const struct values *values, const struct mutation *mutation)
{
    const struct campaign *campaign = values->campaign;
    size_t subject = values_subject(values, mutation);
    if (campaign->picks[subject].count == 0)
        return true;
    struct scope scope = scope_around(subject, &mutation->site);
    for (struct aps_execution each = {.feature = mutation->feature}; scope_next(&scope, &each);)
        if (!campaign_picks(campaign, subject, each.scenario_index, each.example_index))
            return false;
    return true;
}

/* Whether it is a mutation at all, and one that the tags and lines select. */
static bool is_wanted(const struct values *values, const struct mutation *mutation)
{
    const char *tags = values->campaign->settings->tags;
    const struct aps_site *site = &mutation->site;
    if (mutation->is_header || !is_picked(values, mutation))
        return false;
    if (mutation->is_probed)
        return values->probed.items[mutation->id - 1].is_selected;
    if (site->kind != APS_SITE_CELL)
        return aps_scenario_matches(mutation->feature, site->scenario, tags);
    struct aps_execution execution = aps_execution_at(mutation->feature, site->scenario, site->row);
    return aps_execution_matches(&execution, tags);
}

static bool only_selects_something(const struct values *values, const struct results *results)
{
    if (values->campaign->settings->only.count == 0 || results->count > 0)
        return true;
    if (results->skipped_for[SKIPPED_AS_EQUIVALENT])
        return aps_complain(values->campaign->settings->command,
                            "an 'equivalent:' line leaves out what --only selects");
    if (results->skipped)
        return aps_complain(values->campaign->settings->command,
                            "what --only selects is a label, exempt or skipped");
    return aps_complain(values->campaign->settings->command,
                        "no mutation matches both --only and %s",
                        results->narrowing.by_line ? "the lines or tags given" : "--tags");
}

static struct result undecided_result(const struct values *values, const struct mutation *mutation)
{
    struct result result = {.mutation = mutation, .status = APS_ERROR, .output = "", .error = ""};
    if (mutation->is_probed) {
        const struct probed_value *value = &values->probed.items[mutation->id - 1];
        result.role = value->role;
        result.handler = value->handler;
        result.handler_name = value->name;
        if (values->campaign->settings->list)
            result.probes = planned_probes(values->campaign->arena, value);
    }
    return result;
}

bool values_select(struct values *values)
{
    struct campaign *campaign = values->campaign;
    const struct settings *settings = campaign->settings;
    struct results *results = campaign->results;
    const bool *chosen =
        campaign_choose(campaign, settings->probe ? 'p' : 'm', values->mutations.count);
    if (!chosen)
        return false;
    results->items = APS_NEW(campaign->arena, struct result, values->mutations.count);
    for (size_t i = 0; i < values->mutations.count; i++) {
        const struct mutation *mutation = &values->mutations.items[i];
        if (chosen[i] && mutation->is_header && settings->only.count)
            return aps_complain(settings->command, "there is no %s %s; see --list",
                                settings->probe ? "value" : "mutation",
                                mutation_id(campaign->arena, mutation));
        if (!chosen[i] || !is_wanted(values, mutation))
            continue;
        if (mutation->skip) {
            results_skip(results, mutation->skip);
        } else {
            results->items[results->count++] = undecided_result(values, mutation);
            values->is_mutated[values_subject(values, mutation)] = true;
        }
    }
    if (!only_selects_something(values, results))
        return false;
    campaign_keep_shard(campaign);
    return true;
}

static bool deselect_skipped(const struct values *values, struct results *results)
{
    size_t kept = 0;
    for (size_t i = 0; i < results->count; i++) {
        if (results->items[i].mutation->skip)
            results_skip(results, results->items[i].mutation->skip);
        else
            results->items[kept++] = results->items[i];
    }
    if (results->shard.count)
        results->shard.left_out = results->count - kept;
    results->count = kept;
    return results->shard.count || only_selects_something(values, results);
}

bool values_select_observed(struct values *values)
{
    const struct campaign *campaign = values->campaign;
    if (campaign->settings->probe)
        return list_probed(values) && values_select(values);
    if (campaign->settings->scope_all)
        list_steps(campaign, &values->mutations);
    mark_skipped(values);
    return campaign->settings->scope_all ? values_select(values)
                                         : deselect_skipped(values, campaign->results);
}

size_t values_count_in_steps(const struct values *values)
{
    struct mutations beyond = {0};
    list_steps(values->campaign, &beyond);
    size_t count = 0;
    for (size_t i = 0; i < beyond.count; i++)
        count += is_wanted(values, &beyond.items[i]) && !beyond.items[i].skip;
    return count;
}
