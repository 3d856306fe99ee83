/* Check quotes the operands of an assertion with their macros expanded, and so with ours. */
#ifndef APS_RUNTIME_EXECUTE_RESPELL_H
#define APS_RUNTIME_EXECUTE_RESPELL_H

#include "base/text.h"

/* The message, with APS_WORLD(step, type) in place of each expansion of that macro. */
const char *aps_respell_worlds(struct aps_arena *arena, const char *message);

#endif
