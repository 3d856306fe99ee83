#include "campaign/values.h"

#include <stdlib.h>

#include "campaign/state.h"
#include "campaign/value_list.h"
#include "os/usage.h"

/* One value on its way to a verdict. */
struct attempt {
    const struct values *values;
    struct result *result;
    struct aps_change change;
    struct probing *probing; /* with --probe */

    /* Without it. */
    bool is_answered;
    struct aps_arena arena;
};

static struct scope home(void *context, const struct result *result)
{
    return scope_around(values_subject(context, result->mutation), &result->mutation->site);
}

static void *start(void *context, struct result *result)
{
    const struct values *values = context;
    struct attempt *attempt = aps_allocated(malloc(sizeof *attempt));
    *attempt = (struct attempt){.values = values, .result = result};
    if (result->mutation->is_probed)
        attempt->probing = probing_start(&values->probed.items[result->mutation->id - 1]);
    return attempt;
}

static bool next_mutant(void *state, struct experiment *experiment)
{
    struct attempt *attempt = state;
    const struct mutation *mutation = attempt->result->mutation;
    attempt->change = (struct aps_change){.site = mutation->site, .text = mutation->patch};
    experiment->scope = scope_around(values_subject(attempt->values, mutation), &mutation->site);
    experiment->changes = (struct aps_changes){&attempt->change, 1};
    return !attempt->is_answered;
}

static void record_mutant(void *state, const struct aps_answer *answer)
{
    struct attempt *attempt = state;
    struct result *result = attempt->result;
    result->status = answer->status;
    result->reason = answer->reason;
    result->output = aps_copy_text(&attempt->arena, answer->output);
    result->error = campaign_keep(attempt->values->campaign, answer->error);
    result->duration = answer->duration;
    attempt->is_answered = true;
}

static void finish_mutant(void *state, struct result *result, struct aps_arena *scratch)
{
    (void)result;
    struct attempt *attempt = state;
    aps_arena_adopt(scratch, &attempt->arena);
    free(attempt);
}

static bool next_probe(void *state, struct experiment *experiment)
{
    struct attempt *attempt = state;
    const struct probe *probe = probing_next(attempt->probing);
    if (!probe)
        return false;
    attempt->change = probe->change;
    size_t subject = values_subject(attempt->values, attempt->result->mutation);
    experiment->scope = probe->scope ? scope_around(subject, probe->scope)
                                     : (struct scope){.subject = subject, .is_whole = true};
    experiment->changes = (struct aps_changes){&attempt->change, 1};
    experiment->until_failure = true;
    return true;
}

static void record_probe(void *state, const struct aps_answer *answer)
{
    probing_record(((struct attempt *)state)->probing, answer);
}

static void finish_probes(void *state, struct result *result, struct aps_arena *scratch)
{
    struct attempt *attempt = state;
    const struct values *values = attempt->values;
    struct probed_result probed =
        probing_conclude(attempt->probing, values->campaign->arena, scratch);
    values->mutations.items[result->mutation->id - 1].mutated = probed.mutated;
    result->status = probed.status;
    result->reason = probed.reason;
    result->output = probed.output;
    result->error = probed.error;
    result->duration = probed.duration;
    result->probes = probed.probes;
    result->edge = probed.edge;
    result->edge_is_tested = probed.edge_is_tested;
    result->handler = probed.handler;
    result->handler_name = probed.handler_name;
    free(attempt);
}

static void judge_values(struct values *values)
{
    const struct mutant_source mutants = {values,      true,          home,         start,
                                          next_mutant, record_mutant, finish_mutant};
    const struct mutant_source probes = {values,     false,        home,         start,
                                         next_probe, record_probe, finish_probes};
    campaign_judge(values->campaign, values->campaign->settings->probe ? &probes : &mutants);
}

/* Whether the values are known only once the handlers have run. */
static bool lists_after_baselines(const struct settings *settings)
{
    return settings->scope_all || settings->probe;
}

/* A feature with nothing to mutate still has to pass, so that a broken suite never scores. */
static bool choose_baselines(const struct values *values)
{
    struct campaign *campaign = values->campaign;
    const struct settings *settings = campaign->settings;
    const struct results *results = campaign->results;
    bool any = results->count > 0;
    for (size_t i = 0; i < campaign->features.count; i++) {
        bool only_to_pass = !values->is_mutated[i] && settings->only.count == 0 &&
                            settings->shard <= 1 && campaign_covers(campaign, i);
        campaign->baselines[i].is_unwanted = !lists_after_baselines(settings) && !only_to_pass;
        any = any || !campaign->baselines[i].is_unwanted;
    }
    for (size_t i = 0; i < results->count; i++)
        campaign->baselines[values_subject(values, results->items[i].mutation)].is_unwanted = false;

    bool might_suggest_scope = results->count == 0 && results->shard.selected == 0;
    campaign->wants_survey = lists_after_baselines(settings) || might_suggest_scope;
    campaign->wants_traces = settings->probe;
    return any;
}

static int list_and_judge(struct values *values)
{
    struct campaign *campaign = values->campaign;
    const struct settings *settings = campaign->settings;
    bool lists_now = !lists_after_baselines(settings) || campaign->features.count == 0;
    if (lists_now && !values_select(values))
        return APS_EXIT_USAGE;
    if (lists_now && settings->list)
        return APS_CARRY_ON;
    if (lists_now)
        progress_begin(&campaign->progress, campaign->results->count, aps_now());
    if (!choose_baselines(values))
        return APS_CARRY_ON;

    if (!campaign_run_baselines(campaign))
        return APS_EXIT_FAILURE;
    if (!values_select_observed(values))
        return campaign->results->incomplete ? APS_EXIT_FAILURE : APS_EXIT_USAGE;
    if (!settings->list)
        judge_values(values);
    return APS_CARRY_ON;
}

static void say_if_nothing_to_mutate(const struct values *values)
{
    const struct campaign *campaign = values->campaign;
    const struct results *results = campaign->results;
    if (results->count || results->incomplete || results->confined.count)
        return;
    fputs("nothing to mutate", stderr);
    size_t more = lists_after_baselines(campaign->settings) ? 0 : values_count_in_steps(values);
    if (campaign->features.count == 0)
        fputs(": there are no features, and scenarios written in C hold no values", stderr);
    else if (campaign->executions_run && campaign->executions_skipped == campaign->executions_run)
        fputs(": every execution was skipped, so nothing was tested", stderr);
    else if (results->shard.selected)
        fputs(" in this shard", stderr);
    else if (more)
        fprintf(stderr,
                " in example tables; --scope all would mutate %zu value%s in steps, data tables "
                "and doc strings",
                more, aps_plural(more));
    putc('\n', stderr);
}

int mutate_values(struct aps_arena *arena, const struct settings *settings, struct results *results)
{
    struct campaign campaign;
    struct values values;
    results->probing = settings->probe;
    int status = campaign_open(&campaign, arena, settings, results);
    if (status == APS_CARRY_ON) {
        values_init(&values, &campaign);
        status = list_and_judge(&values);
    }
    campaign_close(&campaign);
    if (status == APS_CARRY_ON)
        say_if_nothing_to_mutate(&values);
    return status;
}
