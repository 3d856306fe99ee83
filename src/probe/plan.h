/* Turns a value's changes, and a scenario's steps, into the probes that a worker can run. */
#ifndef APS_PROBE_PLAN_H
#define APS_PROBE_PLAN_H

#include "probe/changes.h"
#include "probe/probing.h"

struct probes {
    struct probe *items;
    size_t count;
};

/* Less those that are exempt. A scenario has none. */
struct changes changes_of(struct aps_arena *arena, const struct probed_value *value);

struct probe probe_for(struct aps_arena *arena, const struct probed_value *value,
                       const struct change *change);

/* A probe for each step to leave out: When steps first, and the backgrounds' last. */
struct probes omissions_of(struct aps_arena *arena, const struct probed_value *scenario);

/* The values whose probes may show that the scenario can fail, the likeliest first. */
struct value_list values_to_borrow(struct aps_arena *arena, const struct probed_value *scenario);

/* Its `scenario` is NULL if no execution holds the site, as under a rule with no scenarios. */
struct aps_execution first_execution_of(const struct aps_feature *feature,
                                        const struct aps_site *site);

/* The index of the first Then step after the backgrounds, or APS_NO_STEP. */
size_t first_own_then(const struct aps_execution *execution);

#endif
