#include "value/numeral.h"

#include <string.h>

#include "base/number.h"

/* Room for what an int64_t adds to a binary number. */
enum { SPARE_DIGITS = 64 };

/* So that the difference of two counts of units fits an int64_t. */
#define MOST_UNITS (INT64_MAX / 2)

/* The digits of the whole part and the fraction as one run, behind spare zeros. */
struct digits {
    unsigned char *values;
    size_t count;
    bool is_negative;
};

static bool has_nonzero_digit(struct aps_span text)
{
    for (size_t i = 0; i < text.length; i++)
        if (digit_value(text.start[i]) % 16 != 0)
            return true;
    return false;
}

bool numeral_is_zero(const struct numeral *numeral)
{
    return !has_nonzero_digit(numeral->whole) && !has_nonzero_digit(numeral->fraction);
}

bool numeral_is_negative(const struct numeral *numeral)
{
    return aps_span_is(numeral->sign, "-") && !numeral_is_zero(numeral);
}

bool numeral_is_integer(const struct numeral *numeral)
{
    return numeral->point.length == 0 && numeral->exponent.length == 0;
}

static struct digits digits_of(struct aps_arena *arena, const struct numeral *numeral)
{
    size_t room = SPARE_DIGITS + numeral->whole.length + numeral->fraction.length;
    struct digits digits = {APS_NEW(arena, unsigned char, room), SPARE_DIGITS,
                            numeral_is_negative(numeral)};
    const struct aps_span parts[] = {numeral->whole, numeral->fraction};
    for (size_t p = 0; p < APS_COUNT(parts); p++)
        for (size_t i = 0; i < parts[p].length; i++)
            if (parts[p].start[i] != numeral->separator)
                digits.values[digits.count++] = (unsigned char)digit_value(parts[p].start[i]);
    return digits;
}

/* Sets the first `count` digits to `factor` times themselves plus `carry`. Returns what is left. */
static int64_t multiply_and_add(struct digits *digits, size_t count, int radix, int factor,
                                int64_t carry)
{
    while (count-- > 0) {
        int64_t sum = (int64_t)digits->values[count] * factor + carry % radix;
        int64_t digit = (sum % radix + radix) % radix;
        digits->values[count] = (unsigned char)digit;
        carry = carry / radix + (sum - digit) / radix;
    }
    return carry;
}

static size_t leading_zeros(const struct digits *digits)
{
    size_t count = 0;
    while (count < digits->count && digits->values[count] == 0)
        count++;
    return count;
}

static const char *alphabet_of(const struct numeral *numeral)
{
    for (size_t i = 0; i < numeral->whole.length; i++)
        if (strchr("abcdef", numeral->whole.start[i]))
            return "0123456789abcdef";
    return "0123456789ABCDEF";
}

static const char *write_digits(struct aps_arena *arena, const struct numeral *numeral,
                                const struct digits *digits)
{
    size_t point = digits->count - numeral->fraction.length;
    size_t least = numeral->is_padded ? numeral->whole.length : numeral->whole.length > 0;
    size_t first = leading_zeros(digits);
    if (first > point - least)
        first = point - least;

    const char *alphabet = alphabet_of(numeral);
    char *text = APS_NEW(arena, char, 2 * (digits->count - first) + 2), *out = text;
    for (size_t i = first; i <= digits->count; i++) {
        if (i == point && numeral->point.length)
            *out++ = numeral->point.start[0];
        else if (numeral->separator && i > first && i < point && (point - i) % 3 == 0)
            *out++ = numeral->separator;
        if (i < digits->count)
            *out++ = alphabet[digits->values[i]];
    }
    return text;
}

static const char *write_numeral(struct aps_arena *arena, const struct numeral *numeral,
                                 const struct digits *digits)
{
    const char *sign = aps_span_is(numeral->sign, "+") ? "+" : "";
    if (digits->is_negative && leading_zeros(digits) < digits->count)
        sign = "-";
    return aps_format(arena, "%s%.*s%s%.*s%s%.*s%.*s", numeral->sign_is_first ? sign : "",
                      APS_SPAN_ARGS(numeral->currency), numeral->sign_is_first ? "" : sign,
                      APS_SPAN_ARGS(numeral->marker), write_digits(arena, numeral, digits),
                      APS_SPAN_ARGS(numeral->exponent), APS_SPAN_ARGS(numeral->unit));
}

const char *numeral_plus_at(struct aps_arena *arena, const struct numeral *numeral, int64_t units,
                            size_t place)
{
    struct digits digits = digits_of(arena, numeral);
    int64_t added = digits.is_negative ? -units : units;
    if (multiply_and_add(&digits, digits.count - place, numeral->radix, 1, added) < 0) {
        /* It crossed zero, and the digits hold the complement. */
        multiply_and_add(&digits, digits.count, numeral->radix, -1, 0);
        digits.is_negative = !digits.is_negative;
    }
    return write_numeral(arena, numeral, &digits);
}

const char *numeral_plus(struct aps_arena *arena, const struct numeral *numeral, int64_t units)
{
    return numeral_plus_at(arena, numeral, units, 0);
}

const char *numeral_times(struct aps_arena *arena, const struct numeral *numeral, int factor)
{
    struct digits digits = digits_of(arena, numeral);
    multiply_and_add(&digits, digits.count, numeral->radix, factor < 0 ? -factor : factor, 0);
    digits.is_negative = digits.is_negative != (factor < 0);
    return write_numeral(arena, numeral, &digits);
}

bool numeral_to_double(const struct numeral *numeral, double *value)
{
    struct aps_arena arena = {0};
    struct digits digits = digits_of(&arena, numeral);
    struct numeral plain = *numeral;
    plain.separator = '\0';
    plain.point.start = ".";
    bool fits = true;
    *value = 0;
    if (numeral->radix == 10) {
        fits = aps_to_double(aps_format(&arena, "%s%.*s", write_digits(&arena, &plain, &digits),
                                        APS_SPAN_ARGS(numeral->exponent)),
                             value);
    } else {
        for (size_t i = 0; i < digits.count; i++)
            *value = *value * numeral->radix + digits.values[i];
    }
    if (digits.is_negative)
        *value = -*value;
    aps_arena_release(&arena);
    return fits;
}

/* The number, counted in units of its digit number `decimals` after the point; cut toward zero. */
static bool count_units(const struct numeral *numeral, size_t decimals, int64_t *units)
{
    *units = 0;
    for (size_t i = 0; i < numeral->whole.length + decimals; i++) {
        char digit = '0';
        if (i < numeral->whole.length)
            digit = numeral->whole.start[i];
        else if (i - numeral->whole.length < numeral->fraction.length)
            digit = numeral->fraction.start[i - numeral->whole.length];
        if (digit == numeral->separator)
            continue;
        if (*units >= MOST_UNITS / numeral->radix)
            return false;
        *units = *units * numeral->radix + digit_value(digit);
    }
    if (numeral_is_negative(numeral))
        *units = -*units;
    return true;
}

bool numerals_are_equal(const struct numeral *left, const struct numeral *right)
{
    int64_t left_units, right_units;
    if (numeral_is_integer(left) && numeral_is_integer(right) &&
        count_units(left, 0, &left_units) && count_units(right, 0, &right_units))
        return left_units == right_units;
    double left_value, right_value;
    numeral_to_double(left, &left_value);
    numeral_to_double(right, &right_value);
    return left_value == right_value;
}

bool numerals_share_unit(const struct numeral *left, const struct numeral *right)
{
    return aps_spans_are_equal(aps_trim(left->unit), aps_trim(right->unit)) &&
           aps_spans_are_equal(aps_trim(left->currency), aps_trim(right->currency));
}

size_t numeral_significant_digits(struct aps_arena *arena, const struct numeral *numeral)
{
    struct digits digits = digits_of(arena, numeral);
    return digits.count - leading_zeros(&digits);
}

const char *numeral_next_double(struct aps_arena *arena, const struct numeral *numeral,
                                int direction)
{
    enum { DIGITS_OF_A_DOUBLE = 17, PLACES_TO_TRY = 20 };
    double original, value;
    if (!numeral_to_double(numeral, &original))
        return NULL;

    size_t significant = numeral_significant_digits(arena, numeral);
    size_t first = significant > DIGITS_OF_A_DOUBLE ? significant - DIGITS_OF_A_DOUBLE : 0;
    for (size_t place = first; place < first + PLACES_TO_TRY; place++) {
        const char *text = numeral_plus_at(arena, numeral, direction, place);
        struct numeral next;
        if (read_numeral(aps_span_of(text), &next) && numeral_to_double(&next, &value) &&
            value != original)
            return text;
    }
    return NULL;
}

const char *numeral_next(struct aps_arena *arena, const struct numeral *numeral, int direction)
{
    if (numeral_is_integer(numeral))
        return numeral_plus(arena, numeral, direction);
    return numeral_next_double(arena, numeral, direction);
}

bool numeral_in_units(const struct numeral *numeral, int64_t *units)
{
    return count_units(numeral, numeral->fraction.length, units);
}

bool numeral_distance(const struct numeral *from, const struct numeral *to, int64_t *units)
{
    int64_t start, end;
    if (!numerals_share_unit(from, to) || !aps_spans_are_equal(from->exponent, to->exponent) ||
        !count_units(from, from->fraction.length, &start) ||
        !count_units(to, from->fraction.length, &end))
        return false;
    *units = end - start;
    if (to->fraction.length > from->fraction.length)
        *units += *units < 0 ? -1 : 1;
    return true;
}
