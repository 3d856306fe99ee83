/*
 * The search tries rows in generations. A row that makes the code do something new is kept, and is
 * varied in its turn. Where a surviving mutant would make a difference, the row's expected values
 * are learnt, and the mutant is run on it. No choice depends on which worker answers first.
 */
#ifndef APS_SUGGEST_SEARCH_H
#define APS_SUGGEST_SEARCH_H

#include "suggest/examine.h"

/* Takes a search with its members up to `is_blind` set, once the mutants have been judged. */
void search_open(struct search *search);

/* Until the deadline, until each survivor is caught, or until the campaign is cut short. */
void search_rows(struct search *search, int64_t deadline);

#endif
