/* The string and memory assertions as functions, for C++ and for devices. */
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

_Noreturn static void fail_with(const char *file, int line, const char *const spellings[3],
                                const char *left, const char *right)
{
    const char *left_quote = left ? "\"" : "", *right_quote = right ? "\"" : "";
    aps_assertion_failed_(file, line, "", "Assertion '%s %s %s' failed: %s == %s%s%s, %s == %s%s%s",
                          spellings[0], spellings[1], spellings[2], spellings[0], left_quote,
                          left ? left : "(null)", left_quote, spellings[2], right_quote,
                          right ? right : "(null)", right_quote);
}

void aps_compare_strings_(const char *file, int line, const char *const spellings[3],
                          const char *left, const char *right, bool null_equal, bool null_unequal)
{
    bool passed = left == right ? null_equal : null_unequal;
    if (left && right)
        passed = holds(spellings[1], __builtin_strcmp(left, right));
    if (!passed)
        fail_with(file, line, spellings, left, right);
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

void aps_compare_memory_(const char *file, int line, const char *const spellings[3],
                         const void *left, const void *right, size_t size)
{
    char left_text[2 * MOST_BYTES_SHOWN + 3], right_text[sizeof left_text];
    if (!holds(spellings[1], size ? __builtin_memcmp(left, right, size) : 0))
        fail_with(file, line, spellings, in_hex(left_text, left, size),
                  in_hex(right_text, right, size));
}
