/* Finds by bisection how far a numeric input can move before a test fails. */
#ifndef APS_PROBE_EDGE_H
#define APS_PROBE_EDGE_H

#include "probe/value.h"

/* Distances are from the value, in units of its last digit. */
struct edge_search {
    const struct probed_value *value;
    struct shape original;
    unsigned
        open_sides; /* a set: `higher` or `lower` passed, and that side is yet to be searched */
    bool wraps;     /* `wrapped` passed */
    int64_t passes, fails;
    bool has_failed;  /* at `fails`, which until then is only the furthest to try */
    const char *edge; /* the last value that passes, once it is known and looks like a limit */
};

/* `passed` is the set of the probes that passed before `failing` was tried. */
struct edge_search edge_search_start(struct aps_arena *arena, const struct probed_value *value,
                                     unsigned passed, const char *failing);

/* The next value to try, or NULL once the search is over. */
const char *edge_search_next(struct edge_search *search, struct aps_arena *arena);
void edge_search_record(struct edge_search *search, bool passed);

/* Whether the value's column holds the edge. For an argument, its peers stand for the column. */
bool column_holds(const struct probed_value *value, const char *edge);

#endif
