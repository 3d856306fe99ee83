/* Turns a value's variants, and a scenario's steps, into the probes that a worker can run. */
#ifndef APS_PROBE_PROBES_H
#define APS_PROBE_PROBES_H

#include "probe/value.h"
#include "protocol/change.h"

/* One run. */
struct probe {
    enum probe_kind kind;
    const char *value; /* as reports show it; for "omitted", the step that is left out */

    struct aps_change change; /* to run until the first failure that is no refusal */

    /*
     * What to run, as a job's `only`: NULL for the whole feature. It is the same for all the probes
     * of a value, except that a scenario's may run just one of its rows.
     */
    const struct aps_site *scope;
};

struct probe_outcome {
    enum probe_kind kind;
    const char *value;
    enum aps_status status;
    enum aps_reason reason;
};

struct probe_outcomes {
    struct probe_outcome *items;
    size_t count;
};

struct probes {
    struct probe *items;
    size_t count;
};

/* Less those that are exempt. A scenario has none. The last resort is more peers, at the end. */
struct variants variants_of(struct aps_arena *arena, const struct probed_value *value,
                            bool with_last_resort);

struct probe probe_for(struct aps_arena *arena, const struct probed_value *value,
                       const struct variant *variant);

/* A probe for each step to leave out: When steps first, and the backgrounds' last. */
struct probes omissions_of(struct aps_arena *arena, const struct probed_value *scenario);

/* The values whose probes may show that the scenario can fail, the likeliest first. */
struct value_list values_to_borrow(struct aps_arena *arena, const struct probed_value *scenario);

/* The probes that the value starts with, for --list. A scenario's are the steps to leave out. */
struct probe_outcomes planned_probes(struct aps_arena *arena, const struct probed_value *value);

/* Its `scenario` is NULL if no execution holds the site, as under a rule with no scenarios. */
struct aps_execution first_execution_of(const struct aps_feature *feature,
                                        const struct aps_site *site);

/* The index of the first Then step after the backgrounds, or APS_NO_STEP. */
size_t first_own_then(const struct aps_execution *execution);

#endif
