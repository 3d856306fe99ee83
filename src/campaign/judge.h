/*
 * All that the campaign adds to a worker's verdict. The worker classifies one run, in
 * ir/classify.c; only the campaign knows of the options, and of the other runs.
 */
#ifndef APS_CAMPAIGN_JUDGE_H
#define APS_CAMPAIGN_JUDGE_H

#include "campaign/results.h"

struct kill_rules {
    size_t confirmations; /* --confirm */
    bool kill_on_timeout;
};

/*
 * Amends the answer to a mutant that has already been killed `earlier_kills` times. Returns false
 * if it must run again before the answer is final.
 */
bool judge_answer(struct kill_rules rules, size_t earlier_kills, struct aps_answer *answer);

/* Why a failure proves nothing, or why there was no run at all. */
struct objection {
    enum aps_reason reason; /* APS_NO_REASON: there is none */
    const char *error;
    const char *output; /* NULL: the result keeps its own */
};

extern const struct objection FAILED_BASELINE, FAILED_CONTROL, LOST_WORKER;

/* Makes the result an error, unless it is one for a reason of its own. */
void judge_overrule(struct result *result, struct objection objection);

#endif
