/* The operands of a failed equality, from their bytes in the log. */
#ifndef APS_RUNTIME_EXECUTE_OPERANDS_H
#define APS_RUNTIME_EXECUTE_OPERANDS_H

#include <acceptance.h>

#include "base/text.h"
#include "protocol/failure.h"

/* The spans belong to the arena. There are no operands if these make no sense. */
struct aps_operands aps_spell_operands(struct aps_arena *arena, enum aps_operand_ type,
                                       struct aps_span left, struct aps_span right);

#endif
