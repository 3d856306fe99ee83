/* Learns a row's expected values from the assertions that fail while they are wrong. */
#ifndef APS_SUGGEST_LEARN_H
#define APS_SUGGEST_LEARN_H

#include "suggest/rows.h"

/* What has been tried for one row. A zeroed struct is the start. */
struct lesson {
    size_t attempts, step, guesses; /* the guesses are for that step */
};

/* If one operand of an equality holds the cell, gives it the value of the other. */
bool learn_cell(struct aps_arena *arena, const char **cell, const char *const operands[2]);

/*
 * Changes the cell that made a Then step fail. `operands` are those of its equality assertion, or
 * NULL. False if there is nothing left to try.
 */
bool learn_from_failure(struct aps_arena *arena, struct row *row, struct lesson *lesson,
                        size_t step, const char *const operands[2]);

#endif
