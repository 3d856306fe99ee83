/* Variants of text, whose parts are its code points. */
#ifndef APS_PROBE_VARY_TEXT_H
#define APS_PROBE_VARY_TEXT_H

#include "probe/variation.h"

void add_text_variants(struct variation *variation);
void add_shorter_texts(struct variation *variation);
void add_case_variant(struct variation *variation, struct spans words);

#endif
