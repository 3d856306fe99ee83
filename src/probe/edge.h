/* Finds by bisection how far a numeric input can move before a test fails. */
#ifndef APS_PROBE_EDGE_H
#define APS_PROBE_EDGE_H

#include "probe/value.h"

struct edge_search {
    struct shape original;
    int64_t passes, fails; /* distances from the original, in units of its last digit */
};

/* False unless both are numbers that can be counted between. The search starts with one unit. */
bool edge_search_start(struct edge_search *search, struct aps_arena *arena, const char *original,
                       const char *failing);

/* The next value to try, or NULL once the edge is known. */
const char *edge_search_next(const struct edge_search *search, struct aps_arena *arena);
void edge_search_record(struct edge_search *search, bool passed);

/* The last value that is known to pass. */
const char *edge_found(const struct edge_search *search, struct aps_arena *arena);

/* Whether the value's column holds the edge. For an argument, its peers stand for the column. */
bool column_holds(const struct probed_value *value, const char *edge);

#endif
