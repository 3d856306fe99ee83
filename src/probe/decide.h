/* What the runs of a value's probes add up to. */
#ifndef APS_PROBE_DECIDE_H
#define APS_PROBE_DECIDE_H

#include "probe/changes.h"
#include "probe/probing.h"

struct probe_run {
    struct change change;
    enum aps_status status;
    enum aps_reason reason;
    const char *output, *error;
    bool then_failed;
};

struct probe_runs {
    struct probe_run *items;
    size_t count;
};

struct decision {
    enum aps_status status;
    enum aps_reason reason;
    const struct probe_run *run; /* the deciding one; NULL if there was none */
};

/* A failure that is no refusal. */
bool is_true_kill(const struct probe_run *run);

/* Whether the run shows that its scenario can fail. */
bool proves_scenario(const struct probe_run *run);

/* An error that later probes would meet too, unlike a timeout, a skip or confinement. */
bool is_breakdown(const struct probe_run *run);

struct decision decide(enum role role, struct probe_runs runs);

#endif
