/* A value's text as the type that an accessor asks for. */
#ifndef APS_RUNTIME_EXECUTE_CONVERSIONS_H
#define APS_RUNTIME_EXECUTE_CONVERSIONS_H

#include "base/text.h"
#include "runtime/core/port.h"

/* Returns NULL, or the value and what is wrong with it, as words to follow "'name' is". */
const char *aps_convert(struct aps_arena *arena, const struct aps_request *request,
                        const char *text, struct aps_reply *reply);

#endif
