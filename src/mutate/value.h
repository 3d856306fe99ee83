/* The value rules. docs/value-rules.md states them. */
#ifndef APS_MUTATE_VALUE_H
#define APS_MUTATE_VALUE_H

#include "base/text.h"

/* A different value, chosen by a hash of both arguments. Takes and returns valid UTF-8. */
const char *mutate_value(struct aps_arena *arena, const char *path, const char *value);

#endif
