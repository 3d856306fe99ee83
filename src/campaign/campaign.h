/*
 * A campaign is a whole run of a mutator. Its owner takes it through these phases:
 *
 *   1. campaign_open() reads the features.
 *   2. campaign_run_baselines() builds the tests, and runs each feature unmutated.
 *   3. The owner lists its mutants, as results that are undecided.
 *   4. campaign_judge() settles each of them, by the rules of src/verdict.
 *   5. campaign_close() ends the workers. The results are then ready for src/report.
 *
 * values.c is the owner that changes the values in features. The campaign itself knows a mutant
 * only through struct mutant_source.
 */
#ifndef APS_CAMPAIGN_CAMPAIGN_H
#define APS_CAMPAIGN_CAMPAIGN_H

#include "campaign/results.h"
#include "campaign/schedule.h"
#include "campaign/scope.h"
#include "campaign/settings.h"
#include "probe/observations.h"
#include "verdict/chance.h"

/* The lines that `path:LINE` names in one feature. None: all of it. */
struct picks {
    int *items;
    size_t count;
};

/* How an execution went in its baseline. */
enum unmutated { NOT_RUN, RAN_AND_PASSED, RAN_AND_FAILED };

struct baseline {
    bool is_unwanted;
    bool is_broken;       /* as a whole, so that nothing is known of its executions */
    bool has_failures;    /* of single executions, which jobs then leave out */
    struct trial *trial;  /* until it has been answered */
    size_t worker, tries; /* the last that was given it, and how many were */
    int64_t duration;

    size_t *first_execution; /* of each scenario, as an index into the next two */
    enum unmutated *endings;
    int64_t *elapsed; /* before each execution, and after the last; NULL if not known */
};

struct campaign {
    struct aps_arena *arena;
    const struct settings *settings;
    struct results *results;

    /* The owner may set these. */
    struct trial_hooks hooks;
    bool wants_survey, wants_traces; /* of the baselines, as in struct aps_job */

    /* The arrays have an item for each feature. */
    struct subjects features;
    struct picks *picks;
    struct baseline *baselines;
    struct observed_feature *observed; /* `feature` is NULL unless its baseline was answered */

    struct runner runner;
    struct reuse reuse;
    struct progress progress;
    struct track_record track_record;
    int64_t deadline;
    struct trial *inventory; /* the suite program's answer about its features, or NULL */
    bool took_kills_back;    /* after their answers had gone to `reuse` */

    /* From all the baselines. */
    size_t executions_run, executions_skipped;
    int64_t before_all_time;
};

/* Returns APS_CARRY_ON, or an exit status after a complaint. Close it either way. */
int campaign_open(struct campaign *campaign, struct aps_arena *arena,
                  const struct settings *settings, struct results *results);

/* Tests that fail go into the results. False, after a complaint, if there is nothing to report. */
bool campaign_run_baselines(struct campaign *campaign);

/* Whether the tags and lines select the execution, and it passed unmutated. */
bool campaign_passed(const struct campaign *campaign, size_t subject, size_t scenario, size_t row);

/* Whether the tags leave the feature any execution. */
bool campaign_covers(const struct campaign *campaign, size_t subject);

/* Whether `path:LINE` selects the execution. */
bool campaign_picks(const struct campaign *campaign, size_t subject, size_t scenario, size_t row);

int64_t unmutated_time(const struct campaign *campaign, const struct scope *scope);

/* What --only selects of the IDs 1 to `count`, at index ID - 1. NULL after a complaint. */
bool *campaign_choose(const struct campaign *campaign, char letter, size_t count);

/* Cuts the results down to those of --shard, if it was given. */
void campaign_keep_shard(const struct campaign *campaign);

/* One run of some executions, with some changes. */
struct experiment {
    struct scope scope;
    struct aps_changes
        changes; /* the array is copied, and what it points to must outlast the run */
    bool until_failure;
    bool needs_fresh_worker; /* the change acts before or after the executions */
    int64_t time_limit;      /* in an exploration; 0: the usual one */
};

/* Where mutants come from. A result may take any number of experiments, one after the other. */
struct mutant_source {
    void *context;
    bool runs_once; /* each result takes one experiment, which then goes by the result's ID */

    /* Results with the same home go to one worker, and share controls. May be NULL. */
    struct scope (*home)(void *context, const struct result *);

    /* Returns the state for the other three. */
    void *(*start)(void *context, struct result *);
    /* False once the result is decided. */
    bool (*next)(void *state, struct experiment *);
    /* Takes an answer that has been judged and, if it is a kill, repeated. */
    void (*record)(void *state, const struct aps_answer *);
    /* Fills in the result, even if cut short, and frees the state. `scratch` can hold `output`. */
    void (*finish)(void *state, struct result *, struct aps_arena *scratch);
};

/* Settles each result that is undecided. It may be called again, after result_reset(). */
void campaign_judge(struct campaign *campaign, const struct mutant_source *source);

/* Experiments whose answers are wanted as they are: with no verdict, control, repeat or reuse. */
struct exploration {
    /* False if this worker has none for now. It ends when that holds for all of them. */
    bool (*next)(void *context, size_t worker, struct experiment *);
    void (*done)(void *context, size_t worker, const struct aps_answer *);
    void *context;
};

/* False if a signal or --timeout cut it short. */
bool campaign_explore(struct campaign *campaign, const struct exploration *exploration);

/* Adds the features to the results' sources, and counts each confined result as skipped. */
void campaign_close(struct campaign *campaign);

#endif
