/* Turns an experiment into a trial, and runs those of an exploration. */
#include "campaign/state.h"

#define SHORTEST_LIMIT (10 * APS_SECOND)

struct schedule campaign_schedule(struct campaign *campaign)
{
    return (struct schedule){
        .runner = &campaign->runner,
        .workers = campaign->settings->workers,
        .deadline = campaign->deadline,
        .progress = &campaign->progress,
        .hooks = campaign->hooks,
    };
}

/* In whole seconds, so that a report's "timed out after" seldom differs between runs. */
static int64_t usual_limit(const struct campaign *campaign, const struct scope *scope)
{
    if (campaign->settings->mutation_timeout)
        return campaign->settings->mutation_timeout;
    int64_t limit = aps_time_times(unmutated_time(campaign, scope), 10);
    return aps_later(SHORTEST_LIMIT, aps_time_sum(limit, APS_SECOND - 1) / APS_SECOND * APS_SECOND);
}

bool must_run_alone(const struct campaign *campaign, const struct scope *scope)
{
    const struct settings *settings = campaign->settings;
    if (settings->workers < 2)
        return false;
    struct scope run = *scope;
    run.is_whole |= settings->runner.worker != NULL;
    struct aps_execution each = {.feature = &campaign->features.items[scope->subject].feature};
    while (scope_next(&run, &each))
        if (aps_execution_matches(&each, "@serial") && aps_execution_matches(&each, settings->tags))
            return true;
    return false;
}

struct trial *trial_for(struct campaign *campaign, const struct experiment *experiment)
{
    const struct scope *scope = &experiment->scope;
    struct trial *trial = trial_new(experiment->changes.count ? TRIAL_MUTANT : TRIAL_CONTROL,
                                    &campaign->features.items[scope->subject]);
    trial->time_limit =
        experiment->time_limit ? experiment->time_limit : usual_limit(campaign, scope);
    trial->runs_alone = must_run_alone(campaign, scope);
    trial->needs_fresh_worker = experiment->needs_fresh_worker;
    trial->job = (struct aps_job){
        .timeout = trial->time_limit,
        .only = scope->is_whole ? NULL : aps_site_path(&trial->arena, &scope->site),
        .tags = campaign->settings->tags,
        .is_for_hooks = scope->is_empty,
        .until_failure = experiment->until_failure,
    };
    APS_APPEND_ALL(&trial->arena, trial->job.changes, experiment->changes);
    leave_out_failures(campaign, scope, trial);
    return trial;
}

struct explorer {
    struct campaign *campaign;
    const struct exploration *exploration;
    struct trial **trials; /* one for each worker, or NULL */
    size_t tried;
};

static struct trial *next_try(void *context, size_t worker)
{
    struct explorer *explorer = context;
    const struct exploration *exploration = explorer->exploration;
    struct experiment experiment = {0};
    if (explorer->trials[worker] || !exploration->next(exploration->context, worker, &experiment))
        return explorer->trials[worker];
    struct trial *trial = explorer->trials[worker] = trial_for(explorer->campaign, &experiment);
    trial->job.wants_operands = true;
    trial->job.id = aps_format(&trial->arena, "try-%zu", ++explorer->tried);
    runner_prepare(&explorer->campaign->runner, trial);
    return trial;
}

static void try_done(void *context, size_t worker, struct trial *trial)
{
    struct explorer *explorer = context;
    if (rerun_if_crowded(trial))
        return;
    explorer->exploration->done(explorer->exploration->context, worker, &trial->answer);
    trial_free(trial);
    explorer->trials[worker] = NULL;
}

bool campaign_explore(struct campaign *campaign, const struct exploration *exploration)
{
    struct aps_arena arena = {0};
    size_t workers = tests_at_once(campaign->settings->workers);
    struct explorer explorer = {campaign, exploration, APS_NEW(&arena, struct trial *, workers), 0};
    struct schedule schedule = campaign_schedule(campaign);
    schedule.next = next_try;
    schedule.done = try_done;
    schedule.context = &explorer;
    if (!campaign->results->stop)
        campaign->results->stop = schedule_run(&schedule);
    progress_clear(&campaign->progress);
    for (size_t i = 0; i < workers; i++)
        trial_free(explorer.trials[i]);
    aps_arena_release(&arena);
    return !campaign->results->stop;
}
