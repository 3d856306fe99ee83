/* Source mutants as the campaign sees them: each is tried on one execution after another. */
#ifndef APS_SOURCE_HUNT_H
#define APS_SOURCE_HUNT_H

#include "source/reach.h"

/* Settles every undecided result of the campaign. */
void hunt_mutants(struct campaign *campaign, const struct code *code, const struct reach *reach,
                  struct tables tables);

#endif
