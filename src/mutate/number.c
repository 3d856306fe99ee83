/* Integers and floats. The arithmetic is on decimal digits, so length and notation are kept. */
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "mutate/rules.h"

int add_to_digits(char *digits, size_t count, int delta)
{
    while (count > 0 && delta != 0) {
        int sum = digits[--count] - '0' + delta;
        int digit = (sum % 10 + 10) % 10;
        digits[count] = (char)('0' + digit);
        delta = (sum - digit) / 10;
    }
    return delta;
}

static struct aps_span without_leading_zeros(struct aps_span digits)
{
    while (digits.length && digits.start[0] == '0')
        digits = aps_span_after(digits, 1);
    return digits;
}

static bool is_zero(const struct aps_decimal *number)
{
    return without_leading_zeros(number->whole).length +
               without_leading_zeros(number->fraction).length ==
           0;
}

/*
 * Changes the magnitude by `delta` at the digit with index `place`, counting whole and fraction as
 * one run. NULL if that would pass zero: a mutant never changes sign.
 */
static const char *shift(struct aps_arena *arena, const struct aps_decimal *number, size_t place,
                         int delta)
{
    char *digits = aps_format(arena, "0%.*s%.*s", APS_SPAN_ARGS(number->whole),
                              APS_SPAN_ARGS(number->fraction));
    if (add_to_digits(digits, place + 2, delta) < 0)
        return NULL;

    bool padded = number->whole.length > 1 && number->whole.start[0] == '0';
    size_t least = padded ? number->whole.length : number->whole.length > 0;
    struct aps_span whole = {digits, number->whole.length + 1};
    while (whole.length > least && whole.start[0] == '0')
        whole = aps_span_after(whole, 1);

    struct aps_span sign = number->sign;
    if (aps_span_is(sign, "-") && (is_zero(number) || digits[strspn(digits, "0")] == '\0'))
        sign.length = 0;
    return aps_format(arena, "%.*s%.*s%.*s%s%.*s", APS_SPAN_ARGS(sign), APS_SPAN_ARGS(whole),
                      APS_SPAN_ARGS(number->point), whole.start + whole.length,
                      APS_SPAN_ARGS(number->exponent));
}

/* 0 for what fits an int32_t, and one more for each wider C type that the integer needs. */
static int width_class(const char *integer)
{
    struct aps_decimal number;
    uint64_t magnitude;
    if (!aps_scan_decimal(integer, &number) || !aps_to_natural(number.whole, &magnitude))
        return 4;
    if (aps_span_is(number.sign, "-"))
        return magnitude <= (uint64_t)INT32_MAX + 1   ? 0
               : magnitude <= (uint64_t)INT64_MAX + 1 ? 2
                                                      : 4;
    return (magnitude > INT32_MAX) + (magnitude > UINT32_MAX) + (magnitude > INT64_MAX);
}

const char *mutate_integer(struct mutator *mutator, const char *value)
{
    struct aps_decimal number;
    if (!aps_scan_decimal(value, &number) || !aps_decimal_is_integer(&number))
        return NULL;
    int delta = mutator_delta(mutator);
    const char *mutated = shift(mutator->arena, &number, number.whole.length - 1, delta);
    if (mutated && width_class(mutated) <= width_class(value))
        return mutated;
    return shift(mutator->arena, &number, number.whole.length - 1, -delta);
}

/* A change in the last of many digits would slip through any tolerance, and prove nothing. */
static size_t second_significant_place(const struct aps_decimal *number)
{
    size_t count = number->whole.length + number->fraction.length;
    size_t significant = without_leading_zeros(number->whole).length;
    significant +=
        significant ? number->fraction.length : without_leading_zeros(number->fraction).length;
    if (significant == 0)
        return number->whole.length - (number->fraction.length == 0);
    return count - significant + (significant > 1);
}

static const char *shift_float(struct mutator *mutator, const struct aps_decimal *number,
                               size_t place, double original)
{
    /* Among the very smallest doubles, most deltas round to the same value. */
    int first = mutator_delta(mutator);
    const int deltas[] = {first, -first, 9, -9};
    for (size_t i = 0; i < APS_COUNT(deltas); i++) {
        const char *mutated = shift(mutator->arena, number, place, deltas[i]);
        double value;
        if (mutated && aps_to_double(mutated, &value) && value != original)
            return mutated;
    }
    return NULL;
}

const char *mutate_float(struct mutator *mutator, const char *value)
{
    struct aps_decimal number;
    double original;
    if (!aps_scan_decimal(value, &number) || (!aps_to_double(value, &original) && original != 0))
        return NULL;
    const char *mutated =
        shift_float(mutator, &number, second_significant_place(&number), original);
    if (mutated)
        return mutated;

    /* What is left is zero, or next to it, with an exponent or digits beyond a double's reach. */
    return aps_format(mutator->arena, "%d%s%s", abs(mutator_delta(mutator)),
                      number.point.length ? ".0" : "", number.exponent.length ? "e0" : "");
}
