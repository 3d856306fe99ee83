/*
 * The process of one execution, as its forker sees it. It is forked while the execution before it
 * is still running, so that a run does not wait for the fork. It runs nothing until it is started.
 */
#ifndef APS_RUNTIME_PROCESS_CHILD_H
#define APS_RUNTIME_PROCESS_CHILD_H

#include "runtime/process/forker.h"

struct aps_child {
    pid_t pid;   /* or 0 */
    int gate[2]; /* it waits for this pipe to close */
    int pipes[2]
             [2]; /* its stdout and stderr, which share the first unless they must be told apart */
    struct aps_capture capture;
};

#define APS_NO_CHILD ((struct aps_child){.gate = {-1, -1}, .pipes = {{-1, -1}, {-1, -1}}})

/* `running` is the child before it, or NULL. A failure sets errno, and leaves nothing open. */
bool aps_fork_child(const struct aps_forker *forker, struct aps_child *child,
                    struct aps_child *running);

/* Lets it run the task that is in the exchange. */
void aps_start_child(const struct aps_forker *forker, struct aps_child *child);

/* Reads once from the pipe of a stream, 0 or 1, and says whether it held anything. */
bool aps_gather_output(const struct aps_forker *forker, struct aps_child *child, int stream);

/* Kills what is left of the execution, and puts its wait status and output in the exchange. */
void aps_finish_child(const struct aps_forker *forker, struct aps_child *child);

/* Closes its pipes, and kills it if it was never started. */
void aps_discard_child(struct aps_child *child);

#endif
