/* Cucumber Expressions and tag expressions. */
#include "runtime/match/expression.h"
#include "fuzz.h"
#include "ir/tags.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

static void require_valid_pattern(const struct aps_translation *translation)
{
    int error;
    PCRE2_SIZE offset;
    uint32_t groups = 0;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)translation->pattern, PCRE2_ZERO_TERMINATED,
                                     PCRE2_UTF, &error, &offset, NULL);
    require(code || error == PCRE2_ERROR_PATTERN_TOO_LARGE);
    require(!code || (pcre2_pattern_info(code, PCRE2_INFO_CAPTURECOUNT, &groups) == 0 &&
                      groups == translation->parameters.count));
    pcre2_code_free(code);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct aps_arena arena = {0};
    const char *text = as_text(&arena, data, size);
    if (text) {
        struct aps_translation translation = aps_translate_expression(&arena, text, NULL, NULL);
        if (translation.fault)
            require(translation.fault_at >= text && translation.fault_at <= text + strlen(text));
        else
            require_valid_pattern(&translation);
        aps_tags_fault(text);
    }
    aps_arena_release(&arena);
    return 0;
}
