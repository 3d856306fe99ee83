/*
 * Runs the mutants, and decides each verdict. Mutants that touch the same executions form a group.
 * A kill stands only if all of its group's controls, the same run unmutated, pass. One follows the
 * group, and others go wherever state may be left that the next mutant could fail on and then
 * clear.
 */
#include <unistd.h>

#include "base/events.h"
#include "campaign/campaign.h"

#define SHORTEST_MUTATION_LIMIT (10 * APS_SECOND)

/* A run that is cut short still confirms the kills that it has, if that is quick. */
#define TIME_FOR_LAST_CONTROLS APS_SECOND

struct group {
    struct result *first, *end;
    size_t subject;
    size_t unfinished, controls_due;
    const char *control_failure; /* what the first control to fail said */
};

struct mutant_run {
    struct campaign *campaign;
    APS_LIST(struct group) groups;
    size_t next_group, next_in_group;
    APS_LIST(struct group *) awaiting_control;
    size_t next_control;
};

static struct aps_site touched_by(const struct mutation *mutation)
{
    bool one_row = mutation->site.kind == APS_SITE_CELL;
    return (struct aps_site){
        .kind = one_row ? APS_SITE_EXAMPLE : APS_SITE_SCENARIO,
        .scenario = mutation->site.scenario,
        .row = one_row ? mutation->site.row : 0,
    };
}

static bool touch_the_same(const struct mutation *left, const struct mutation *right)
{
    struct aps_site a = touched_by(left), b = touched_by(right);
    return left->feature == right->feature && a.kind == b.kind && a.scenario == b.scenario &&
           a.row == b.row;
}

static void settle_as_error(struct result *result, enum aps_reason reason, const char *error)
{
    result->status = APS_ERROR;
    result->reason = reason;
    result->error = error;
}

/* Returns how many mutants there are to run. */
static size_t form_groups(struct mutant_run *run)
{
    struct campaign *campaign = run->campaign;
    struct group *group = NULL;
    size_t runnable = 0;
    for (size_t i = 0; i < campaign->results->count; i++) {
        struct result *result = &campaign->results->items[i];
        if (!group || !touch_the_same(group->first->mutation, result->mutation)) {
            size_t subject = plan_subject_index(&campaign->plan, result->mutation);
            if (campaign->baselines[subject].failed) {
                settle_as_error(result, APS_BASELINE,
                                "the unmutated feature does not build or pass");
                continue;
            }
            group = APS_APPEND(campaign->arena, run->groups);
            *group = (struct group){.first = result, .subject = subject};
        }
        group->end = result + 1;
        group->unfinished++;
        runnable++;
    }
    return runnable;
}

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
    struct aps_site touched = touched_by(first);

    trial->subject = &campaign->plan.subjects.items[group->subject];
    trial->owner = group;
    trial->time_limit = settings->mutation_timeout ? settings->mutation_timeout
                                                   : default_limit(unmutated_time(campaign, first));
    trial->job.timeout = trial->time_limit;
    trial->job.tags = settings->tags;
    trial->job.only = settings->whole_feature ? NULL : aps_site_path(&trial->arena, &touched);
}

static bool next_control(void *context, struct trial *trial)
{
    struct mutant_run *run = context;
    if (run->next_control == run->awaiting_control.count)
        return false;
    struct group *group = run->awaiting_control.items[run->next_control++];
    describe_run(run->campaign, group, trial);
    trial->kind = CONTROL;
    trial->job.id = aps_format(&trial->arena, "control-%zu", run->next_control);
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

static void ask_for_control(struct mutant_run *run, struct group *group)
{
    group->controls_due++;
    *APS_APPEND(run->campaign->arena, run->awaiting_control) = group;
}

static bool is_decided(const struct group *group)
{
    return group->unfinished == 0 && group->controls_due == 0;
}

static bool may_have_skipped_cleanups(const struct result *result)
{
    return result->status == APS_ERROR || result->reason == APS_CRASH || result->reason == APS_EXIT;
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
    if (--group->unfinished == 0 || may_have_skipped_cleanups(result))
        ask_for_control(run, group);
}

static void decide_kills(struct campaign *campaign, const struct group *group)
{
    for (struct result *result = group->first; result < group->end; result++) {
        if (result->status != APS_KILLED)
            continue;
        if (!group->control_failure) {
            if (result->program)
                unlink(result->program);
            continue;
        }
        settle_as_error(result, APS_CONTROL,
                        "the same run fails unmutated too, so this failure proves "
                        "nothing; " APS_SHARED_STATE_HINT);
        result->output = group->control_failure;
        campaign->progress.counts[APS_KILLED]--;
        campaign->progress.counts[APS_ERROR]++;
    }
}

static void control_done(struct mutant_run *run, struct group *group,
                         const struct aps_answer *control)
{
    bool failed = control->status != APS_SURVIVED;
    if (failed && !group->control_failure)
        group->control_failure =
            keep(run->campaign, *control->output ? control->output : control->error);
    group->controls_due--;
    if (!is_decided(group))
        return;
    decide_kills(run->campaign, group);

    struct group *next = group + 1;
    if (failed && next < run->groups.items + run->groups.count && next->unfinished)
        ask_for_control(run, next);
}

static void trial_done(void *context, const struct trial *trial)
{
    struct mutant_run *run = context;
    if (trial->kind == MUTANT)
        mutant_done(run, trial->owner, trial);
    else
        control_done(run, trial->owner, &trial->answer);
}

static bool has_unconfirmed_kill(const struct group *group)
{
    for (const struct result *result = group->first; !is_decided(group) && result < group->end;
         result++)
        if (result->status == APS_KILLED)
            return true;
    return false;
}

static void run_last_controls(struct mutant_run *run, struct schedule schedule)
{
    run->next_control = run->awaiting_control.count;
    for (size_t i = 0; i < run->groups.count; i++) {
        struct group *group = &run->groups.items[i];
        bool wants_control = has_unconfirmed_kill(group);
        group->unfinished = group->controls_due = 0;
        if (wants_control)
            ask_for_control(run, group);
    }
    aps_clear_stop_signal(); /* a second signal ends these too */
    schedule.next = next_control;
    schedule.deadline = aps_now() + TIME_FOR_LAST_CONTROLS;
    schedule_run(&schedule);
    pool_stop_all(&schedule.runner->pool);
}

static void settle_unfinished(const struct mutant_run *run)
{
    const struct campaign *campaign = run->campaign;
    const char *stopped = stop_in_words(campaign);
    const char *unconfirmed =
        aps_format(campaign->arena,
                   "the test failed, but %s before a control could confirm the kill", stopped);

    for (size_t i = 0; i < run->groups.count; i++) {
        const struct group *group = &run->groups.items[i];
        for (struct result *result = group->first; result < group->end; result++) {
            if (result->status == APS_KILLED && !is_decided(group))
                settle_as_error(result, campaign->stop, unconfirmed);
            else if (result->status == APS_ERROR && !result->reason)
                settle_as_error(result, campaign->stop, stopped);
        }
    }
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
    progress_count_from(&campaign->progress, form_groups(&run), aps_now());
    if (!campaign->stop && run.groups.count)
        campaign->stop = schedule_run(&schedule);
    if (campaign->stop) {
        run_last_controls(&run, schedule);
        settle_unfinished(&run);
    }
    progress_clear(&campaign->progress);
}
