/* Which executions to run. */
#ifndef APS_RUNTIME_SELECTION_H
#define APS_RUNTIME_SELECTION_H

#include "ir/execution.h"

struct aps_executions {
    struct aps_execution *items;
    size_t count;
};

/*
 * In the feature's order: those that any of `only` names (all, if it is empty), and that match
 * `tags` (all, if NULL). A single path takes time in proportion to what it selects.
 */
struct aps_executions aps_select(struct aps_arena *arena, const struct aps_feature *feature,
                                 struct aps_strings only, const char *tags);

#endif
