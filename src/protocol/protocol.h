/*
 * The worker protocol, for both of its ends: a job and its answer are one JSON object on a line
 * each. docs/workers.md describes it.
 */
#ifndef APS_PROTOCOL_PROTOCOL_H
#define APS_PROTOCOL_PROTOCOL_H

#include "os/clock.h"
#include "protocol/change.h"
#include "protocol/reason.h"
#include "protocol/trace.h"

#define APS_SHARED_STATE_HINT \
    "look for state shared between scenarios or runs, and try --whole-feature --workers 1"

/* For one execution. */
#define APS_DEFAULT_TIMEOUT (60 * APS_SECOND)

/* Where the mutator wants scratch folders, so that it can remove those of a killed worker. */
#define APS_SCRATCH_VARIABLE "APS_SCRATCH_ROOT"

/* The number that aps_worker() gives in a worker; 0 without it. */
#define APS_WORKER_VARIABLE "APS_WORKER"

/* A string that is NULL is left out. */
struct aps_job {
    const char *id;
    const char *feature_json; /* NULL: the IR that is built into the worker */
    const char *generated_dir, *work_dir;
    int64_t timeout; /* for the whole job; 0: the program's own limit for each execution */

    /* Our additions. */
    const char *only; /* a path */
    const char *tags;
    struct aps_changes changes;
    bool until_failure; /* stop at the first failure that is no refusal of the value */
    bool is_baseline;   /* answer with each execution's duration */
    bool wants_survey;  /* in a baseline */
    bool wants_traces;  /* in a baseline */

    bool wants_features; /* run nothing, and answer with the features that are built in */
    size_t feature;      /* which of those to run, as an index into that answer */
};

/* What only the handlers can tell about a feature's steps. */
struct aps_survey {
    /* In the feature's order: literal arguments, and first cells of tables used with a header. */
    APS_LIST(struct aps_site) sites;
    APS_LIST(struct aps_site) background_sites; /* the same for the feature's, then each rule's */
};

struct aps_built_in_feature {
    const char *source;      /* "" if its IR names none */
    const char *fingerprint; /* from aps_feature_fingerprint() */
};

/* The failure that decided a job that is not a mutant's. */
struct aps_first_failure {
    const char *message; /* NULL if there is none */
    const char *step;    /* with its keyword; "" if the failure came outside the steps */
    int line;            /* in the feature; 0 if unknown */
    bool in_global_hook; /* a before-all hook failed, and so no execution ran */
};

struct aps_answer {
    const char *id;
    enum aps_status status; /* killed: the tests failed; survived: they passed */
    enum aps_reason reason;
    const char *output, *error;
    int64_t duration;
    APS_LIST(int64_t) durations; /* of every execution, in order; 0 if it was left out */
    struct aps_survey survey;
    APS_LIST(struct aps_site) skipped; /* in a baseline: the executions that skipped themselves */
    APS_LIST(struct aps_trace) traces; /* of those that ran, in order */
    struct aps_strings libraries;      /* in a baseline: the shared libraries of the program */
    APS_LIST(struct aps_built_in_feature) features;

    struct aps_first_failure failure;

    bool reached_mutant;  /* the changed value was read or matched before the run ended */
    bool then_failed;     /* the failure that decided it came in a Then step */
    bool started_program; /* or loaded a library as it ran, here or in a before-all hook */
    int64_t set_up_time;  /* of the before-all hooks, in a worker's first answer */
};

/* Equal for features that differ in nothing but their `source`. */
const char *aps_feature_fingerprint(struct aps_arena *arena, const struct aps_feature *feature);

void aps_job_write(FILE *out, const struct aps_job *job);
void aps_answer_write(FILE *out, const struct aps_answer *answer);

/* These return NULL, or what is wrong with the line. */
const char *aps_job_read(struct aps_arena *arena, struct aps_span line, struct aps_job *job);
const char *aps_answer_read(struct aps_arena *arena, struct aps_span line,
                            struct aps_answer *answer);

#endif
