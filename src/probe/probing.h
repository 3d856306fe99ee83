/*
 * Probing decides each value of a suite by several directed changes, called probes. An input must
 * matter, an expectation must be exact, and a scenario must be able to fail.
 *
 * list_probed_values() finds the values and their roles in what the baselines observed. Each value
 * is then decided on its own, in any order and on any shard:
 *
 *     struct probing *probing = probing_start(value);
 *     for (const struct probe *probe; (probe = probing_next(probing));)
 *         probing_record(probing, run(probe));
 *     struct probed_result result = probing_conclude(probing, arena, arena);
 *
 * Nothing here runs a test or does any I/O. docs/probes.md states the rules.
 */
#ifndef APS_PROBE_PROBING_H
#define APS_PROBE_PROBING_H

#include "probe/listing.h"
#include "probe/probes.h"

struct probed_result {
    enum aps_status status;
    enum aps_reason reason;
    const char *mutated;          /* the deciding probe's value; "" if no probe ran */
    const char *output, *error;   /* of the deciding probe */
    int64_t duration;             /* of all the runs */
    struct probe_outcomes probes; /* in order, less the runs that only looked for the edge */
    const char *edge;             /* the last value that still passes, or NULL */
    bool edge_is_tested;          /* a row of the column holds that value */
    const struct aps_handler_place *handler; /* the value's, or another that reads it too */
    const char *handler_name;
};

/* The state of one value that is selected and not skipped. probing_conclude() frees it. */
struct probing *probing_start(const struct probed_value *value);

/* NULL once the value is decided. It gives the same probe until that has been recorded. */
const struct probe *probing_next(struct probing *probing);

/*
 * Takes the answer to the probe from probing_next(), and copies what it needs. A timeout that is to
 * count as a kill has the status APS_KILLED. Any error but a timeout, a skip or confinement ends
 * the value. If confined probes leave it without a verdict, its reason is APS_CONFINED.
 */
void probing_record(struct probing *probing, const struct aps_answer *answer);

/* A value that is not yet decided becomes an error, APS_INTERRUPTED. */
struct probed_result probing_conclude(struct probing *probing, struct aps_arena *arena,
                                      struct aps_arena *for_output);

#endif
