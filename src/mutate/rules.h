/* The value rules. docs/probes.md states them. */
#ifndef APS_MUTATE_RULES_H
#define APS_MUTATE_RULES_H

#include "ir/feature.h"

/* A different value, chosen by a hash of the path and the value. Takes and returns valid UTF-8. */
const char *mutate_value(struct aps_arena *arena, enum aps_dialect dialect, const char *path,
                         const char *value);

#endif
