/*
 * Looks for new rows of examples tables that kill the surviving mutants of C code:
 *
 *   1. search.c varies the inputs of the written rows (vary.c), learns what the unmutated code
 *      gives for them (learn.c), and runs the survivors on them (examine.c, lab.c).
 *   2. choose.c picks a few that kill most, and brings each near its parent (simplify.c).
 *   3. sanitize.c rules out those that rest on undefined behaviour.
 *   4. patch.c writes them, and summary.c says what is left.
 */
#ifndef APS_SUGGEST_SUGGEST_H
#define APS_SUGGEST_SUGGEST_H

#include "source/run.h"

struct suggest_settings {
    const char *patch; /* NULL: nothing is to be suggested */
    const char *sanitized_program;
    int64_t duration;
    uint64_t rows, seed;
    bool is_blind; /* for the benchmark: the search is not guided by the code */
};

/* Removes an earlier run's patch. False, after a complaint, if some other file has its name. */
bool withdraw_patch(const char *path);

/* Takes a run that wanted traces, and has judged its mutants. Returns an exit status. */
int suggest(const struct suggest_settings *settings, struct source_run *run);

#endif
