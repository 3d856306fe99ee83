/* How an execution ended, put together from its record and its exit status. */
#ifndef APS_RUNTIME_OUTCOME_H
#define APS_RUNTIME_OUTCOME_H

#include "runtime/execute.h"

struct aps_ending {
    int status;           /* from waitpid() */
    enum aps_reason cut;  /* why the runner ended it or could not start it, if so */
    const char *cut_note; /* the same in words */
};

struct aps_outcome {
    enum aps_reason failure;          /* APS_NO_REASON: it passed */
    bool read_mutant, reached_mutant; /* reached: read, or matched against patterns */

    struct aps_strings steps; /* those that began */
    bool last_step_failed;
    const char *message; /* with its line of C */
    const char *details; /* the step, the values and the message, a line each */
    const char *output;  /* "" unless it was captured */
    int64_t duration;
};

struct aps_outcome aps_judge(struct aps_arena *arena, const struct aps_task *task,
                             const struct aps_record *record, struct aps_ending ending);

#endif
