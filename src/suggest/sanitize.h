/* Runs rows on a second build of the suite, with the address and undefined-behaviour sanitizers. */
#ifndef APS_SUGGEST_SANITIZE_H
#define APS_SUGGEST_SANITIZE_H

#include "suggest/examine.h"

/*
 * Notes the bugs that they see, and takes its kills from each row that fails there. `program` is
 * that build, or NULL to make one. False if there is none to be had.
 */
bool sanitize_rows(struct search *search, const char *program);

#endif
