/* A file as it was written, for the reports that mark results in it. */
#ifndef APS_REPORT_LISTING_H
#define APS_REPORT_LISTING_H

#include "report/files.h"

struct mark {
    const struct result *result;
    size_t line;             /* index into the listing's lines */
    struct aps_span written; /* inside that line; empty for an empty value or a table's rows */
};

struct listing {
    APS_LIST(struct aps_span) lines; /* at least one */
    APS_LIST(struct mark) marks;     /* in the order of the text; at one place, the worst first */
};

struct listing listing_of(struct aps_arena *arena, const struct source *source,
                          struct result_list marked);

struct mark listing_mark(const struct listing *listing, const struct result *result);

/* Lines, as indexes: a scenario, a rule's head, a function, or what precedes the first. */
struct block {
    size_t start, end;
    size_t scope_end; /* of the scenarios that run its steps, for a head with a background */
    bool is_rule;
};

/* In order, and at least one. Together they hold every line. */
struct blocks {
    struct block *items;
    size_t count;
};

struct blocks listing_blocks(struct aps_arena *arena, const struct listing *listing,
                             const struct source *source, enum aps_dialect dialect);

#endif
