/*
 * Turns survivors into as few lines as there are things to fix. Survivors that point at the same
 * weak handler are one finding, however many scenarios use it. The rest are grouped by column.
 */
#ifndef APS_REPORT_FINDINGS_H
#define APS_REPORT_FINDINGS_H

#include "campaign/results.h"

struct finding {
    const struct result *result; /* the one that stands for the group */
    const char *text;
};

/* In order of ID; those of a run that probes are in the order of the text. */
struct findings {
    struct finding *items;
    size_t count;
};

struct findings survivor_findings(struct aps_arena *arena, const struct results *results);

/* One for each column that has an edge which none of its rows holds. */
struct findings edge_findings(struct aps_arena *arena, const struct results *results);

#endif
