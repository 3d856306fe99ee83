/* A trial is one run of the tests: a job for a worker, and the answer to it. */
#ifndef APS_ENGINE_TRIAL_H
#define APS_ENGINE_TRIAL_H

#include "protocol/protocol.h"

/* Paths in the work directory, which last as long as the runner. NULL: there is no such file. */
struct trial_files {
    const char *ir, *test_source, *program;
};

/* A feature under mutation. */
struct subject {
    struct aps_feature feature;
    const char *text, *ir_text;
    size_t number; /* from 1 */

    /* The runner fills in the rest. */
    struct trial_files files; /* unmutated */
    bool links_fast;          /* unless its baseline did not link that way */
    int64_t build_time;
    size_t place_in_suite; /* among the features of the fork engine's program */
};

struct subjects {
    struct subject *items;
    size_t count;
};

enum trial_kind {
    TRIAL_INVENTORY, /* asks a suite program which features it holds */
    TRIAL_BASELINE,
    TRIAL_MUTANT,
    TRIAL_CONTROL,
};

enum trial_state { TO_PREPARE, TO_BUILD, BUILDING, TO_RUN, RUNNING, DONE };

struct trial {
    struct aps_arena arena;
    enum trial_kind kind;
    struct subject *subject; /* NULL in an inventory */
    struct aps_job job;      /* the engine adds what says where the IR is */
    bool runs_alone;         /* while no other trial does */
    bool needs_fresh_worker; /* one that starts for it, and ends after it */
    int64_t time_limit;      /* for the whole job */

    enum trial_state state;
    struct aps_answer answer; /* valid when DONE */
    bool answered;            /* by the worker, and not by us on its behalf */
    bool was_crowded;         /* by a signal, or by another worker with which it shares something */
    unsigned crowded_failures; /* for which it has run again */
    struct trial_files files;  /* its own; none if it runs on its subject's */
    struct child *compiler;
    int64_t started;
};

struct trial *trial_new(enum trial_kind kind, struct subject *subject);

/* Takes NULL too. */
void trial_free(struct trial *trial);

/* Ends the trial as an error. */
void trial_fail(struct trial *trial, enum aps_reason reason, const char *format, ...)
    APS_PRINTF(3, 4);

/* Makes a trial that has been answered ready to run once more. */
void trial_rewind(struct trial *trial);

#endif
