#include "campaign/schedule.h"

#include "engine/compiler.h"
#include "engine/files.h"
#include "os/events.h"
#include "os/platform.h"

/* Cores stand idle at the end of each wave, so waves grow; but what is built ahead takes room. */
enum { MOST_BUILDS_PER_CORE = 32, MOST_WAVE_BYTES = 32 << 20 };

/* A trial that runs alone can still be disturbed by a signal, and may be so each time. */
enum { MOST_RERUNS = 2 };

struct loop {
    const struct schedule *schedule;
    struct trial **trials; /* one for each worker number, or NULL */
    size_t workers, compilers;
    struct wave wave;
    size_t builds_per_core; /* in the next wave */
};

enum aps_reason reason_to_stop(int64_t deadline)
{
    if (aps_stop_signal())
        return APS_INTERRUPTED;
    return aps_now() >= deadline ? APS_TIMEOUT : APS_NO_REASON;
}

size_t compilers_at_once(size_t workers)
{
    return workers ? workers : aps_core_count();
}

size_t tests_at_once(size_t workers)
{
    return workers ? workers : 1;
}

void wave_offer(struct wave *wave, struct trial *trial)
{
    if (trial->state == TO_BUILD)
        wave->items[wave->count++] = trial;
}

static void wait_for_news(const struct loop *loop)
{
    const struct schedule *schedule = loop->schedule;
    schedule->progress->running = 0;
    for (size_t i = 0; i < loop->workers; i++)
        schedule->progress->running += loop->trials[i] && loop->trials[i]->kind == TRIAL_MUTANT;
    int64_t next_report = progress_show(schedule->progress, aps_now());
    pool_wait(&schedule->runner->pool, aps_earlier(schedule->deadline, next_report));
}

static void gather_wave(struct loop *loop, const struct trial *first)
{
    uint64_t affordable =
        MOST_WAVE_BYTES / trial_files_size(&first->subject->files) / loop->compilers;
    size_t per_core =
        affordable < loop->builds_per_core ? (size_t)affordable : loop->builds_per_core;
    loop->wave.count = 0;
    loop->wave.capacity = loop->compilers * (per_core ? per_core : 1);
    loop->schedule->look_ahead(loop->schedule->context, &loop->wave);
    if (loop->builds_per_core < MOST_BUILDS_PER_CORE)
        loop->builds_per_core *= 2;
}

/* Returns how many compilers are running. */
static size_t tend_wave(const struct loop *loop)
{
    struct runner *runner = loop->schedule->runner;
    size_t building = 0;
    for (size_t i = 0; i < loop->wave.count; i++) {
        struct trial *trial = loop->wave.items[i];
        if (trial->state == BUILDING)
            compiler_poll(runner, trial);
        building += trial->state == BUILDING;
    }
    for (size_t i = 0; i < loop->wave.count && building < loop->compilers; i++) {
        struct trial *trial = loop->wave.items[i];
        if (trial->state != TO_BUILD)
            continue;
        compiler_start(runner, trial);
        building += trial->state == BUILDING;
    }
    return building;
}

static void build_wave(struct loop *loop, const struct trial *first)
{
    struct runner *runner = loop->schedule->runner;
    gather_wave(loop, first);
    while (!reason_to_stop(loop->schedule->deadline) && tend_wave(loop) > 0)
        wait_for_news(loop);

    for (size_t i = 0; i < loop->wave.count; i++)
        if (loop->wave.items[i]->state == BUILDING)
            child_stop(loop->wave.items[i]->compiler);
    for (size_t i = 0; i < loop->wave.count; i++)
        if (loop->wave.items[i]->state == BUILDING)
            compiler_stop(runner, loop->wave.items[i]);
}

bool rerun_if_crowded(struct trial *trial)
{
    bool failed = trial->answer.status == APS_KILLED || trial->answer.reason == APS_TIMEOUT;
    if (!failed || !trial->answered || !trial->was_crowded ||
        trial->crowded_failures == MOST_RERUNS)
        return false;
    trial->crowded_failures++;
    trial_rewind(trial);
    trial->runs_alone = true;
    return true;
}

/* Tells whether the trial has moved on. */
static bool poll_trial(struct loop *loop, size_t worker)
{
    const struct schedule *schedule = loop->schedule;
    struct trial *trial = loop->trials[worker];
    if (!trial)
        return false;
    enum trial_state before = trial->state;
    if (before == BUILDING)
        compiler_poll(schedule->runner, trial);
    else if (before == RUNNING)
        runner_poll(schedule->runner, trial, worker);
    if (trial->state != DONE)
        return trial->state != before;

    if (schedule->hooks.after_answer)
        schedule->hooks.after_answer(schedule->hooks.context, trial, worker);
    if (trial->kind != TRIAL_MUTANT && rerun_if_crowded(trial))
        return true;
    loop->trials[worker] = NULL;
    schedule->done(schedule->context, worker, trial);
    return true;
}

static bool may_run(const struct loop *loop, const struct trial *trial)
{
    for (size_t i = 0; i < loop->workers; i++) {
        const struct trial *other = loop->trials[i];
        if (!other || other == trial)
            continue;
        if (other->state == RUNNING && (other->runs_alone || trial->runs_alone))
            return false;
        if (other->state == TO_RUN && other->runs_alone && !trial->runs_alone)
            return false;
    }
    return true;
}

static void run_trial(const struct schedule *schedule, struct trial *trial, size_t worker)
{
    struct runner *runner = schedule->runner;
    runner_make_way(runner, trial, worker);
    if (schedule->hooks.before_send)
        schedule->hooks.before_send(schedule->hooks.context, trial, worker);
    runner_start(runner, trial, worker);
}

/* Tells whether there was anything to start. */
static bool start_trial(struct loop *loop, size_t worker)
{
    const struct schedule *schedule = loop->schedule;
    if (!loop->trials[worker])
        loop->trials[worker] = schedule->next(schedule->context, worker);
    struct trial *trial = loop->trials[worker];
    if (!trial || trial->state == BUILDING || trial->state == RUNNING)
        return false;
    if (trial->state == TO_RUN && !may_run(loop, trial))
        return false;
    if (trial->state == TO_RUN)
        run_trial(schedule, trial, worker);
    else if (trial->state == TO_BUILD && loop->compilers > loop->workers && schedule->look_ahead)
        build_wave(loop, trial);
    else if (trial->state == TO_BUILD)
        compiler_start(schedule->runner, trial);
    return true;
}

/* Everything is told to stop before anything is waited for. */
static void abandon(const struct loop *loop)
{
    struct runner *runner = loop->schedule->runner;
    for (size_t i = 0; i < loop->workers; i++) {
        const struct trial *trial = loop->trials[i];
        if (trial && trial->state == BUILDING)
            child_stop(trial->compiler);
        if (trial && trial->state == RUNNING)
            child_stop(runner->clients[i].worker);
    }
    for (size_t i = 0; i < loop->workers; i++) {
        struct trial *trial = loop->trials[i];
        if (trial && trial->state == BUILDING)
            compiler_stop(runner, trial);
        if (trial && trial->state == RUNNING)
            client_stop(&runner->clients[i]);
    }
}

static enum aps_reason run_loop(struct loop *loop)
{
    for (;;) {
        bool moved = false, busy = false;
        for (size_t i = 0; i < loop->workers; i++)
            moved = poll_trial(loop, i) || moved;
        enum aps_reason stop = reason_to_stop(loop->schedule->deadline);
        if (stop)
            return stop;
        for (size_t i = 0; i < loop->workers; i++) {
            moved = start_trial(loop, i) || moved;
            busy = busy || loop->trials[i];
        }
        if (!busy)
            return APS_NO_REASON;
        if (!moved)
            wait_for_news(loop);
    }
}

enum aps_reason schedule_run(const struct schedule *schedule)
{
    struct aps_arena arena = {0};
    struct loop loop = {
        .schedule = schedule,
        .workers = tests_at_once(schedule->workers),
        .compilers = compilers_at_once(schedule->workers),
        .builds_per_core = 4,
    };
    loop.trials = APS_NEW(&arena, struct trial *, loop.workers);
    loop.wave.items = APS_NEW(&arena, struct trial *, (loop.compilers * MOST_BUILDS_PER_CORE));

    enum aps_reason stop = run_loop(&loop);
    abandon(&loop);
    schedule->progress->running = 0;
    aps_arena_release(&arena);
    return stop;
}
