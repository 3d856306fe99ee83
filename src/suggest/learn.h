/* Learns a row's expected values from the assertions that fail while they are wrong. */
#ifndef APS_SUGGEST_LEARN_H
#define APS_SUGGEST_LEARN_H

#include "protocol/failure.h"
#include "suggest/rows.h"

/* What has been tried for one row. A zeroed struct is the start. */
struct lesson {
    size_t attempts, step, guesses; /* the guesses are for that step */
};

/* If one operand of an equality holds the cell, gives it the value of the other. */
bool learn_cell(struct aps_arena *arena, const char **cell, struct aps_operands operands);

/*
 * Changes the cell that made a Then step fail. `operands` are those of its assertion, if it has
 * any. False if there is nothing left to try.
 */
bool learn_from_failure(struct aps_arena *arena, struct row *row, struct lesson *lesson,
                        size_t step, struct aps_operands operands);

/* `operands` are those of a failure with `wrong` in place of the cell. */
bool is_only_part_of_a_word(struct aps_arena *arena, const char *cell, const char *wrong,
                            struct aps_operands operands);

#endif
