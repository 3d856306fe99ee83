/*
 * The far side of a slot: the processes that run the global hooks and fork the executions. They and
 * the test program exchange single bytes over a socket, and all else through shared memory.
 */
#ifndef APS_RUNTIME_PROCESS_FORKER_H
#define APS_RUNTIME_PROCESS_FORKER_H

#include <sys/types.h>

#include "runtime/execute/log.h"
#include "runtime/execute/task.h"
#include "runtime/process/streams.h"

/* The socket's end means that the test program has died. */
enum aps_message {
    APS_PLEASE_RUN = 'r', /* the task in the exchange */
    APS_PLEASE_CANCEL = 'c',
    APS_PLEASE_FINISH = 'f', /* run the after-all hooks, and exit */
    APS_IS_DONE = 'd',       /* with the before-all hooks, or with a task */
};

struct aps_exchange {
    char output[APS_OUTPUT_LIMIT + 1];
    char hooks_scratch_dir[PATH_MAX], scratch_dir[PATH_MAX];
    bool hooks_started_threads, forker_was_dismissed;

    struct aps_task task; /* its texts are in the log */
    _Atomic pid_t execution;
    atomic_bool is_exiting; /* see aps_announce_exit_in() */
    int wait_status;
    int start_error; /* an errno, or 0 */
    bool was_cancelled;
    atomic_bool is_interrupted;
};

struct aps_forker {
    struct aps_host host;
    struct aps_exchange *exchange;
    struct aps_log *log;
    enum aps_output_route route;
    bool answers_early; /* without waiting for the system to take an execution's process apart */
    int socket, spool;
};

/* In a fresh fork of the test program. */
_Noreturn void aps_become_slot(struct aps_forker *forker, pid_t test_program);

/* sharing.c: puts the task in the exchange. False if its texts do not fit the log. */
bool aps_share_task(const struct aps_forker *forker, struct aps_task task);

/* Removes the folder if it is one of ours, and empties the path. */
void aps_remove_scratch_dir(const struct aps_host *host, char *path);

#endif
