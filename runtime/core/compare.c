/* The string and memory assertions. */
#include <acceptance.h>

enum { MOST_BYTES_SHOWN = 64 };

/* `comparison` is one of == != < <= > >=. */
static bool holds(const char *comparison, int order)
{
    if (comparison[0] == '!')
        return order != 0;
    if (order == 0)
        return comparison[1] == '=';
    return comparison[0] == (order < 0 ? '<' : '>');
}

_Noreturn static void fail_with(const struct aps_comparison_ *written, const char *left,
                                const char *right)
{
    const char *left_quote = left ? "\"" : "", *right_quote = right ? "\"" : "";
    bool are_unequal_texts = left && right && written->sign[0] == '=';
    aps_comparison_failed_(
        written->file, written->line, are_unequal_texts ? APS_TEXT_T_ : APS_NO_T_, left, right,
        "Assertion '%s %s %s' failed: %s == %s%s%s, %s == %s%s%s", written->left, written->sign,
        written->right, written->left, left_quote, left ? left : "(null)", left_quote,
        written->right, right_quote, right ? right : "(null)", right_quote);
}

void aps_compare_strings_(const struct aps_comparison_ *comparison, const char *left,
                          const char *right, bool allows_null)
{
    bool passed = left && right ? holds(comparison->sign, __builtin_strcmp(left, right))
                                : allows_null && holds(comparison->sign, left != right);
    if (!passed)
        fail_with(comparison, left, right);
}

static const char *in_hex(char text[2 * MOST_BYTES_SHOWN + 3], const unsigned char *bytes,
                          size_t size)
{
    static const char digits[] = "0123456789abcdef";
    char *end = text;
    for (size_t i = 0; i < size && i < MOST_BYTES_SHOWN; i++) {
        *end++ = digits[bytes[i] >> 4];
        *end++ = digits[bytes[i] & 0xF];
    }
    if (size > MOST_BYTES_SHOWN) {
        *end++ = '.';
        *end++ = '.';
    }
    *end = '\0';
    return text;
}

void aps_compare_memory_(const struct aps_comparison_ *comparison, const void *left,
                         const void *right, size_t size)
{
    char left_text[2 * MOST_BYTES_SHOWN + 3], right_text[sizeof left_text];
    if (!holds(comparison->sign, size ? __builtin_memcmp(left, right, size) : 0))
        fail_with(comparison, in_hex(left_text, left, size), in_hex(right_text, right, size));
}
