/* Gives each execution a process, and a process group, that nothing outlives. */
#ifndef APS_RUNTIME_ISOLATE_H
#define APS_RUNTIME_ISOLATE_H

#include "runtime/outcome.h"

struct aps_isolation {
    bool no_fork;
    bool capture;              /* the execution's stdout and stderr, in place of passing them on */
    int job_pipe, answer_pipe; /* a worker's, or -1; executions must not inherit them */

    struct aps_record *record;
    const char *scratch_root;
};

/* Fills in the last two members. Reports a failure on stderr. */
bool aps_isolation_init(struct aps_isolation *isolation, struct aps_arena *arena,
                        const char *program);
void aps_isolation_release(struct aps_isolation *isolation);

/* Zeroed memory that forked children share with this process, or NULL. Release with munmap(). */
void *aps_shared_memory(size_t size);

/* The execution is stopped at `deadline`, which is then reported as a timeout after `limit`. */
struct aps_outcome aps_run_isolated(struct aps_arena *arena, const struct aps_isolation *isolation,
                                    const struct aps_task *task, int64_t deadline, int64_t limit);

#endif
