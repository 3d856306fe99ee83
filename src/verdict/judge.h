/*
 * src/verdict holds every rule that leads from what the tests did to a verdict. Nothing in it runs
 * a test or does any I/O. A failure has to get past each file in turn before it is a kill:
 *
 *   judge.c      what one run means for its mutant
 *   chance.c     how often a kill must be repeated
 *   controls.c   when the same tests must pass unmutated
 *   probes.c     what the runs of a value's probes add up to
 */
#ifndef APS_VERDICT_JUDGE_H
#define APS_VERDICT_JUDGE_H

#include "protocol/protocol.h"

/* What the answer does not tell. */
struct circumstances {
    bool kill_on_timeout;
    bool in_fresh_worker;
    const struct aps_feature *feature; /* that the job ran */
};

/*
 * Turns a worker's status and reason into the mutant's. Another implementation's worker, whose job
 * names no change, is taken at its word.
 */
void judge_run(struct aps_arena *arena, const struct aps_job *job,
               struct circumstances circumstances, struct aps_answer *answer);

/* What the switch of a source mutant saw during a run. */
struct switch_record {
    bool was_reached, made_a_difference, ended_a_loop;
};

/* Adds that to the answer, before judge_run(). A step may well pass after its loop was ended. */
void heed_switch(struct switch_record record, struct aps_answer *answer);

/* Whether changed code must be tried on the next execution, given its settled answer in one. */
bool code_got_past(const struct aps_answer *answer);

/* NULL if the answer lists none. */
const struct aps_failed_run *deciding_failure(const struct aps_job *job,
                                              const struct aps_answer *answer);

/* Why a failure proves nothing, or why there was no run at all. */
struct objection {
    enum aps_reason reason;
    const char *error;
    const char *output; /* NULL: the result keeps its own */
};

extern const struct objection FAILED_BASELINE, FAILED_CONTROL, LOST_WORKER;

/* Whether an objection replaces this verdict. An error keeps a reason of its own. */
bool yields_to_objection(enum aps_status status, enum aps_reason reason);

#endif
