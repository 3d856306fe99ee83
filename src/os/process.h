/* The end of a child process that leads a process group. */
#ifndef APS_OS_PROCESS_H
#define APS_OS_PROCESS_H

#include <sys/types.h>

#include "base/text.h"

/* Looks without reaping, so that the group's number cannot pass to another process yet. */
bool aps_process_has_ended(pid_t pid);

bool aps_has_children(void);

/* Kills the child's whole group, waits until it is gone, and returns the child's wait status. */
int aps_process_finish(pid_t pid);

/* "exited with status 2", or "was ended by signal 11 (SIGSEGV)". */
const char *aps_describe_status(struct aps_arena *arena, int status);

#endif
