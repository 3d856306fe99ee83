/* Runs the parts of an execution, or the global hooks, in this process. */
#ifndef APS_RUNTIME_EXECUTE_EXECUTE_H
#define APS_RUNTIME_EXECUTE_EXECUTE_H

#include "runtime/execute/run.h"

/*
 * Each takes a run whose `host`, `log` and `scratch_dir` are set, and whose other members are zero.
 * Only an execution has a `task`, whose feature it changes in place.
 */
void aps_execute(struct aps_executor *run);

/* Both take the same run, so what the first defers is cleaned up after the second. */
void aps_run_before_all(struct aps_executor *run);
void aps_run_after_all(struct aps_executor *run);

#endif
