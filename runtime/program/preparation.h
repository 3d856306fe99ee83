/* Gets the test program's own process ready to run executions. */
#ifndef APS_RUNTIME_PROGRAM_PREPARATION_H
#define APS_RUNTIME_PROGRAM_PREPARATION_H

#include "runtime/execute/task.h"

/* Sets the host's scratch root. Returns NULL, or why the tests cannot be run. */
const char *aps_prepare_process(struct aps_arena *arena, bool no_fork, struct aps_host *host);

/* The words for errno, after some part of that has failed. */
const char *aps_cannot_set_up(struct aps_arena *arena);

/*
 * Moves stdout to a private descriptor, and returns that, or -1. From then on, all that is printed
 * goes to stderr, and cannot spoil a report or a worker's answers. Later calls change nothing.
 */
int aps_claim_stdout(void);
bool aps_has_claimed_stdout(void);

/* In a fork: closes that descriptor. */
void aps_leave_stdout_behind(void);

/* What must be done before any constructor of the user's has run. */
void aps_prepare_early(int argc, char **argv);

#endif
