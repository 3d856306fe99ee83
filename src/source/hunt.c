#include "source/hunt.h"

#include <stdlib.h>
#include <string.h>

#include "verdict/judge.h"

enum { RECENT_KILLERS = 8 };

struct hunt {
    struct campaign *campaign;
    const struct code *code;
    const struct reach *reach;
    struct tables tables;
    bool is_fresh;               /* every job gets a worker of its own */
    uint64_t *limits;            /* for each mutant: on the passes of its present job */
    uint64_t *limits_of_workers; /* of their last mutants, for the controls */
    size_t killers[RECENT_KILLERS], killer_count; /* executions, the latest first */
};

/* One mutant on its way to a verdict. */
struct attempt {
    struct hunt *hunt;
    struct aps_arena arena;
    struct result *result;
    size_t mutant;
    struct aps_change change;

    bool is_global;
    size_t *jobs; /* features if it is global, and else executions */
    size_t job_count, done;
    bool has_differed, is_decided;
};

/* Neighbours in the code are mostly killed by the same few executions. */
static void remember_killer(struct hunt *hunt, size_t execution)
{
    size_t at = 0;
    while (at < hunt->killer_count && hunt->killers[at] != execution)
        at++;
    if (at == RECENT_KILLERS)
        at--;
    else if (at == hunt->killer_count)
        hunt->killer_count++;
    memmove(hunt->killers + 1, hunt->killers, at * sizeof *hunt->killers);
    hunt->killers[0] = execution;
}

static bool is_recent_killer(const struct hunt *hunt, size_t execution)
{
    for (size_t i = 0; i < hunt->killer_count; i++)
        if (hunt->killers[i] == execution)
            return true;
    return false;
}

static void plan_executions(struct attempt *attempt)
{
    const struct hunt *hunt = attempt->hunt;
    const struct footprint *executions = hunt->reach->executions.items;
    attempt->jobs = APS_NEW(&attempt->arena, size_t, hunt->reach->executions.count);
    for (enum depth depth = DIFFERS; depth >= MAY_DIFFER; depth--) {
        for (size_t i = 0; i < hunt->killer_count; i++)
            if (footprint_depth(&executions[hunt->killers[i]], attempt->mutant) == depth)
                attempt->jobs[attempt->job_count++] = hunt->killers[i];
        for (size_t i = 0; i < hunt->reach->executions.count; i++)
            if (footprint_depth(&executions[i], attempt->mutant) == depth &&
                !is_recent_killer(hunt, i))
                attempt->jobs[attempt->job_count++] = i;
    }
}

static void plan_features(struct attempt *attempt)
{
    const struct reach *reach = attempt->hunt->reach;
    attempt->jobs = APS_NEW(&attempt->arena, size_t, attempt->hunt->campaign->features.count);
    for (size_t i = 0; i < reach->executions.count; i++) {
        size_t feature = reach->executions.items[i].scope.subject;
        if (attempt->job_count == 0 || attempt->jobs[attempt->job_count - 1] != feature)
            attempt->jobs[attempt->job_count++] = feature;
    }
}

static void *start(void *context, struct result *result)
{
    struct hunt *hunt = context;
    const struct mutation *mutation = result->mutation;
    struct attempt *attempt = aps_allocated(malloc(sizeof *attempt));
    *attempt = (struct attempt){.hunt = hunt, .result = result, .mutant = mutation->id - 1};
    attempt->change = (struct aps_change){
        .kind = APS_CHANGE_SOURCE,
        .mutant = attempt->mutant,
        .text =
            aps_format(&attempt->arena, "%s:%d:%d: %s -> %s", mutation->source, mutation->at.line,
                       mutation->at.column, mutation->original, mutation->mutated),
    };
    attempt->has_differed = reach_depth(hunt->reach, attempt->mutant) == DIFFERS;
    attempt->is_global = reach_is_global(hunt->reach, attempt->mutant);
    if (attempt->is_global)
        plan_features(attempt);
    else
        plan_executions(attempt);
    return attempt;
}

static bool next(void *state, struct experiment *experiment)
{
    struct attempt *attempt = state;
    const struct hunt *hunt = attempt->hunt;
    const struct reach *reach = hunt->reach;
    if (attempt->is_decided || attempt->done == attempt->job_count)
        return false;
    size_t job = attempt->jobs[attempt->done];
    experiment->changes = (struct aps_changes){&attempt->change, 1};
    experiment->needs_fresh_worker = hunt->is_fresh || attempt->is_global;
    experiment->until_failure = true;

    /* Any job may be a worker's first, and then the hooks' passes count too. */
    if (attempt->is_global) {
        experiment->scope = (struct scope){.subject = job, .is_whole = true};
        hunt->limits[attempt->mutant] =
            limit_for_passes(reach->baselines.passes + reach->hooks.passes);
    } else {
        experiment->scope = reach->executions.items[job].scope;
        hunt->limits[attempt->mutant] =
            limit_for_passes(reach->executions.items[job].passes) + 2 * reach->hooks.passes;
    }
    return true;
}

static const struct execution_name *killer_in_feature(const struct reach *reach, size_t feature,
                                                      const struct aps_answer *answer)
{
    for (size_t i = 0; i < reach->executions.count && answer->failures.count; i++) {
        const struct aps_failed_run *failure = answer->failures.items;
        struct scope failed = scope_of_execution(feature, failure->scenario, failure->row);
        if (compare_scopes(&failed, &reach->executions.items[i].scope) == 0)
            return &reach->executions.items[i].name;
    }
    return &GLOBAL_HOOKS;
}

/* Where it was confined, another execution may still kill it. */
static void record(void *state, const struct aps_answer *answer)
{
    struct attempt *attempt = state;
    struct hunt *hunt = attempt->hunt;
    struct result *result = attempt->result;
    size_t job = attempt->jobs[attempt->done++];
    result->duration += answer->duration;
    attempt->has_differed |= answer->reason == APS_UNNOTICED;
    if (code_got_past(answer))
        return;

    attempt->is_decided = answer->reason != APS_CONFINED;
    result->status = answer->status;
    result->reason = answer->reason;
    result->output = aps_copy_text(&attempt->arena, answer->output);
    result->error = *answer->error ? aps_copy_text(hunt->campaign->arena, answer->error) : "";
    if (answer->status == APS_KILLED && attempt->is_global) {
        result->killed_by = killer_in_feature(hunt->reach, job, answer);
    } else if (answer->status == APS_KILLED) {
        result->killed_by = &hunt->reach->executions.items[job].name;
        remember_killer(hunt, job);
    }
}

static void finish(void *state, struct result *result, struct aps_arena *scratch)
{
    struct attempt *attempt = state;
    if (attempt->done == attempt->job_count && result_is_undecided(result)) {
        result->status = APS_SURVIVED;
        result->reason = attempt->has_differed ? APS_UNNOTICED : APS_SAME_VALUE;
        result->output = result->error = "";
    }
    aps_arena_adopt(scratch, &attempt->arena);
    free(attempt);
}

static void switch_on(void *context, const struct trial *trial, size_t worker)
{
    struct hunt *hunt = context;
    struct arming arming = {0};
    if (trial->job.changes.count) {
        size_t mutant = trial->job.changes.items[0].mutant;
        arming.mutant = &hunt->code->mutants.items[mutant];
        hunt->limits_of_workers[worker] = hunt->limits[mutant];
    }
    if (trial->kind == TRIAL_MUTANT || trial->kind == TRIAL_CONTROL)
        arming.pass_limit = hunt->limits_of_workers[worker];
    table_arm(&hunt->tables.items[worker], arming);
}

static void switch_off(void *context, struct trial *trial, size_t worker)
{
    struct hunt *hunt = context;
    struct reading reading = table_disarm(&hunt->tables.items[worker]);
    if (trial->job.changes.count)
        heed_switch((struct switch_record){reading.marks, reading.marks & APS_MUTANT_DIFFERS,
                                           reading.hit_limit},
                    &trial->answer);
}

/* An earlier mutant may have spoilt something that its worker kept. */
static bool reopen_spoilt_results(struct results *results)
{
    bool any = false;
    for (size_t i = 0; i < results->count; i++) {
        struct result *result = &results->items[i];
        if (result->reason != APS_CONTROL && result->reason != APS_WORKER &&
            result->reason != APS_UNRELATED)
            continue;
        result_reset(result);
        any = true;
    }
    return any;
}

void hunt_mutants(struct campaign *campaign, const struct code *code, const struct reach *reach,
                  struct tables tables)
{
    struct hunt hunt = {
        campaign,
        code,
        reach,
        tables,
        .is_fresh = reach->has_resident,
        .limits = APS_NEW(campaign->arena, uint64_t, code->mutants.count),
        .limits_of_workers = APS_NEW(campaign->arena, uint64_t, tables.count),
    };
    const struct mutant_source source = {
        .context = &hunt, .start = start, .next = next, .record = record, .finish = finish};
    campaign->hooks = (struct trial_hooks){switch_on, switch_off, &hunt};
    campaign_judge(campaign, &source);
    if (!hunt.is_fresh && !campaign->results->stop && reopen_spoilt_results(campaign->results)) {
        hunt.is_fresh = true;
        campaign_judge(campaign, &source);
    }
    campaign->hooks = (struct trial_hooks){0};
}
