/*
 * The host runs handlers in processes of their own, so that a crash or a hang costs one execution.
 *
 *     test program      keeps the deadlines, and prints; it runs none of the user's code
 *       slot's process  one for each worker; runs the before-all and after-all hooks
 *         forker        forks the executions, gathers their output, and kills what they leave
 *           execution   runs the hooks and the steps, and writes events to a log
 *
 * Without global hooks, the slot's process is the forker. The log is shared memory, so it outlives
 * a crash. The test program folds its events and the exit status into an outcome.
 */
#ifndef APS_RUNTIME_EXECUTE_TASK_H
#define APS_RUNTIME_EXECUTE_TASK_H

#include "protocol/change.h"
#include "runtime/match/registry.h"

struct aps_executions {
    struct aps_execution *items;
    size_t count;
};

/* An IR that is not built in. A forker that is older than the feature must load it too. */
struct aps_ir_file {
    const char *path; /* NULL: the feature is built in */
    size_t serial;    /* tells it from an earlier file of the same name */
};

struct aps_task {
    struct aps_execution execution;
    const struct aps_definition *c_scenario; /* runs in place of steps, if there is one */
    struct aps_ir_file ir_file;
    struct aps_changes changes;
    bool wants_trace;
};

/* What stays the same for all that one slot runs. */
struct aps_host {
    const struct aps_registry *registry;
    const struct aps_device *device; /* on which the handlers run, or NULL */
    const char *scratch_root;
    int worker;

    /*
     * The rows of the built-in features. A forker releases them, or every fork would be slower in a
     * larger suite. So an execution has no row but its own, which comes with its task.
     */
    struct aps_arena *rows;
};

#endif
