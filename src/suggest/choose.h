/* From the rows that the search found, to a few that are plain and sure. */
#ifndef APS_SUGGEST_CHOOSE_H
#define APS_SUGGEST_CHOOSE_H

#include "suggest/examine.h"

/* Runs on each killer the mutants that other rows have caught, to find the rows that kill most. */
void complete_kills(struct search *search, int64_t deadline);

/* Adds to the killers a plainer twin of each row that would be chosen. */
void simplify_killers(struct search *search, size_t most, int64_t deadline);

/* Runs those that would be chosen again and again, and forgets each kill that does not hold. */
void confirm_killers(struct search *search, size_t most);

/* Those that kill most come first. Each has a kill of its own. */
struct rows choose_rows(struct search *search, size_t most);

#endif
