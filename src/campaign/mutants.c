/* Hands the inquiries to the workers, with a control wherever a worker's batch asks for one. */
#include <string.h>

#include "campaign/batch.h"
#include "os/events.h"

/* A run that is cut short still confirms the kills that it has, if that is quick. */
#define TIME_FOR_LAST_CONTROLS APS_SECOND

/* Inquiries with no home still tend to run the same executions as their neighbours. */
enum { GROUP_WITHOUT_HOME = 16 };

/* Neighbouring inquiries. They go to one worker if they can, to share controls. */
struct group {
    struct inquiry *next, *end; /* those that no worker has taken */
};

/* What one worker number is doing. */
struct lane {
    struct group *group;
    struct inquiry *first,
        *last; /* the inquiries that it has started; the first is being worked on */
    struct trial *control;
    struct batch batch;
};

struct mutant_run {
    struct campaign *campaign;
    struct inquiry_context context;
    struct inquiry *inquiries;
    size_t inquiry_count;
    APS_LIST(struct group) groups;
    size_t groups_taken;
    struct lane *lanes;
    size_t lane_count, controls_run;
    uint64_t marks_doubted;
};

static void push_first(struct lane *lane, struct inquiry *inquiry)
{
    inquiry->next = lane->first;
    lane->first = inquiry;
    if (!inquiry->next)
        lane->last = inquiry;
}

static void push_last(struct lane *lane, struct inquiry *inquiry)
{
    inquiry->next = NULL;
    *(lane->first ? &lane->last->next : &lane->first) = inquiry;
    lane->last = inquiry;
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

/* Starts inquiries until one needs a trial. False if there is none. */
static bool take_inquiry(struct mutant_run *run, struct lane *lane)
{
    while (!run->campaign->results->stop) {
        if (!lane->group || lane->group->next == lane->group->end)
            lane->group = choose_group(run);
        if (!lane->group)
            break;
        struct inquiry *inquiry = lane->group->next++;
        if (inquiry->is_finished)
            continue;
        inquiry_start(&run->context, inquiry);
        if (!inquiry->is_finished) {
            push_last(lane, inquiry);
            return true;
        }
    }
    return false;
}

static void look_ahead(void *context, struct wave *wave)
{
    struct mutant_run *run = context;
    struct lane *lane = &run->lanes[0];
    struct inquiry *inquiry = lane->first;
    for (size_t seen = 0; inquiry && seen < wave->capacity; seen++, inquiry = inquiry->next) {
        wave_offer(wave, inquiry->work->trial);
        if (!inquiry->next && seen + 1 < wave->capacity)
            take_inquiry(run, lane);
    }
}

/* Takes the inquiry out of the lane's list, if it is there. */
static void withdraw(struct lane *lane, const struct inquiry *inquiry)
{
    struct inquiry *rest = lane->first;
    lane->first = NULL;
    while (rest) {
        struct inquiry *kept = rest;
        rest = rest->next;
        if (kept != inquiry)
            push_last(lane, kept);
    }
}

/* The values whose kills went with their worker are tried once more, in the next one. */
static void rerun_uncontrolled(struct mutant_run *run, struct lane *lane)
{
    for (struct inquiry *inquiry; (inquiry = batch_drop_uncontrolled(&lane->batch));) {
        if (inquiry->was_restarted && !run->campaign->results->stop) {
            inquiry_object(&run->context, inquiry, LOST_WORKER);
            continue;
        }
        withdraw(lane, inquiry);
        inquiry_reset(&run->context, inquiry);
        inquiry->was_restarted = true;
        inquiry_start(&run->context, inquiry);
        if (!inquiry->is_finished)
            push_first(lane, inquiry);
    }
}

static struct trial *make_control(struct mutant_run *run, struct lane *lane)
{
    struct trial *trial = trial_for(run->campaign, &lane->batch.control);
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
        take_inquiry(run, lane);

    for (;;) {
        struct inquiry *inquiry = lane->first;
        enum control_rule rule = batch_next(&lane->batch, inquiry);
        if (rule == CONTROL_MUST_RUN)
            return make_control(run, lane);
        if (rule != BATCH_HAS_ENDED)
            return inquiry ? inquiry->work->trial : NULL;
        batch_end(&lane->batch, &run->context);
    }
}

static void control_done(struct mutant_run *run, struct lane *lane)
{
    struct campaign *campaign = run->campaign;
    batch_add_control(&lane->batch, campaign, &lane->control->answer);

    /* Changed code may have wrecked what the before-all hooks set up. */
    if (campaign->results->of_source && lane->control->answer.status != APS_SURVIVED)
        client_stop(&campaign->runner.clients[lane - run->lanes]);
    trial_free(lane->control);
    lane->control = NULL;
}

static void mutant_done(struct mutant_run *run, struct lane *lane)
{
    struct inquiry *inquiry = lane->first;
    if (!batch_add_mutant(&lane->batch, run->campaign, inquiry))
        return;
    inquiry_record(&run->context, inquiry);
    if (!inquiry->is_finished && inquiry->work->trial->state != TO_BUILD)
        return;

    /* A probe that has to be built waits behind those that have been, for the next wave. */
    lane->first = inquiry->next;
    if (!inquiry->is_finished)
        push_last(lane, inquiry);
    if (inquiry->was_restarted && !(lane->first && lane->first->was_restarted))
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

static struct scope home_of(const struct mutant_run *run, const struct inquiry *inquiry)
{
    return run->context.source->home(run->context.source->context, inquiry->result);
}

static bool starts_group(const struct mutant_run *run, size_t index)
{
    if (index == 0 || !run->context.source->home)
        return index % GROUP_WITHOUT_HOME == 0;
    struct scope home = home_of(run, &run->inquiries[index]),
                 last = home_of(run, &run->inquiries[index - 1]);
    return compare_scopes(&home, &last) != 0;
}

/* qsort() has no room for a context. */
static const struct mutant_run *being_sorted;

static int by_home(const void *left, const void *right)
{
    const struct inquiry *a = left, *b = right;
    struct scope a_home = home_of(being_sorted, a), b_home = home_of(being_sorted, b);
    int order = compare_scopes(&a_home, &b_home);
    return order ? order : aps_compare_sizes(a->result->mutation->id, b->result->mutation->id);
}

static void make_inquiries(struct mutant_run *run, struct aps_arena *arena)
{
    struct campaign *campaign = run->campaign;
    const struct results *results = campaign->results;
    size_t *counts = memset(campaign->progress.counts, 0, sizeof campaign->progress.counts);
    run->inquiries = APS_NEW(arena, struct inquiry, results->count);
    for (size_t i = 0; i < results->count; i++) {
        if (result_is_undecided(&results->items[i]))
            inquiry_init(&run->context, &run->inquiries[run->inquiry_count++], &results->items[i]);
        else
            counts[results->items[i].status]++;
    }
    if (run->context.source->home) {
        being_sorted = run;
        aps_sort(run->inquiries, run->inquiry_count, sizeof *run->inquiries, by_home);
        being_sorted = NULL;
    }
    for (size_t i = 0; run->context.source->home && i < run->inquiry_count; i++) {
        struct scope home = home_of(run, &run->inquiries[i]);
        if (baseline_rules_out(campaign, &home))
            inquiry_give_up(&run->context, &run->inquiries[i], FAILED_BASELINE);
    }
}

static void make_groups(struct mutant_run *run, struct aps_arena *arena)
{
    run->groups.items = NULL;
    run->groups.count = run->groups_taken = 0;
    for (size_t i = 0; i < run->lane_count; i++)
        run->lanes[i].group = NULL;
    for (size_t i = 0; i < run->inquiry_count; i++) {
        if (starts_group(run, i))
            *APS_APPEND(arena, run->groups) =
                (struct group){&run->inquiries[i], &run->inquiries[i]};
        run->groups.items[run->groups.count - 1].end++;
    }
}

/* Gives up what is unfinished. A worker with no kill that waits has nothing more to do. */
static void stop_lanes(struct mutant_run *run, struct objection stopped)
{
    for (size_t i = 0; i < run->inquiry_count; i++)
        inquiry_give_up(&run->context, &run->inquiries[i], stopped);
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

static bool has_unfinished(const struct mutant_run *run)
{
    for (size_t i = 0; i < run->inquiry_count; i++)
        if (!run->inquiries[i].is_finished)
            return true;
    return false;
}

/* Kills that stood on an assertion's good record are run again once it proves flaky. */
static bool take_kills_back(struct mutant_run *run)
{
    uint64_t doubted = run->campaign->track_record.flaky_marks & ~run->marks_doubted;
    run->marks_doubted |= doubted;
    bool any = false;
    for (struct inquiry *inquiry = run->inquiries; inquiry < run->inquiries + run->inquiry_count;
         inquiry++) {
        if ((inquiry->trusted & doubted) && inquiry->result->status != APS_ERROR) {
            inquiry_reset(&run->context, inquiry);
            any = true;
        }
    }
    run->campaign->took_kills_back |= any;
    return any;
}

void campaign_judge(struct campaign *campaign, const struct mutant_source *source)
{
    struct aps_arena arena = {0};
    struct results *results = campaign->results;
    struct mutant_run run = {.campaign = campaign,
                             .lane_count = tests_at_once(campaign->settings->workers)};
    run.lanes = APS_NEW(&arena, struct lane, run.lane_count);
    inquiry_context_init(&run.context, campaign, source);
    progress_count_from(&campaign->progress, results->count, aps_now());
    make_inquiries(&run, &arena);

    struct schedule schedule = campaign_schedule(campaign);
    schedule.next = next_trial;
    schedule.done = trial_done;
    schedule.look_ahead = look_ahead;
    schedule.context = &run;
    do {
        make_groups(&run, &arena);
        if (!results->stop && has_unfinished(&run))
            results->stop = schedule_run(&schedule);
        if (results->stop)
            run_last_controls(&run, schedule);
    } while (take_kills_back(&run));
    progress_clear(&campaign->progress);
    aps_arena_release(&arena);
}
