/* Text files from users. Faults go to `diagnostics`, and the result is then NULL. */
#ifndef APS_OS_INPUT_H
#define APS_OS_INPUT_H

#include "base/diagnostics.h"

/* Reads `diagnostics->path`, which must be UTF-8 text. A byte order mark is dropped. */
const char *aps_read_text(struct aps_arena *arena, struct aps_diagnostics *diagnostics,
                          size_t limit_in_mib);

/* The same for bytes that are in memory. */
const char *aps_decode_text(struct aps_arena *arena, struct aps_diagnostics *diagnostics,
                            struct aps_span bytes);

#endif
