/* All the values of the features, and those of them that a run selects. */
#ifndef APS_CAMPAIGN_VALUE_LIST_H
#define APS_CAMPAIGN_VALUE_LIST_H

#include "campaign/campaign.h"

struct values {
    struct campaign *campaign;
    struct mutations mutations;  /* item i has the ID i + 1 */
    struct probed_values probed; /* with --probe: the same values, with what probing needs */
    bool *is_mutated;            /* each feature: by this run, or by another of its shards */
};

/* Lists the example cells, unless they are to be probed. */
void values_init(struct values *values, struct campaign *campaign);

size_t values_subject(const struct values *values, const struct mutation *mutation);

/* Gives the results an undecided one for each selected value. False if --only matches nothing. */
bool values_select(struct values *values);

/*
 * After the baselines: adds the values that only the handlers could tell, and selects; or takes
 * back those that the handlers exempted or skipped. False after a complaint.
 */
bool values_select_observed(struct values *values);

/* How many more --scope all would select. */
size_t values_count_in_steps(const struct values *values);

#endif
