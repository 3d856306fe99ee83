/* What the libFuzzer targets share. */
#ifndef APS_TESTS_FUZZ_FUZZ_H
#define APS_TESTS_FUZZ_FUZZ_H

#include <stdlib.h>
#include <string.h>

#include "ir/ir.h"
#include "os/input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The input as the commands would read it from a file, or NULL. */
static inline const char *as_text(struct aps_arena *arena, const uint8_t *data, size_t size)
{
    return aps_decode_text(arena, &(struct aps_diagnostics){.keeper = arena},
                           (struct aps_span){(const char *)data, size});
}

static inline void require(bool holds)
{
    if (!holds)
        abort();
}

/* What is written must read back, and write the same again. */
static inline void require_round_trip(struct aps_arena *arena, const struct aps_feature *feature)
{
    struct aps_diagnostics diagnostics = {.keeper = arena};
    const char *written = aps_ir_text(arena, feature, &diagnostics);
    const struct aps_feature *copy = aps_ir_read(arena, written, &diagnostics);
    require(copy && strcmp(aps_ir_text(arena, copy, &diagnostics), written) == 0);
}

#endif
