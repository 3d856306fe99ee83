#include "base/utf8.h"
#include "fuzz.h"
#include "mutate/rules.h"
#include "probe/variants.h"

static void require_a_variant(struct aps_arena *arena, const char *text, const char *changed)
{
    struct aps_span span = aps_span_of(changed);
    require(aps_utf8_valid_length(span) == span.length);
    require(!aps_span_is(aps_trim(span), aps_copy(arena, aps_trim(aps_span_of(text)))));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct aps_arena arena = {0};
    const char *text = as_text(&arena, data, size);
    if (text) {
        require_a_variant(&arena, text, mutate_value(&arena, APS_PORTABLE, "$", text));
        require_a_variant(&arena, text, mutate_value(&arena, APS_FULL, "$", text));
        struct variant_request request = {
            .text = text, .is_doc_string = size % 2, .is_input = true};
        struct variants variants = list_variants(&arena, &request);
        require(variants.count > 0);
        for (size_t i = 0; i < variants.count; i++)
            require_a_variant(&arena, text, variants.items[i].text);
    }
    aps_arena_release(&arena);
    return 0;
}
