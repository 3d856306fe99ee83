#include "mutate/value.h"
#include "base/utf8.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct aps_arena arena = {0};
    const char *text = as_text(&arena, data, size);
    if (text) {
        struct aps_span mutated = aps_span_of(mutate_value(&arena, "$", text));
        require(aps_utf8_valid_length(mutated) == mutated.length);
        require(!aps_span_is(aps_trim(mutated), aps_copy(&arena, aps_trim(aps_span_of(text)))));
    }
    aps_arena_release(&arena);
    return 0;
}
