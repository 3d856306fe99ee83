/* Hands the tasks to the workers, with a control wherever a worker's batch asks for one. */
#include "campaign/batch.h"
#include "os/events.h"

/* A run that is cut short still confirms the kills that it has, if that is quick. */
#define TIME_FOR_LAST_CONTROLS APS_SECOND

/* Neighbouring tasks on the same executions. They go to one worker if they can, to share controls.
 */
struct group {
    struct task *next, *end; /* those that no worker has taken */
};

/* What one worker number is doing. */
struct lane {
    struct group *group;
    struct task *first, *last; /* the tasks that it has started; the first is being worked on */
    struct trial *control;
    struct batch batch;
};

struct mutant_run {
    struct campaign *campaign;
    struct task_context context;
    struct task *tasks;
    size_t task_count;
    APS_LIST(struct group) groups;
    size_t groups_taken;
    struct lane *lanes;
    size_t lane_count, controls_run;
};

static void push_first(struct lane *lane, struct task *task)
{
    task->next = lane->first;
    lane->first = task;
    if (!task->next)
        lane->last = task;
}

static void push_last(struct lane *lane, struct task *task)
{
    task->next = NULL;
    *(lane->first ? &lane->last->next : &lane->first) = task;
    lane->last = task;
}

/* A group that no worker has yet; or, at the end, the busy one with the most that is left. */
static struct group *choose_group(struct mutant_run *run)
{
    if (run->groups_taken < run->groups.count)
        return &run->groups.items[run->groups_taken++];
    struct group *longest = NULL;
    for (size_t i = 0; i < run->lane_count; i++) {
        struct group *group = run->lanes[i].group;
        if (group && group->end - group->next > (longest ? longest->end - longest->next : 0))
            longest = group;
    }
    return longest;
}

/* Starts tasks until one needs a trial. False if there is none. */
static bool take_task(struct mutant_run *run, struct lane *lane)
{
    while (!run->campaign->results->stop) {
        if (!lane->group || lane->group->next == lane->group->end)
            lane->group = choose_group(run);
        if (!lane->group)
            break;
        struct task *task = lane->group->next++;
        task_start(&run->context, task);
        if (!task->is_finished) {
            push_last(lane, task);
            return true;
        }
    }
    return false;
}

static void look_ahead(void *context, struct wave *wave)
{
    struct mutant_run *run = context;
    struct lane *lane = &run->lanes[0];
    struct task *task = lane->first;
    for (size_t seen = 0; task && seen < wave->capacity; seen++, task = task->next) {
        wave_offer(wave, task->trial);
        if (!task->next && seen + 1 < wave->capacity)
            take_task(run, lane);
    }
}

/* Takes the task out of the lane's list, if it is there. */
static void withdraw(struct lane *lane, const struct task *task)
{
    struct task *rest = lane->first;
    lane->first = NULL;
    while (rest) {
        struct task *kept = rest;
        rest = rest->next;
        if (kept != task)
            push_last(lane, kept);
    }
}

/* The values whose kills went with their worker are tried once more, in the next one. */
static void rerun_uncontrolled(struct mutant_run *run, struct lane *lane)
{
    for (struct task *task; (task = batch_drop_uncontrolled(&lane->batch));) {
        if (task->was_restarted && !run->campaign->results->stop) {
            task_object(&run->context, task, LOST_WORKER);
            continue;
        }
        withdraw(lane, task);
        task_reset(&run->context, task);
        task->was_restarted = true;
        task_start(&run->context, task);
        if (!task->is_finished)
            push_first(lane, task);
    }
}

static struct trial *make_control(struct mutant_run *run, struct lane *lane)
{
    struct trial *trial =
        trial_for_scope(run->campaign, TRIAL_CONTROL, &lane->batch.controls.scope);
    trial->job.id = aps_format(&trial->arena, "control-%zu", ++run->controls_run);
    runner_prepare(&run->campaign->runner, trial);
    return lane->control = trial;
}

static struct trial *next_trial(void *context, size_t worker)
{
    struct mutant_run *run = context;
    struct lane *lane = &run->lanes[worker];
    if (client_lost_worker(&run->campaign->runner.clients[worker]))
        rerun_uncontrolled(run, lane);
    if (!lane->first)
        take_task(run, lane);

    for (;;) {
        struct task *task = lane->first;
        enum control_rule rule = controls_next(&lane->batch.controls, task ? &task->scope : NULL);
        if (rule == CONTROL_MUST_RUN)
            return make_control(run, lane);
        if (rule != BATCH_HAS_ENDED)
            return task ? task->trial : NULL;
        batch_end(&lane->batch, &run->context);
    }
}

static void control_done(struct mutant_run *run, struct lane *lane)
{
    batch_add_control(&lane->batch, run->campaign, &lane->control->answer);
    trial_free(lane->control);
    lane->control = NULL;
}

static void mutant_done(struct mutant_run *run, struct lane *lane)
{
    struct task *task = lane->first;
    if (!batch_add_mutant(&lane->batch, task, run->campaign->settings->kill_rules)) {
        trial_rewind(task->trial);
        return;
    }
    task_record(&run->context, task);
    if (!task->is_finished && task->trial->state != TO_BUILD)
        return;

    /* A probe that has to be built waits behind those that have been, for the next wave. */
    lane->first = task->next;
    if (!task->is_finished)
        push_last(lane, task);
    if (task->was_restarted && !(lane->first && lane->first->was_restarted))
        controls_hurry(&lane->batch.controls);
}

static void trial_done(void *context, size_t worker, struct trial *trial)
{
    struct mutant_run *run = context;
    if (trial->kind == TRIAL_CONTROL)
        control_done(run, &run->lanes[worker]);
    else
        mutant_done(run, &run->lanes[worker]);
}

static int by_home(const void *left, const void *right)
{
    const struct task *a = left, *b = right;
    int order = compare_scopes(&a->home, &b->home);
    return order ? order : aps_compare_sizes(a->result->mutation->id, b->result->mutation->id);
}

static void make_tasks(struct mutant_run *run, struct aps_arena *arena)
{
    struct campaign *campaign = run->campaign;
    const struct results *results = campaign->results;
    run->tasks = APS_NEW(arena, struct task, results->count);
    run->task_count = results->count;
    for (size_t i = 0; i < results->count; i++)
        task_init(&run->context, &run->tasks[i], &results->items[i]);
    if (campaign->settings->probe)
        aps_sort(run->tasks, run->task_count, sizeof *run->tasks, by_home);

    for (struct task *task = run->tasks; task < run->tasks + run->task_count; task++) {
        if (campaign->baselines[task->home.subject].failed)
            task_give_up(&run->context, task, FAILED_BASELINE);
        else if (task > run->tasks && compare_scopes(&task[-1].home, &task->home) == 0)
            run->groups.items[run->groups.count - 1].end++;
        else
            *APS_APPEND(arena, run->groups) = (struct group){task, task + 1};
    }
}

/* Gives up what is unfinished. A worker with no kill that waits has nothing more to do. */
static void stop_lanes(struct mutant_run *run, struct objection stopped)
{
    for (size_t i = 0; i < run->task_count; i++)
        task_give_up(&run->context, &run->tasks[i], stopped);
    for (struct lane *lane = run->lanes; lane < run->lanes + run->lane_count; lane++) {
        lane->first = NULL;
        trial_free(lane->control);
        lane->control = NULL;
        if (!batch_has_kill(&lane->batch))
            controls_waive(&lane->batch.controls);
    }
}

static void run_last_controls(struct mutant_run *run, struct schedule schedule)
{
    struct campaign *campaign = run->campaign;
    struct objection stopped = {campaign->results->stop, stop_in_words(campaign), NULL};
    struct objection unconfirmed = stopped;
    unconfirmed.error = aps_format(
        campaign->arena, "the test failed, but %s before a control could confirm the kill",
        stopped.error);

    stop_lanes(run, stopped);
    aps_clear_stop_signal(); /* a second signal ends these too */
    schedule.deadline = aps_now() + TIME_FOR_LAST_CONTROLS;
    schedule_run(&schedule);
    stop_lanes(run, unconfirmed);
    for (size_t i = 0; i < run->lane_count; i++)
        batch_abandon(&run->lanes[i].batch, &run->context, unconfirmed);
}

/* A value that confinement left with no verdict counts as skipped. */
static void skip_confined(struct aps_arena *arena, struct results *results)
{
    size_t kept = 0;
    for (size_t i = 0; i < results->count; i++) {
        const struct result *result = &results->items[i];
        if (result->reason != APS_CONFINED) {
            results->items[kept++] = *result;
            continue;
        }
        const struct mutation *mutation = result->mutation;
        *APS_APPEND(arena, results->confined) = (struct notice){
            mutation->source, mutation->at, mutation_id(arena, mutation), result->error};
        results_skip(results, SKIPPED_AS_CONFINED);
        results->shard.left_out += results->shard.count > 0;
    }
    results->count = kept;
}

void run_mutants(struct campaign *campaign)
{
    struct aps_arena arena = {0};
    struct mutant_run run = {.campaign = campaign,
                             .lane_count = tests_at_once(campaign->settings->workers)};
    run.lanes = APS_NEW(&arena, struct lane, run.lane_count);
    task_context_init(&run.context, campaign);
    progress_count_from(&campaign->progress, campaign->results->count, aps_now());
    make_tasks(&run, &arena);

    struct schedule schedule = campaign_schedule(campaign);
    schedule.next = next_trial;
    schedule.done = trial_done;
    schedule.look_ahead = look_ahead;
    schedule.context = &run;
    if (!campaign->results->stop && run.groups.count)
        campaign->results->stop = schedule_run(&schedule);
    if (campaign->results->stop)
        run_last_controls(&run, schedule);
    progress_clear(&campaign->progress);
    skip_confined(campaign->arena, campaign->results);
    aps_arena_release(&arena);
}
