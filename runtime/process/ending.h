/* How a forked copy of the test program ends: by exit(), or by a signal. */
#ifndef APS_RUNTIME_PROCESS_ENDING_H
#define APS_RUNTIME_PROCESS_ENDING_H

#include "runtime/execute/log.h"

/*
 * From now on exit(), here or in a fork, runs only the exit handlers that are registered after
 * this call. Earlier ones and the destructors of globals belong to the process that made them, and
 * run once, there. Coverage data is still written, without the parent's counts, and leaks are
 * still looked for.
 */
void aps_part_from_parent(void);

/* Watches each deadly signal that has no handler, to tell whether it came from outside. */
void aps_watch_signals(void);

/*
 * On this signal, if the flag is set, the step or hook that is running is left, and only after
 * hooks and cleanups follow. The signal means nothing by itself, so a stray one does no harm.
 */
#define APS_INTERRUPT_SIGNAL SIGURG
void aps_heed_interrupt(const atomic_bool *flag);

/* The calling process reports both kinds of end to this log. */
void aps_report_end_to(struct aps_log *log);

/*
 * Taking a process apart costs more than running a short execution. After this call, one that has
 * no children and is about to _exit(0) closes its descriptors, sets the flag, and wakes its parent
 * with SIGCHLD. It does not where a tool may still change that status.
 */
void aps_announce_exit_in(atomic_bool *flag);

/* Without a process of its own, an execution that calls exit() must fail the whole program. */
void aps_forbid_exit_in_executions(void);

#endif
