#include "mutate/digits.h"

#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "value/formats.h"
#include "value/moment.h"
#include "value/shape.h"

/* From -9 to 9, and never 0. */
static int mutator_delta(struct mutator *mutator)
{
    int size = (int)aps_random_below(&mutator->random, 9) + 1;
    return aps_random_below(&mutator->random, 2) ? size : -size;
}

/*
 * Changes the magnitude by `delta` at a digit, which `place` counts from the last. NULL if that
 * would pass zero: a mutant never changes sign.
 */
static const char *shift(struct aps_arena *arena, const struct numeral *number, size_t place,
                         int delta)
{
    struct numeral result;
    bool is_negative = numeral_is_negative(number);
    const char *text = numeral_plus_at(arena, number, is_negative ? -delta : delta, place);
    read_numeral(aps_span_of(text), &result);
    return numeral_is_zero(&result) || numeral_is_negative(&result) == is_negative ? text : NULL;
}

/* The specification's numbers have no groups, unit or other base. */
static bool read_decimal(const char *value, struct numeral *number)
{
    return aps_scan_decimal(value, &(struct aps_decimal){0}) &&
           read_numeral(aps_span_of(value), number);
}

/* 0 for what fits an int32_t, and one more for each wider C type that the integer needs. */
static int width_class(const char *integer)
{
    struct aps_decimal number;
    uint64_t magnitude;
    if (!aps_scan_decimal(integer, &number) || !aps_to_natural(number.whole, &magnitude))
        return 4;
    if (aps_span_is(number.sign, "-"))
        return 2 * (magnitude > (uint64_t)INT32_MAX + 1) +
               2 * (magnitude > (uint64_t)INT64_MAX + 1);
    return (magnitude > INT32_MAX) + (magnitude > UINT32_MAX) + (magnitude > INT64_MAX);
}

const char *mutate_integer(struct mutator *mutator, const char *value)
{
    struct numeral number;
    if (!read_decimal(value, &number) || !numeral_is_integer(&number))
        return NULL;
    int delta = mutator_delta(mutator);
    const char *mutated = shift(mutator->arena, &number, 0, delta);
    if (mutated && width_class(mutated) <= width_class(value))
        return mutated;
    return shift(mutator->arena, &number, 0, -delta);
}

/* A change in the last of many digits would slip through any tolerance, and prove nothing. */
static size_t second_significant_place(struct aps_arena *arena, const struct numeral *number)
{
    size_t significant = numeral_significant_digits(arena, number);
    if (significant == 0)
        return number->fraction.length ? number->fraction.length - 1 : 0;
    return significant > 1 ? significant - 2 : 0;
}

static const char *shift_float(struct mutator *mutator, const struct numeral *number, size_t place,
                               double original)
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
    struct numeral number;
    double original;
    if (!read_decimal(value, &number) || (!aps_to_double(value, &original) && original != 0))
        return NULL;
    const char *mutated =
        shift_float(mutator, &number, second_significant_place(mutator->arena, &number), original);
    if (mutated)
        return mutated;

    /* What is left is zero, or next to it, with an exponent or digits beyond a double's reach. */
    return aps_format(mutator->arena, "%d%s%s", abs(mutator_delta(mutator)),
                      number.point.length ? ".0" : "", number.exponent.length ? "e0" : "");
}

/* By less than a month. timegm() would count leap seconds in some time zones. */
static void add_days(struct moment *moment, int days)
{
    moment->day += days;
    if (moment->day < 1) {
        moment->year -= moment->month == 1;
        moment->month = (moment->month + 10) % 12 + 1;
        moment->day += days_in_month(moment->year, moment->month);
    } else if (moment->day > days_in_month(moment->year, moment->month)) {
        moment->day -= days_in_month(moment->year, moment->month);
        moment->year += moment->month == 12;
        moment->month = moment->month % 12 + 1;
    }
}

static struct moment shifted(struct aps_arena *arena, struct moment moment, int delta)
{
    char *fraction = aps_copy(arena, moment.fraction);
    int carry = delta;
    for (size_t i = moment.fraction.length; i-- > 0;) {
        int sum = fraction[i] - '0' + carry, digit = (sum + 10) % 10;
        fraction[i] = (char)('0' + digit);
        carry = (sum - digit) / 10;
    }
    moment.fraction.start = fraction;

    int unit = moment.has_time ? MINUTE : DAY;
    int seconds = moment.seconds + carry * (moment.has_seconds ? 1 : unit);
    moment.seconds = (seconds % DAY + DAY) % DAY;
    if (moment.has_date)
        add_days(&moment, (seconds - moment.seconds) / DAY);
    return moment;
}

static const char *write_moment(struct aps_arena *arena, const struct moment *moment)
{
    struct aps_builder text;
    FILE *out = aps_builder_open(&text);
    if (moment->has_date)
        fprintf(out, "%04d-%02d-%02d%s", moment->year, moment->month, moment->day,
                moment->has_time ? "T" : "");
    if (moment->has_time)
        fprintf(out, "%02d:%02d", moment->seconds / HOUR, moment->seconds % HOUR / MINUTE);
    if (moment->has_seconds)
        fprintf(out, ":%02d", moment->seconds % MINUTE);
    if (moment->fraction.length)
        fprintf(out, ".%.*s", APS_SPAN_ARGS(moment->fraction));
    fputs(moment->zone, out);
    return aps_builder_close(&text, arena);
}

const char *mutate_moment(struct mutator *mutator, const char *value)
{
    struct moment original;
    if (!read_moment(value, &original))
        return NULL;
    int delta = mutator_delta(mutator);
    struct moment moment = shifted(mutator->arena, original, delta);
    if (moment.year != original.year && (moment.year < 1 || moment.year > LAST_YEAR))
        moment = shifted(mutator->arena, original, -delta);
    return write_moment(mutator->arena, &moment);
}

const char *mutate_duration(struct mutator *mutator, const char *value)
{
    struct spans amounts = {0};
    if (!read_duration(mutator->arena, value, &amounts))
        return NULL;

    struct aps_span chosen = amounts.items[aps_random_below(&mutator->random, amounts.count)];
    const char *amount = aps_copy(mutator->arena, chosen);
    const char *mutated =
        strchr(amount, '.') ? mutate_float(mutator, amount) : mutate_integer(mutator, amount);
    return mutated ? aps_splice(mutator->arena, value, chosen, mutated) : NULL;
}

static const char *with_character(struct aps_arena *arena, const char *value, const char *at,
                                  char character)
{
    return aps_splice(arena, value, (struct aps_span){at, 1}, (const char[]){character, '\0'});
}

/* A letter stays a letter of its case, and a decimal digit stays one. `least` may rule out 0. */
static const char *change_digit(struct mutator *mutator, const char *value, const char *at,
                                int least, int radix)
{
    int digit = digit_value(*at), end = radix < 10 ? radix : 10;
    if (digit >= 10) {
        least = 10;
        end = 16;
    }
    int other = digit;
    while (other == digit)
        other = least + (int)aps_random_below(&mutator->random, (size_t)(end - least));
    return with_character(mutator->arena, value, at, (char)(*at + other - digit));
}

/* The last whole digit changes, so that widths stay and a tolerance does not hide it. */
static const char *mutate_numeral(struct mutator *mutator, const struct shape *shape)
{
    const struct numeral *numeral = &shape->numeral;
    struct aps_span whole = numeral->whole;
    const char *at = whole.length ? &whole.start[whole.length - 1] : numeral->fraction.start;
    return change_digit(mutator, shape->text, at, numeral->radix > 2 && whole.length <= 1,
                        numeral->radix);
}

/* What a field of unknown meaning can safely become: it may be a month, an hour, a day, ... */
static bool stays_in_range(struct aps_span before, struct aps_span after)
{
    static const uint64_t limits[] = {12, 23, 28, 29, 30, 31, 32, 59, UINT8_MAX, UINT16_MAX};
    uint64_t old, new;
    if (before.length > 1 && before.start[0] != '0' && after.start[0] == '0')
        return false;
    if (!aps_to_natural(before, &old) || !aps_to_natural(after, &new))
        return true;
    for (size_t i = 0; i < APS_COUNT(limits); i++)
        if (old <= limits[i])
            return new >= 1 && new <= limits[i];
    return true;
}

/* The date, time or address that holds the run, if it is in one. */
static const char *token_around(struct aps_arena *arena, const char *value, struct aps_span run)
{
    static const char characters[] = APS_DIGITS ".:/-";
    const char *start = run.start, *end = run.start + strspn(run.start, characters);
    while (start > value && strchr(characters, start[-1]))
        start--;
    start += strcspn(start, APS_DIGITS);
    while (!aps_is_digit(end[-1]))
        end--;
    return aps_copy(arena, aps_span_between(start, end));
}

/* Tries the run's digits from the last. NULL if every change of one makes the value invalid. */
static const char *mutate_run(struct mutator *mutator, const char *value, struct aps_span run)
{
    struct aps_arena *arena = mutator->arena;
    unsigned formats = formats_of(value), inner = formats_of(token_around(arena, value, run));
    size_t first = aps_random_below(&mutator->random, 9);
    for (size_t place = run.length; place-- > 0;) {
        for (size_t i = 0; i < 9; i++) {
            size_t digit = ((size_t)digit_value(run.start[place]) + 1 + (first + i) % 9) % 10;
            const char *mutated =
                with_character(arena, value, run.start + place, APS_DIGITS[digit]);
            struct aps_span changed = {mutated + (run.start - value), run.length};
            if (stays_in_range(run, changed) && keeps_formats(mutated, formats) &&
                keeps_formats(token_around(arena, mutated, changed), inner))
                return mutated;
        }
    }
    return NULL;
}

/* The hexadecimal digits after the run, if the run is just the 0 of their marker. */
static size_t marked_digits(struct aps_span run)
{
    if (!aps_span_is(run, "0") || aps_lower(run.start[1]) != 'x')
        return 0;
    return strspn(run.start + 2, HEX_DIGITS);
}

const char *mutate_digit(struct mutator *mutator, const char *value)
{
    struct shape shape = read_shape(mutator->arena, value);
    struct spans runs = digit_runs(mutator->arena, aps_span_of(value));
    if (shape.kind == SHAPE_NUMBER)
        return mutate_numeral(mutator, &shape);
    if (runs.count == 0 && shape.is_hex && strpbrk(value, " :-")) {
        struct aps_span byte =
            shape.parts.items[aps_random_below(&mutator->random, shape.parts.count)];
        return change_digit(mutator, value, &byte.start[byte.length - 1], 0, 16);
    }

    size_t first = runs.count ? aps_random_below(&mutator->random, runs.count) : 0;
    for (size_t i = 0; i < runs.count; i++) {
        struct aps_span run = runs.items[(first + i) % runs.count];
        if (marked_digits(run))
            return change_digit(mutator, value, run.start + 1 + marked_digits(run), 0, 16);
        const char *mutated = mutate_run(mutator, value, run);
        if (mutated)
            return mutated;
    }
    return NULL;
}
