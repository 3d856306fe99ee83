/* The words that carry a step's meaning. */
#ifndef APS_LINT_WORDS_H
#define APS_LINT_WORDS_H

#include "base/text.h"

/*
 * For each UTF-8 text, its runs of letters and digits in any script: in lower case, each once, and
 * without English words such as "the" and "of".
 */
struct aps_strings *words_of_each(struct aps_arena *arena, struct aps_strings texts);

#endif
