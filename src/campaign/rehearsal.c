/* Unmutated runs whose answers do not matter. Confinement learns from them, and refuses nothing. */
#include "base/diagnostics.h"
#include "campaign/state.h"

struct rehearsal {
    struct campaign *campaign;
    size_t *next; /* these two for each worker */
    struct trial **trials;
};

static struct trial *rehearsal_of(const struct rehearsal *rehearsal, size_t worker,
                                  struct scope scope)
{
    struct campaign *campaign = rehearsal->campaign;
    struct trial *trial = trial_for(
        campaign, &(struct experiment){.scope = scope,
                                       .time_limit = baseline_limit(campaign, scope.subject)});
    trial->job.id = "baseline";
    runner_prepare(&campaign->runner, trial); /* as a control, since it needs nothing built */
    trial->kind = TRIAL_BASELINE;
    return rehearsal->trials[worker] = trial;
}

static struct trial *next_feature_not_run(void *context, size_t worker)
{
    const struct rehearsal *rehearsal = context;
    struct campaign *campaign = rehearsal->campaign;
    while (rehearsal->next[worker] < campaign->features.count) {
        struct scope whole = {.subject = rehearsal->next[worker]++, .is_whole = true};
        const struct baseline *baseline = &campaign->baselines[whole.subject];
        if (!baseline->is_unwanted && baseline->worker != worker &&
            !baseline_rules_out(campaign, &whole))
            return rehearsal_of(rehearsal, worker, whole);
    }
    return NULL;
}

static struct trial *next_hooks_owed(void *context, size_t worker)
{
    const struct rehearsal *rehearsal = context;
    struct client *client = &rehearsal->campaign->runner.clients[worker];
    if (!client->owes_hooks)
        return NULL;
    client->owes_hooks = false;
    size_t subject = 0;
    while (rehearsal->campaign->baselines[subject].is_unwanted)
        subject++;
    return rehearsal_of(rehearsal, worker, scope_of_hooks(subject));
}

static void rehearsal_done(void *context, size_t worker, struct trial *trial)
{
    ((struct rehearsal *)context)->trials[worker] = NULL;
    trial_free(trial);
}

static void rehearse(struct campaign *campaign, struct trial *(*next)(void *, size_t))
{
    size_t workers = tests_at_once(campaign->settings->workers);
    struct rehearsal rehearsal = {campaign, APS_NEW(campaign->arena, size_t, workers),
                                  APS_NEW(campaign->arena, struct trial *, workers)};
    struct schedule schedule = campaign_schedule(campaign);
    schedule.next = next;
    schedule.done = rehearsal_done;
    schedule.context = &rehearsal;
    campaign->results->stop = schedule_run(&schedule);
    for (size_t i = 0; i < workers; i++)
        trial_free(rehearsal.trials[i]);
}

void rehearse_features(struct campaign *campaign)
{
    rehearse(campaign, next_feature_not_run);
}

bool dismiss_workers(struct campaign *campaign, int64_t patience)
{
    struct ending ending = runner_dismiss_workers(&campaign->runner, campaign->arena, patience);
    if (!ending.fault && !campaign->results->stop && runner_owes_hooks(&campaign->runner)) {
        rehearse(campaign, next_hooks_owed);
        ending = runner_dismiss_workers(&campaign->runner, campaign->arena, patience);
    }
    if (!ending.fault || campaign->results->stop)
        return true;
    if (has_breakage(campaign->results, BROKEN_BEFORE_ALL))
        return false;
    const char *message =
        aps_format(campaign->arena, "the test program %s after its tests", ending.fault);
    progress_clear(&campaign->progress);
    aps_complain(campaign->settings->command, "%s", message);
    add_breakage(
        campaign,
        (struct breakage){.kind = BROKEN_AFTER_ALL, .message = message, .output = ending.output});
    return false;
}
