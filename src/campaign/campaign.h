/* A whole mutation run: baselines, then mutants, each execution's followed by its control. */
#ifndef APS_CAMPAIGN_CAMPAIGN_H
#define APS_CAMPAIGN_CAMPAIGN_H

#include "campaign/plan.h"
#include "campaign/schedule.h"

/* Returns APS_CARRY_ON when `results` is ready to report, or else an exit status. */
int campaign_run(struct aps_arena *arena, const struct settings *settings, struct results *results);

/* The rest is shared by the campaign's own files. */

struct baseline {
    bool wanted;
    bool passed, failed; /* neither, if the run was cut short before it */
    int64_t duration;
    int64_t *durations;      /* of each execution; NULL with someone else's worker */
    size_t *first_execution; /* of each scenario, as an index into those */
    bool surveyed;
    struct aps_survey survey;
};

struct campaign {
    struct aps_arena *arena;
    const struct settings *settings;
    struct results *results;
    struct plan plan;
    struct runner runner;
    struct progress progress;
    struct baseline *baselines; /* one for each subject */
    int64_t deadline;
    enum aps_reason stop; /* why the run was cut short */
};

void run_baselines(struct campaign *campaign, bool survey);

/* The unmutated time of what a mutation's trial runs. */
int64_t unmutated_time(const struct campaign *campaign, const struct mutation *mutation);

const char *stop_in_words(const struct campaign *campaign);

/* Settles every result. */
void run_mutants(struct campaign *campaign);

#endif
