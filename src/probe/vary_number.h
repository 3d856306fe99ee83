/* Variants of numbers, and to the fields of dates, times, versions and addresses. */
#ifndef APS_PROBE_VARY_NUMBER_H
#define APS_PROBE_VARY_NUMBER_H

#include "probe/variation.h"

void add_number_variants(struct variation *variation);
void add_far_number_variants(struct variation *variation);
void add_field_variants(struct variation *variation);
void add_far_field_variants(struct variation *variation);

#endif
