/* One job of the worker protocol: runs its executions, and says what happened. */
#ifndef APS_RUNTIME_PROGRAM_JOB_H
#define APS_RUNTIME_PROGRAM_JOB_H

#include "protocol/protocol.h"
#include "runtime/program/loop.h"

/* The loop must be set up. */
struct aps_answer aps_do_job(struct aps_arena *arena, struct aps_loop *loop,
                             const struct aps_job *job);

/* All that the outcome alone tells. */
struct aps_failed_run aps_describe_failure(struct aps_arena *arena,
                                           const struct aps_outcome *outcome);

/* An infrastructure error. */
struct aps_answer aps_refuse_job(const struct aps_job *job, enum aps_reason reason,
                                 const char *error);

#endif
