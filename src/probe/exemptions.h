/* What aps_exempt() and `equivalent:` lines keep off a value. Each unsigned is a set of probes. */
#ifndef APS_PROBE_EXEMPTIONS_H
#define APS_PROBE_EXEMPTIONS_H

#include "probe/observations.h"
#include "probe/value.h"

/* The set of probes that handlers exempted. */
unsigned exempted_probes(struct observed_uses uses);

/*
 * Adds to the value's `exempt`, and sets its `readers`. What a Then step exempts is its own affair.
 * Other steps never see a changed expectation, so of their exemptions only "all" counts.
 */
void heed_handlers(struct aps_arena *arena, struct probed_value *value, struct observed_uses uses);

/* `heading` is as a finder gives it. */
unsigned exempted_by_scenario(const struct probed_value *value, const char *heading);

/*
 * Sets `skip` and `is_round_trip` in the feature's mutations, from what its handlers did in the
 * executions that `tags` selects. Other features' mutations are left alone.
 */
void apply_observations(const struct observed_feature *observed, const char *tags,
                        struct mutations *mutations);

#endif
