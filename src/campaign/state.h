/* What the campaign's own files share. */
#ifndef APS_CAMPAIGN_STATE_H
#define APS_CAMPAIGN_STATE_H

#include "campaign/plan.h"
#include "campaign/schedule.h"
#include "campaign/scope.h"

struct baseline {
    bool wanted;
    bool passed, failed; /* neither, if the run was cut short before it */
    struct trial *trial; /* until it has been answered */
    int64_t duration;
    int64_t *elapsed;        /* before each execution, and after the last; NULL if not known */
    size_t *first_execution; /* of each scenario, as an index into those */
};

struct campaign {
    struct aps_arena *arena;
    const struct settings *settings;
    struct results *results;
    struct plan plan;
    struct runner runner;
    struct reuse reuse;
    struct progress progress;
    int64_t deadline;

    struct trial *inventory; /* the suite program's answer about its features, or NULL */

    /* One for each subject. An observed `feature` is NULL unless its baseline was answered. */
    struct baseline *baselines;
    struct observed_feature *observed;

    /* From all the baselines. */
    struct aps_strings libraries;
    size_t executions_run, executions_skipped;
    int64_t before_all_time;

    bool control_has_failed;
};

/* inventory.c: asks the suite program for its features. False if it gave no answer. */
bool take_inventory(struct campaign *campaign);

/* Finds each subject in the inventory. False, after a complaint, if one is missing or differs. */
bool match_inventory(struct campaign *campaign);

/* baseline.c: runs those that are wanted. `survey` also asks for the values in steps. */
void run_baselines(struct campaign *campaign, bool survey);

/* For tests that could not be built or started. `output` may be NULL. */
void fail_all_baselines(struct campaign *campaign, const char *message, const char *output);

/* Ends the workers, and fails the run if one of them ends badly. Tells whether all went well. */
bool dismiss_workers(struct campaign *campaign, int64_t patience);

int64_t unmutated_time(const struct campaign *campaign, const struct scope *scope);

/* mutants.c: settles every result. */
void run_mutants(struct campaign *campaign);

/* state.c: a schedule that lacks only its functions. */
struct schedule campaign_schedule(struct campaign *campaign);

const char *stop_in_words(const struct campaign *campaign);

/* A copy that lasts as long as the results. Takes NULL too. */
const char *campaign_keep(const struct campaign *campaign, const char *text);

#endif
