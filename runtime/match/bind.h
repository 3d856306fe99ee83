/* Finds the one handler for a step, without running it. */
#ifndef APS_RUNTIME_MATCH_BIND_H
#define APS_RUNTIME_MATCH_BIND_H

#include "protocol/status.h"
#include "runtime/match/expand.h"
#include "runtime/match/pattern.h"
#include "runtime/match/registry.h"

struct aps_binding {
    const struct aps_feature_step *step;
    struct aps_expansion expansion;
    bool tried_patterns; /* so the values in the text had a say */

    const struct aps_definition *handler; /* NULL if there is a problem */
    struct aps_arguments arguments;

    const char *problem;
    const struct aps_definition *rivals[2]; /* the first two that match an ambiguous step */
    enum aps_test_status status;            /* what the problem makes of the execution */
};

struct aps_binding aps_bind(struct aps_arena *arena, const struct aps_registry *registry,
                            const struct aps_execution *execution, size_t step_index);

#endif
