/* Makes a new row by a few small edits to the inputs of another. */
#ifndef APS_SUGGEST_VARY_H
#define APS_SUGGEST_VARY_H

#include "base/random.h"
#include "suggest/rows.h"

/* Appends the numbers, characters and short strings that are written in C code. */
void collect_literals(struct aps_arena *arena, const char *code, struct aps_strings *literals);

/* Its expected values are still those of `model`. NULL if the edits gave nothing fit to read. */
struct row *varied_row(struct aps_arena *arena, struct aps_random *random, const struct row *model,
                       struct aps_strings literals);

#endif
