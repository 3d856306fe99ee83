/* The variants of a value: the texts that its probes put in its place. */
#ifndef APS_PROBE_VARIANTS_H
#define APS_PROBE_VARIANTS_H

#include "probe/variation.h"

/* In the order in which they run: near ones, `other`, far ones. No two have the same text. */
struct variants list_variants(struct aps_arena *arena, const struct variant_request *request);

#endif
