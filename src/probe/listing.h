/* Finds the values of a suite, and their roles, in what the baselines observed. */
#ifndef APS_PROBE_LISTING_H
#define APS_PROBE_LISTING_H

#include "probe/exemptions.h"

/* An `equivalent:` line whose text is in a step, but is no argument of the step's handler. */
struct idle_exemption {
    const char *source;
    struct aps_position at;
    const char *text;
};

/* Item i has the ID i + 1. */
struct probed_values {
    struct probed_value *items;
    size_t count;
    APS_LIST(struct idle_exemption) idle_exemptions; /* each is an error */
};

/*
 * IDs depend on the features and on the arguments in their surveys, but not on `tags`, which may be
 * NULL. Peers come from all the traces, so every shard must pass the same ones. The result borrows
 * the features and the traces.
 */
struct probed_values list_probed_values(struct aps_arena *arena,
                                        const struct observed_feature *features, size_t count,
                                        const char *tags);

#endif
