/* Where an execution failed, and on which values. */
#ifndef APS_PROTOCOL_FAILURE_H
#define APS_PROTOCOL_FAILURE_H

#include <stddef.h>

enum aps_operand_type {
    APS_NO_OPERANDS,
    APS_INTEGER_OPERANDS,
    APS_REAL_OPERANDS,
    APS_TEXT_OPERANDS
};

/*
 * The two sides of an equality that did not hold, spelt as in a table's cell: an integer in
 * decimal, a real number in the fewest digits that are exact, a text whole, and memory in hex.
 * Either side may be the expected one. A search that failed gives its text, and what it sought.
 */
struct aps_operands {
    enum aps_operand_type type;
    const char *left, *right;
};

struct aps_cause {
    const char *file; /* of the assertion if that is known, or else of the handler; may be NULL */
    int line;
    size_t step; /* APS_NO_STEP outside steps and their hooks */
    struct aps_operands operands;
};

#endif
