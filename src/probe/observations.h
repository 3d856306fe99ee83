/* A feature's traces, arranged so that each value can look up what was done with it. */
#ifndef APS_PROBE_OBSERVATIONS_H
#define APS_PROBE_OBSERVATIONS_H

#include "mutate/mutation.h"

/* What a feature's baseline told. Members that it did not tell stay zero. */
struct observed_feature {
    const struct aps_feature *feature;
    struct aps_survey survey;
    const struct aps_trace *traces;
    size_t trace_count;
    const struct aps_site *skipped; /* executions */
    size_t skipped_count;
};

struct observed_use {
    const struct aps_use *use;
    const struct aps_handler_place *handler; /* NULL for a hook */
    bool is_in_then;
    size_t order; /* in which they happened */
};

struct observed_uses {
    struct observed_use *items;
    size_t count;
};

/* Of the executions that hold a value. */
struct coverage {
    bool is_selected;                    /* the tags select one */
    bool runs;                           /* one of those does not skip itself */
    const struct aps_trace *first_trace; /* not set for a single row */
};

struct observations {
    const struct observed_feature *observed;
    const char *tags;
    struct observed_uses uses;  /* by site */
    struct aps_site *skipped;   /* sorted */
    struct coverage *scenarios; /* for each */
};

struct observations index_observations(struct aps_arena *arena,
                                       const struct observed_feature *observed, const char *tags);

/* In the order in which they happened. */
struct observed_uses uses_of(const struct observations *observations, const struct aps_site *site);

/* Whether a Then step, or any other, was given the value or read it. */
bool is_used(struct observed_uses uses, bool in_then);

struct coverage coverage_of(const struct observations *observations, const struct aps_site *site);

/* The trace of the first execution that holds the site, or NULL. */
const struct aps_trace *first_trace_of(const struct observations *observations,
                                       const struct aps_site *site);

#endif
