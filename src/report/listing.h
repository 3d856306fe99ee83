/* A feature file as it was written, for the reports that mark values in it. */
#ifndef APS_REPORT_LISTING_H
#define APS_REPORT_LISTING_H

#include "campaign/results.h"

struct mark {
    const struct result *result;
    size_t line;             /* index into the listing's lines */
    struct aps_span written; /* inside that line; empty for an empty value */
};

struct listing {
    APS_LIST(struct aps_span) lines; /* at least one */
    APS_LIST(struct mark) marks;     /* in the order of the text */
};

struct listing listing_of(struct aps_arena *arena, const struct results *results,
                          const struct source *source);

#endif
