/* Values, probes and output, put so that they fit. */
#ifndef APS_REPORT_QUOTE_H
#define APS_REPORT_QUOTE_H

#include "campaign/results.h"

/* How many bytes two texts share at their start, and then how many of the rest at their end. */
struct overlap {
    size_t start, end;
};

struct overlap overlap_of(const char *left, const char *right);

/* The text, or about `limit` bytes of its start and its end, with a note of what is left out. */
const char *shortened(struct aps_arena *arena, const char *text, size_t limit);

/* In quotes, and cut at a readable length. */
const char *quote_text(struct aps_arena *arena, const char *text);

/* The result's own value. A number has no quotes. */
const char *quote_original(struct aps_arena *arena, const struct result *result);

/* The same for a probe; for a value of several lines, what the probe did to them. */
const char *quote_probe(struct aps_arena *arena, const struct result *result,
                        const struct probe_outcome *probe);

#endif
