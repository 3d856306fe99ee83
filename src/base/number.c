#include "base/number.h"

#include <errno.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static struct aps_span take(const char **at, const char *accepted, size_t most)
{
    size_t length = strspn(*at, accepted);
    struct aps_span taken = {*at, length < most ? length : most};
    *at += taken.length;
    return taken;
}

bool aps_scan_decimal(const char *text, struct aps_decimal *decimal)
{
    decimal->sign = take(&text, "+-", 1);
    decimal->whole = take(&text, APS_DIGITS, SIZE_MAX);
    decimal->point = take(&text, ".", 1);
    decimal->fraction = take(&text, APS_DIGITS, SIZE_MAX);
    decimal->exponent = aps_span_of(text);
    if (take(&text, "eE", 1).length) {
        take(&text, "+-", 1);
        if (!take(&text, APS_DIGITS, SIZE_MAX).length)
            return false;
    }
    return *text == '\0' && decimal->whole.length + decimal->fraction.length > 0;
}

bool aps_decimal_is_integer(const struct aps_decimal *decimal)
{
    return decimal->point.length == 0 && decimal->exponent.length == 0;
}

/* The code under test may have chosen a locale with a decimal comma. */
bool aps_to_double(const char *decimal_text, double *value)
{
    locale_t plain = aps_allocated(newlocale(LC_ALL_MASK, "C", (locale_t)0));
    locale_t chosen = uselocale(plain);
    errno = 0;
    *value = strtod(decimal_text, NULL);
    bool vanished = errno == ERANGE && *value == 0;
    uselocale(chosen);
    freelocale(plain);
    return isfinite(*value) && !vanished;
}

bool aps_to_natural(struct aps_span digits, uint64_t *value)
{
    *value = 0;
    for (size_t i = 0; i < digits.length; i++) {
        unsigned digit = (unsigned)(digits.start[i] - '0');
        if (digit > 9 || *value > (UINT64_MAX - digit) / 10)
            return false;
        *value = *value * 10 + digit;
    }
    return digits.length > 0;
}
