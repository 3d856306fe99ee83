/*
 * A campaign is a whole run of the mutator:
 *
 *   1. plan.c parses the features, and selection.c picks the values.
 *   2. baseline.c runs each feature unmutated. It must pass, and it tells what the handlers do.
 *   3. Each value becomes a task (task.c), which asks for one default mutant or for its probes one
 *      by one, and takes from reuse/ the answers that an earlier run already has.
 *   4. mutants.c hands the tasks to the workers, and batch.c holds each kill until the controls
 *      that controls.c asks for have passed.
 *
 * schedule.c runs the trials of steps 2 and 4. The rules are in controls.c and judge.c, which are
 * pure. What comes out is a struct results, for report/ to read.
 */
#ifndef APS_CAMPAIGN_CAMPAIGN_H
#define APS_CAMPAIGN_CAMPAIGN_H

#include "campaign/results.h"
#include "campaign/settings.h"

/* Returns APS_CARRY_ON when `results` is ready to report, or else an exit status. */
int campaign_run(struct aps_arena *arena, const struct settings *settings, struct results *results);

#endif
