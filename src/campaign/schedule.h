/*
 * Moves trials through building and running. Each worker number has one trial at a time. While
 * a trial that `runs_alone` is waiting or running, no other is started.
 *
 * A compiler that runs beside a test can slow that test until it fails. So unless several workers
 * were asked for, the two take turns: a wave of programs is built on every core, and then run.
 */
#ifndef APS_CAMPAIGN_SCHEDULE_H
#define APS_CAMPAIGN_SCHEDULE_H

#include "campaign/progress.h"
#include "engine/runner.h"

/* Trials that wait to be built. */
struct wave {
    struct trial **items;
    size_t count, capacity;
};

/* Takes the trial if it needs building. The wave must have room. */
void wave_offer(struct wave *wave, struct trial *trial);

/* Called around each run of each trial. Either may be NULL. */
struct trial_hooks {
    void (*before_send)(void *context, const struct trial *, size_t worker);
    void (*after_answer)(void *context, struct trial *, size_t worker);
    void *context;
};

/*
 * A test that failed beside another worker may have lost a file or a port to it. Such a trial is
 * made ready to run again, alone. The schedule does this itself for all but mutants.
 */
bool rerun_if_crowded(struct trial *trial);

/* The trials belong to the caller, who must free those that a stop leaves unfinished. */
struct schedule {
    struct runner *runner;
    size_t workers; /* as in struct settings */
    int64_t deadline;
    struct progress *progress;
    struct trial_hooks hooks;

    /* The worker's next trial, prepared, or NULL if it has no more. */
    struct trial *(*next)(void *context, size_t worker);
    void (*done)(void *context, size_t worker, struct trial *trial);
    /* Offers worker 0's trials in order, from the one that it has now. May be NULL. */
    void (*look_ahead)(void *context, struct wave *wave);
    void *context;
};

/*
 * Returns APS_NO_REASON when there are no more trials, or else why it stopped: APS_TIMEOUT or
 * APS_INTERRUPTED. Compilers and workers that were busy have then been ended.
 */
enum aps_reason schedule_run(const struct schedule *schedule);

/* The same reasons, for now. */
enum aps_reason reason_to_stop(int64_t deadline);

/* How many of each run at once, for a value of `workers`. */
size_t compilers_at_once(size_t workers);
size_t tests_at_once(size_t workers);

#endif
