/* Moves trials through building and running, as many at a time as the limits allow. */
#ifndef APS_CAMPAIGN_SCHEDULE_H
#define APS_CAMPAIGN_SCHEDULE_H

#include "campaign/progress.h"
#include "runner/runner.h"

struct schedule {
    struct runner *runner;
    size_t workers; /* 0: tests one at a time and in order, while every core compiles ahead */
    int64_t deadline;
    struct progress *progress;

    /* Fills in a zeroed trial, or returns false if none can start yet. */
    bool (*next)(void *context, struct trial *trial);
    /* The trial, and all in its arena, is gone afterwards. */
    void (*done)(void *context, const struct trial *trial);
    void *context;
};

/*
 * Returns APS_NO_REASON when there are no more trials, or else why it stopped: APS_TIMEOUT or
 * APS_INTERRUPTED. Trials that were under way are then dropped.
 */
enum aps_reason schedule_run(const struct schedule *schedule);

/* The same reasons, for now. */
enum aps_reason reason_to_stop(int64_t deadline);

/* How many compilers run at once, for a value of `workers`. */
size_t compilers_at_once(size_t workers);

#endif
