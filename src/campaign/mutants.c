/* Runs the mutants and their controls: the job for each, and the result of its answer. */
#include "base/events.h"
#include "campaign/groups.h"

#define SHORTEST_MUTATION_LIMIT (10 * APS_SECOND)

/* A run that is cut short still confirms the kills that it has, if that is quick. */
#define TIME_FOR_LAST_CONTROLS APS_SECOND

struct mutant_run {
    struct campaign *campaign;
    struct groups groups;
    size_t next_group, next_in_group;
};

/* In whole seconds, so that a report's "timed out after" seldom differs between runs. */
static int64_t default_limit(int64_t unmutated)
{
    int64_t limit = aps_time_sum(aps_time_times(unmutated, 10), APS_SECOND - 1);
    return aps_later(SHORTEST_MUTATION_LIMIT, limit / APS_SECOND * APS_SECOND);
}

/* A mutant and its control get the same job, but for the mutation. */
static void describe_run(const struct campaign *campaign, struct group *group, struct trial *trial)
{
    const struct settings *settings = campaign->settings;
    const struct mutation *first = group->first->mutation;

    trial->subject = &campaign->plan.subjects.items[group->subject];
    trial->owner = group;
    trial->time_limit = settings->mutation_timeout ? settings->mutation_timeout
                                                   : default_limit(unmutated_time(campaign, first));
    trial->job.timeout = trial->time_limit;
    trial->job.tags = settings->tags;
    trial->job.only =
        settings->whole_feature ? NULL : aps_site_path(&trial->arena, &group->touched);
}

static bool next_control(void *context, struct trial *trial)
{
    struct mutant_run *run = context;
    struct group *group = groups_take_control(&run->groups);
    if (!group)
        return false;
    describe_run(run->campaign, group, trial);
    trial->kind = CONTROL;
    trial->job.id = aps_format(&trial->arena, "control-%zu", run->groups.controls_taken);
    return true;
}

static bool next_trial(void *context, struct trial *trial)
{
    struct mutant_run *run = context;
    if (next_control(run, trial))
        return true;
    if (run->next_group == run->groups.count)
        return false;

    struct group *group = &run->groups.items[run->next_group];
    const struct mutation *mutation = group->first[run->next_in_group++].mutation;
    if (group->first + run->next_in_group == group->end) {
        run->next_group++;
        run->next_in_group = 0;
    }
    describe_run(run->campaign, group, trial);
    trial->kind = MUTANT;
    trial->mutation = mutation;
    trial->job.id = aps_format(&trial->arena, "m%zu", mutation->id);
    trial->job.mutated = true;
    trial->job.site = mutation->site;
    return true;
}

static const char *keep(const struct campaign *campaign, const char *text)
{
    return *text ? aps_copy(campaign->arena, aps_span_of(text)) : "";
}

static void mutant_done(struct mutant_run *run, struct group *group, const struct trial *trial)
{
    struct campaign *campaign = run->campaign;
    struct result *result = group->first;
    while (result->mutation != trial->mutation)
        result++;

    result->status = trial->answer.status;
    result->reason = trial->answer.reason;
    result->output = keep(campaign, trial->answer.output);
    result->error = keep(campaign, trial->answer.error);
    result->duration = trial->answer.duration;
    if (campaign->settings->runner.engine->builds_mutants)
        result->program = trial->files.program;
    campaign->progress.counts[result->status]++;
    groups_mutant_done(&run->groups, group, result);
}

static void trial_done(void *context, const struct trial *trial)
{
    struct mutant_run *run = context;
    const struct aps_answer *answer = &trial->answer;
    if (trial->kind == MUTANT)
        mutant_done(run, trial->owner, trial);
    else if (answer->status == APS_SURVIVED)
        groups_control_done(&run->groups, trial->owner, NULL);
    else
        groups_control_done(&run->groups, trial->owner,
                            keep(run->campaign, *answer->output ? answer->output : answer->error));
}

static void run_last_controls(struct mutant_run *run, struct schedule schedule)
{
    groups_cut_short(&run->groups);
    aps_clear_stop_signal(); /* a second signal ends these too */
    schedule.next = next_control;
    schedule.deadline = aps_now() + TIME_FOR_LAST_CONTROLS;
    schedule_run(&schedule);
    pool_stop_all(&schedule.runner->pool);
}

void run_mutants(struct campaign *campaign)
{
    struct mutant_run run = {.campaign = campaign};
    struct schedule schedule = {
        .runner = &campaign->runner,
        .workers = campaign->settings->workers,
        .deadline = campaign->deadline,
        .progress = &campaign->progress,
        .next = next_trial,
        .done = trial_done,
        .context = &run,
    };
    progress_count_from(&campaign->progress, groups_init(&run.groups, campaign), aps_now());
    if (!campaign->stop && run.groups.count)
        campaign->stop = schedule_run(&schedule);
    if (campaign->stop) {
        run_last_controls(&run, schedule);
        groups_settle(&run.groups);
    }
    progress_clear(&campaign->progress);
}
