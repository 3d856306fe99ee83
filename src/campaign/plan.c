#include "campaign/plan.h"

#include <inttypes.h>

#include "base/random.h"
#include "gherkin/gherkin.h"
#include "ir/execution.h"
#include "ir/ir.h"

static bool load_subject(struct plan *plan, const char *path)
{
    struct aps_diagnostics diagnostics = {.path = path, .strict = plan->settings->strict};
    struct subject subject = {.text = gherkin_read(plan->arena, &diagnostics),
                              .number = plan->subjects.count + 1};
    if (subject.text)
        subject.feature =
            gherkin_parse(plan->arena, subject.text, plan->settings->dialect, &diagnostics);
    if (subject.feature)
        subject.ir_text = aps_ir_text(plan->arena, subject.feature, &diagnostics);
    if (!subject.ir_text)
        return false;
    *APS_APPEND(plan->arena, plan->subjects) = subject;
    list_example_mutations(plan->arena, subject.feature, &plan->mutations);
    return true;
}

bool plan_load(struct plan *plan, struct aps_arena *arena, const struct settings *settings)
{
    *plan = (struct plan){.arena = arena, .settings = settings};
    struct aps_strings files = {0};
    bool ok = gherkin_find(arena, settings->features, &files);
    for (size_t i = 0; i < files.count; i++)
        ok = load_subject(plan, files.items[i]) && ok;
    plan->is_mutated = APS_NEW(arena, bool, plan->subjects.count);
    return ok;
}

size_t plan_subject_index(const struct plan *plan, const struct mutation *mutation)
{
    size_t index = 0;
    while (plan->subjects.items[index].feature != mutation->feature)
        index++;
    return index;
}

bool plan_covers(const struct plan *plan, const struct subject *subject)
{
    for (size_t i = 0; i < subject->feature->scenarios.count; i++)
        if (aps_scenario_matches(subject->feature, i, plan->settings->tags))
            return true;
    return false;
}

bool plan_wants(const struct plan *plan, const struct mutation *mutation)
{
    const char *tags = plan->settings->tags;
    const struct aps_site *site = &mutation->site;
    if (site->kind != APS_SITE_CELL)
        return !mutation->is_header &&
               aps_scenario_matches(mutation->feature, site->scenario, tags);
    struct aps_execution execution = aps_execution_at(mutation->feature, site->scenario, site->row);
    return aps_execution_matches(&execution, tags);
}

/* A flag for each mutation, or NULL after a complaint. */
static const bool *choose_by_id(const struct plan *plan)
{
    struct aps_strings only = plan->settings->only;
    bool *chosen = APS_NEW(plan->arena, bool, plan->mutations.count);
    for (size_t i = 0; i < plan->mutations.count; i++)
        chosen[i] = only.count == 0;
    for (size_t i = 0; i < only.count; i++) {
        size_t id;
        if (!mutation_id_named(only.items[i], &id) || id == 0 || id > plan->mutations.count ||
            plan->mutations.items[id - 1].is_header) {
            aps_complain(MUTATOR, "there is no mutation %s; see --list", only.items[i]);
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
    for (size_t i = 0; i < plan->subjects.count; i++)
        hash = aps_hash(aps_hash(hash, plan->subjects.items[i].feature->source),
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
    results->shard = (struct shard){settings->shard, settings->shards, results->count,
                                    0, fingerprint(plan, results)};
    size_t first = shard_start(results->shard, settings->shard);
    size_t end = shard_start(results->shard, settings->shard + 1);
    if (first > 0)
        results->items += first;
    results->count = end - first;
    if (settings->shard > 1)
        results->skipped = results->skipped_for[SKIPPED_AS_EQUIVALENT] = 0;
}

static bool selects_something(const struct plan *plan, const struct results *results)
{
    const struct settings *settings = plan->settings;
    if (settings->only.count && results->count == 0)
        return aps_complain(MUTATOR, results->skipped
                                         ? "an 'equivalent:' line leaves out what --only selects"
                                         : "no mutation matches both --only and --tags");
    for (size_t i = 0; settings->tags && i < plan->subjects.count; i++)
        if (plan_covers(plan, &plan->subjects.items[i]))
            return true;
    return !settings->tags ||
           aps_complain(MUTATOR, "no execution matches the tags '%s'", settings->tags);
}

bool plan_select(struct plan *plan, struct results *results)
{
    const bool *chosen = choose_by_id(plan);
    results->dialect = plan->settings->dialect;
    if (!chosen)
        return false;
    for (size_t i = 0; i < plan->subjects.count; i++) {
        const struct subject *subject = &plan->subjects.items[i];
        *APS_APPEND(plan->arena, results->sources) =
            (struct source){.path = subject->feature->source, .text = subject->text};
    }
    for (size_t i = 0; i < plan->mutations.count; i++) {
        const struct mutation *mutation = &plan->mutations.items[i];
        if (!chosen[i] || !plan_wants(plan, mutation))
            continue;
        if (mutation->skip)
            results_skip(results, mutation->skip);
        if (mutation->equivalent)
            continue;
        *APS_APPEND(plan->arena, *results) =
            (struct result){.mutation = mutation, .status = APS_ERROR, .output = "", .error = ""};
        plan->is_mutated[plan_subject_index(plan, mutation)] = true;
    }
    if (!selects_something(plan, results))
        return false;
    if (plan->settings->shards)
        keep_shard(plan, results);
    return true;
}
