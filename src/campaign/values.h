/* The campaign of gherkin-mutator: one mutant for each value of the features, or its probes. */
#ifndef APS_CAMPAIGN_VALUES_H
#define APS_CAMPAIGN_VALUES_H

#include "campaign/results.h"
#include "campaign/settings.h"

/* Returns APS_CARRY_ON when `results` is ready to report, or else an exit status. */
int mutate_values(struct aps_arena *arena, const struct settings *settings,
                  struct results *results);

#endif
