/* Values and probes, put so that they fit in one line of a finding. */
#ifndef APS_REPORT_QUOTE_H
#define APS_REPORT_QUOTE_H

#include "campaign/results.h"

/* In quotes, and cut at a readable length. */
const char *quote_text(struct aps_arena *arena, const char *text);

/* The result's own value. A number has no quotes. */
const char *quote_original(struct aps_arena *arena, const struct result *result);

/* The same for a probe; for a value of several lines, what the probe did to them. */
const char *quote_probe(struct aps_arena *arena, const struct result *result,
                        const struct probe_outcome *probe);

#endif
