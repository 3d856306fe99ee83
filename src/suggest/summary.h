/* What the search has to say: on stderr what needs a person, and on stdout what the patch holds. */
#ifndef APS_SUGGEST_SUMMARY_H
#define APS_SUGGEST_SUMMARY_H

#include "suggest/examine.h"

/* For the comment above a chosen row. */
const char *row_comment(struct aps_arena *arena, const struct search *search,
                        const struct row *row);

void print_summary(const struct search *search, struct rows chosen, const char *patch);

#endif
