/*
 * The one loop over executions. It keeps each slot busy, and hands on the outcomes in the order of
 * a serial run. An ordinary run is one agenda, and so is each job of a worker.
 */
#ifndef APS_RUNTIME_PROGRAM_LOOP_H
#define APS_RUNTIME_PROGRAM_LOOP_H

#include "runtime/format/format.h"
#include "runtime/process/slot.h"
#include "runtime/program/program.h"

struct aps_loop_settings {
    const struct aps_program *program;
    size_t slots;
    int first_worker;
    enum aps_output_route route;
    FILE *hooks_out;           /* as in a slot */
    int job_pipe, answer_pipe; /* a worker's, or -1 */

    /* Hears how each slot's global hooks went, if it has any. */
    void (*hooks_done)(void *context, enum aps_global_hooks, const struct aps_outcome *);
    void *context;
};

struct aps_loop {
    struct aps_loop_settings settings;
    struct aps_arena arena;
    struct aps_slot *slots;
    struct pollfd *watched;
    APS_LIST(struct aps_world_type) worlds; /* all that have been seen */
    bool is_deserted;                       /* the mutator has closed the answer pipe */

    /* What the before-all hooks left. */
    bool set_up_failed;
    const char *skip_reason; /* of the last slot whose hooks skipped */
    int64_t set_up_time;
};

struct aps_agenda {
    struct aps_executions executions;
    struct aps_task task; /* all of each task but its execution */
    int64_t limit;
    bool limit_is_shared; /* by all the executions together, and not for each */
    size_t retries;
    bool fail_fast; /* after a failure nothing more is started */

    /* Before an execution's output can appear. May be NULL, and may come more than once. */
    void (*is_next)(void *context, const struct aps_execution *);
    /* For each attempt. After false, nothing more is started or handed on. */
    bool (*done)(void *context, const struct aps_execution *, const struct aps_outcome *,
                 struct aps_spool_range output);
    void *context;
};

/* Returns NULL, or why the tests cannot be run. Close it either way. */
const char *aps_loop_open(struct aps_loop *loop, struct aps_loop_settings settings);

/* Runs the before-all hooks of each slot that has not run them. False if some have failed. */
bool aps_loop_set_up(struct aps_loop *loop);

/* A stop signal ends it early, and so does a failure to set up a slot again. */
void aps_loop_run(struct aps_loop *loop, const struct aps_agenda *agenda);

/* Runs the after-all hooks. False if some failed. */
bool aps_loop_close(struct aps_loop *loop);

#endif
