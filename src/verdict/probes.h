/* The kinds of probe, and what the runs of a value's probes add up to. */
#ifndef APS_VERDICT_PROBES_H
#define APS_VERDICT_PROBES_H

#include "base/text.h"
#include "protocol/reason.h"

enum role { ROLE_INPUT, ROLE_EXPECTATION, ROLE_SCENARIO, ROLE_COUNT };

enum probe_kind {
    /* Users can exempt these by name. */
    PROBE_HIGHER,
    PROBE_LOWER,
    PROBE_NEGATED,
    PROBE_WRAPPED,
    PROBE_SHORTER,
    PROBE_LONGER,
    PROBE_ALTERED,
    PROBE_REORDERED,
    PROBE_CASE,
    PROBE_OTHER,

    PROBE_ZERO,
    PROBE_THOUSANDFOLD,
    PROBE_EMPTY,
    PROBE_FRACTION,
    PROBE_OMITTED,
    PROBE_KIND_COUNT
};

/* A set of kinds is an unsigned. ALL_PROBES has those that can be exempted. */
#define PROBE_BIT(kind) (1U << (kind))
#define ALL_PROBES (PROBE_BIT(PROBE_OTHER + 1) - 1)

const char *role_name(enum role role);
const char *probe_name(enum probe_kind kind);
bool probe_named(const char *name, enum probe_kind *kind);

struct probe_run {
    enum probe_kind kind;
    bool is_extreme; /* a sound handler may well refuse the value */
    enum aps_status status;
    enum aps_reason reason;
    bool then_failed;

    /* For whoever reports the decision. */
    const char *value, *output, *error;
    unsigned exempted_by;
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

/* If confined probes leave too little evidence, the reason is APS_CONFINED. */
struct decision decide_probed(enum role role, struct probe_runs runs);

#endif
