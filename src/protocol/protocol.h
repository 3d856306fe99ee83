/*
 * The worker protocol, for both of its ends: a job and its answer are one JSON object on a line
 * each. docs/workers.md describes it.
 */
#ifndef APS_PROTOCOL_PROTOCOL_H
#define APS_PROTOCOL_PROTOCOL_H

#include "os/clock.h"
#include "protocol/change.h"
#include "protocol/failure.h"
#include "protocol/status.h"
#include "protocol/trace.h"

/* For one execution. */
#define APS_DEFAULT_TIMEOUT (60 * APS_SECOND)

/* Where the mutator wants scratch folders, so that it can remove those of a killed worker. */
#define APS_SCRATCH_VARIABLE "APS_SCRATCH_ROOT"

/* The number that aps_worker() gives in a worker; 0 without it. */
#define APS_WORKER_VARIABLE "APS_WORKER"

struct aps_sites {
    struct aps_site *items;
    size_t count;
};

/* A string that is NULL is left out. */
struct aps_job {
    const char *id;
    const char *feature_json; /* NULL: the IR that is built into the worker */
    const char *generated_dir, *work_dir;
    int64_t timeout; /* for the whole job; 0: the program's own limit for each execution */

    /* Our additions. */
    const char *only; /* a path */
    const char *tags;
    struct aps_sites left_out; /* executions, in order */
    bool is_for_hooks;         /* leave out all, and run only the global hooks */
    struct aps_changes changes;
    bool until_failure; /* stop at the first failure that is no refusal of the value */
    bool wants_operands;
    bool is_baseline;  /* answer with each execution's duration */
    bool wants_survey; /* in a baseline */
    bool wants_traces; /* in a baseline */

    bool wants_features; /* run nothing, and answer with the features that are built in */
    size_t feature;      /* which of those to run, as an index into that answer */
};

/* What only the handlers can tell about a feature's steps. */
struct aps_survey {
    /* In the feature's order: literal arguments, and first cells of tables used with a header. */
    struct aps_sites sites;
    struct aps_sites background_sites; /* the same for the feature's, then each rule's */
};

struct aps_built_in_feature {
    const char *source;      /* "" if its IR names none */
    const char *fingerprint; /* from aps_feature_fingerprint() */
};

/* An execution that failed, or the before-all hooks. A text that is not known is "". */
struct aps_failed_run {
    enum aps_test_status status;
    size_t scenario, row;
    const char *message;
    struct aps_cause cause; /* with operands only if the job wants them */
    size_t handler;         /* the ID of the handler or hook that was running, or 0 */
    bool in_then;

    /* In a baseline. */
    const char *step; /* with its keyword */
    int step_line;    /* in the feature; else that of the scenario */

    /* With a change. */
    bool reached;        /* the changed value had been read or matched */
    bool follows_change; /* it does not hold that value, but an earlier execution reached it */
};

/* How often each handler or hook has passed, by its ID. At 0 is the number of whole executions. */
struct aps_passes {
    size_t *items;
    size_t count;
};

void aps_count_passes(struct aps_arena *arena, struct aps_passes *passes, size_t handler,
                      size_t count);

/*
 * What happened. A worker's `status` and `reason` only sum up its tests: "killed" if they failed,
 * and "survived" if they passed. judge_run() turns them into what they mean for a mutant.
 */
struct aps_answer {
    const char *id;
    enum aps_status status;
    enum aps_reason reason;
    const char *output, *error;
    int64_t duration;

    /* In order. A baseline lists all, and other jobs the first of each status. */
    APS_LIST(struct aps_failed_run) failures;
    bool set_up_failed;       /* a before-all hook did, and so no execution ran */
    bool ran_all;             /* a baseline that failed still ran each of its executions */
    struct aps_passes passes; /* only if nothing was changed */

    bool reached_mutant; /* the changed value was read or matched */
    bool read_mutant;
    bool then_failed;    /* judge_run() sets this, from the failure that decides */
    int64_t set_up_time; /* of the before-all hooks, in a worker's first answer */

    /* From a baseline. */
    APS_LIST(int64_t) durations; /* of every execution, in order; 0 if it was left out */
    struct aps_survey survey;
    struct aps_sites skipped;          /* the executions that skipped themselves */
    APS_LIST(struct aps_trace) traces; /* of those that ran, in order */

    APS_LIST(struct aps_built_in_feature) features;
};

/* Equal for features that differ only in their `source`, in programs of the same protocol. */
const char *aps_feature_fingerprint(struct aps_arena *arena, const struct aps_feature *feature);

void aps_job_write(FILE *out, const struct aps_job *job);
void aps_answer_write(FILE *out, const struct aps_answer *answer);

/* These return NULL, or what is wrong with the line. */
const char *aps_job_read(struct aps_arena *arena, struct aps_span line, struct aps_job *job);
const char *aps_answer_read(struct aps_arena *arena, struct aps_span line,
                            struct aps_answer *answer);

#endif
