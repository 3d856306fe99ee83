/* Narrows a plan's mutations by ID, tags, lines and shard. None of these changes an ID. */
#include <inttypes.h>

#include "base/random.h"
#include "campaign/plan.h"

bool plan_covers(const struct plan *plan, const struct subject *subject)
{
    for (size_t i = 0; i < subject->feature.scenarios.count; i++)
        if (aps_scenario_matches(&subject->feature, i, plan->settings->tags))
            return true;
    return false;
}

static bool picks_row(struct picks picks, const struct mutation *mutation, size_t row)
{
    struct aps_execution execution =
        aps_execution_at(mutation->feature, mutation->site.scenario, row);
    for (size_t i = 0; i < picks.count; i++)
        if (aps_execution_is_at(&execution, picks.items[i]))
            return true;
    return false;
}

/* A cell goes with its row. What is written in a scenario's steps needs all the rows. */
static bool is_picked(struct picks picks, const struct mutation *mutation)
{
    const struct aps_site *site = &mutation->site;
    if (picks.count == 0)
        return true;
    if (site->section != APS_IN_SCENARIO)
        return false;
    if (site->kind == APS_SITE_CELL)
        return picks_row(picks, mutation, site->row);
    size_t rows = aps_execution_count(&mutation->feature->scenarios.items[site->scenario]);
    for (size_t row = 0; row < rows; row++)
        if (!picks_row(picks, mutation, row))
            return false;
    return true;
}

bool plan_wants(const struct plan *plan, const struct mutation *mutation)
{
    const char *tags = plan->settings->tags;
    const struct aps_site *site = &mutation->site;
    if (mutation->is_header ||
        !is_picked(plan->picks[plan_subject_index(plan, mutation)], mutation))
        return false;
    if (mutation->is_probed)
        return plan->values.items[mutation->id - 1].is_selected;
    if (site->kind != APS_SITE_CELL)
        return aps_scenario_matches(mutation->feature, site->scenario, tags);
    struct aps_execution execution = aps_execution_at(mutation->feature, site->scenario, site->row);
    return aps_execution_matches(&execution, tags);
}

/* A flag for each mutation, or NULL after a complaint. */
static const bool *choose_by_id(const struct plan *plan)
{
    struct aps_strings only = plan->settings->only;
    bool probe = plan->settings->probe;
    bool *chosen = APS_NEW(plan->arena, bool, plan->mutations.count);
    for (size_t i = 0; i < plan->mutations.count; i++)
        chosen[i] = only.count == 0;
    for (size_t i = 0; i < only.count; i++) {
        size_t id;
        if (!(probe ? probed_id_named : mutation_id_named)(only.items[i], &id) || id == 0 ||
            id > plan->mutations.count || plan->mutations.items[id - 1].is_header) {
            aps_complain(MUTATOR, "there is no %s %s; see --list", probe ? "value" : "mutation",
                         only.items[i]);
            return NULL;
        }
        chosen[id - 1] = true;
    }
    return chosen;
}

/* Equal for the shards of one run, and for no others. */
static const char *fingerprint(const struct plan *plan, const struct results *whole)
{
    const struct settings *settings = plan->settings;
    uint64_t hash = aps_hash(APS_HASH_START, settings->whole_feature ? "whole" : "touched");
    if (settings->probe)
        hash = aps_hash(hash, "probed");
    for (size_t i = 0; i < plan->subjects.count; i++)
        hash = aps_hash(aps_hash(hash, plan->subjects.items[i].feature.source),
                        plan->subjects.items[i].ir_text);
    for (size_t i = 0; i < whole->count; i++) {
        const struct mutation *mutation = whole->items[i].mutation;
        hash =
            aps_hash(aps_hash(aps_hash(hash, mutation->source), mutation->path), mutation->mutated);
    }
    return aps_format(plan->arena, "%016" PRIx64, hash);
}

/* A shard is a run of neighbours, so that few baselines and controls are repeated. */
static void keep_shard(const struct plan *plan, struct results *results)
{
    const struct settings *settings = plan->settings;
    results->shard = (struct shard){
        .index = settings->shard,
        .count = settings->shards,
        .selected = results->count,
        .fingerprint = fingerprint(plan, results),
    };
    size_t first = shard_start(results->shard, settings->shard);
    size_t end = shard_start(results->shard, settings->shard + 1);
    if (first > 0)
        results->items += first;
    results->count = end - first;
    if (settings->shard == 1)
        return;
    results->skipped = 0;
    for (size_t cause = 0; cause < SKIP_CAUSE_COUNT; cause++)
        results->skipped_for[cause] = 0;
}

static bool only_selects_something(const struct plan *plan, const struct results *results)
{
    if (plan->settings->only.count == 0 || results->count > 0)
        return true;
    if (results->skipped_for[SKIPPED_AS_EQUIVALENT])
        return aps_complain(MUTATOR, "an 'equivalent:' line leaves out what --only selects");
    if (results->skipped)
        return aps_complain(MUTATOR, "what --only selects is a label, exempt or skipped");
    return aps_complain(MUTATOR, "no mutation matches both --only and %s",
                        results->narrowing.by_line ? "the lines or tags given" : "--tags");
}

static bool tags_select_something(const struct plan *plan)
{
    const char *tags = plan->settings->tags;
    for (size_t i = 0; tags && i < plan->subjects.count; i++)
        if (plan_covers(plan, &plan->subjects.items[i]))
            return true;
    return !tags || plan->subjects.count == 0 ||
           aps_complain(MUTATOR, "no execution matches the tags '%s'", tags);
}

static void describe_sources(const struct plan *plan, struct results *results)
{
    const struct settings *settings = plan->settings;
    results->narrowing = (struct narrowing){.tags = settings->tags, .by_id = settings->only.count};
    for (size_t i = 0; i < plan->subjects.count; i++) {
        const struct subject *subject = &plan->subjects.items[i];
        *APS_APPEND(plan->arena, results->sources) =
            (struct source){.path = subject->feature.source, .text = subject->text};
        results->narrowing.by_line = results->narrowing.by_line || plan->picks[i].count;
    }
}

static struct result unfinished_result(const struct plan *plan, const struct mutation *mutation)
{
    struct result result = {.mutation = mutation, .status = APS_ERROR, .output = "", .error = ""};
    if (mutation->is_probed) {
        const struct probed_value *value = &plan->values.items[mutation->id - 1];
        result.role = value->role;
        result.handler = value->handler;
        result.handler_name = value->name;
        if (plan->settings->list)
            result.probes = planned_probes(plan->arena, value);
    }
    return result;
}

bool plan_select(struct plan *plan, struct results *results)
{
    const bool *chosen = choose_by_id(plan);
    if (!chosen)
        return false;
    describe_sources(plan, results);
    for (size_t i = 0; i < plan->mutations.count; i++) {
        const struct mutation *mutation = &plan->mutations.items[i];
        if (!chosen[i] || !plan_wants(plan, mutation))
            continue;
        if (mutation->skip) {
            results_skip(results, mutation->skip);
        } else {
            *APS_APPEND(plan->arena, *results) = unfinished_result(plan, mutation);
            plan->is_mutated[plan_subject_index(plan, mutation)] = true;
        }
    }
    if (!only_selects_something(plan, results) || !tags_select_something(plan))
        return false;
    if (plan->settings->shards)
        keep_shard(plan, results);
    return true;
}

bool plan_deselect_skipped(const struct plan *plan, struct results *results)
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
    return results->shard.count || only_selects_something(plan, results);
}
