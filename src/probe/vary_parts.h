/* Variants of the items of a list, the lines of a text, and a row of bytes. */
#ifndef APS_PROBE_VARY_PARTS_H
#define APS_PROBE_VARY_PARTS_H

#include "probe/variation.h"

void add_part_variants(struct variation *variation);
void add_cuts_through_brackets(struct variation *variation);
void add_line_to_single_line(struct variation *variation);

#endif
