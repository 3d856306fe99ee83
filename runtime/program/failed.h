/* What failed in earlier runs, for --failed. It is kept in `<program>.failed`. */
#ifndef APS_RUNTIME_PROGRAM_FAILED_H
#define APS_RUNTIME_PROGRAM_FAILED_H

#include "runtime/execute/task.h"

/* Keeps those that failed when they last ran. If none did, it keeps all. */
void aps_keep_failed(const char *argv0, struct aps_executions *executions);

/* What did not run stays as it was, so narrow runs and shards forget nothing. */
void aps_record_failed(const char *argv0, struct aps_executions passed,
                       struct aps_executions failed);

#endif
