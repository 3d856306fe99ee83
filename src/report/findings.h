/* Turns survivors into as few findings as there are things to fix. */
#ifndef APS_REPORT_FINDINGS_H
#define APS_REPORT_FINDINGS_H

#include "report/files.h"

/* The largest comes first. */
struct findings {
    struct finding *items;
    size_t count;
};

struct finding {
    struct result_list members;  /* in order of ID */
    const struct result *result; /* the member that stands for them all */
    const char *title;           /* a few words; a part has none */
    const char *text;
    bool is_edge; /* its members were killed, so it fails nothing */

    /* A finding about C code is a function. Each of its parts is a line, or an unreached block. */
    struct findings parts;
    const char *code; /* a part's line, with the change made; "" if the file is not at hand */
    const struct execution_name *nearest;
};

/*
 * Survivors that point at one weak handler are one finding, whatever their rows, columns and
 * scenarios. The rest are grouped by column. Untested edges are findings too.
 */
struct findings value_findings(struct aps_arena *arena, const struct results *results);

struct findings code_findings(struct aps_arena *arena, const struct results *results);

int compare_findings(const void *left, const void *right);

#endif
