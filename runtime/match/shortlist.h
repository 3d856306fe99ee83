/*
 * Rules out most patterns without trying them, so that a step costs much the same among a thousand
 * handlers as among ten. Each pattern is filed under a few bytes that any text it matches must
 * hold.
 */
#ifndef APS_RUNTIME_MATCH_SHORTLIST_H
#define APS_RUNTIME_MATCH_SHORTLIST_H

#include "base/map.h"

/* A zeroed struct is empty. */
struct aps_shortlist {
    struct aps_map by_key;
    APS_LIST(bool) is_unfiled; /* for each pattern: it has no such bytes, and is always tried */
};

/* Takes a valid PCRE2 pattern. */
void aps_shortlist_add(struct aps_arena *arena, struct aps_shortlist *shortlist, const char *regex);

/* For each pattern, in the order of their adding, whether it may match. */
const bool *aps_shortlist_for(struct aps_arena *arena, const struct aps_shortlist *shortlist,
                              struct aps_span text);

#endif
