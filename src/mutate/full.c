/*
 * The rules that the `full` dialect adds. Each makes one change and keeps the value's shape, so
 * that no handler can kill the mutant merely for being malformed.
 */
#include <string.h>

#include "base/number.h"
#include "mutate/rules.h"
#include "value/formats.h"
#include "value/shape.h"

static const char *mutate_part(struct mutator *mutator, const char *value, struct aps_span part)
{
    const char *mutated = apply_first_rule(mutator, aps_copy(mutator->arena, part));
    return aps_splice(mutator->arena, value, part,
                      aps_copy(mutator->arena, aps_trim(aps_span_of(mutated))));
}

/* An edit that breaks an escape is tried again. */
const char *mutate_quoted(struct mutator *mutator, const char *value)
{
    enum { ATTEMPTS = 50 };
    struct aps_span text = aps_span_of(value);
    if (!is_quoted(text))
        return NULL;
    struct aps_span inside = aps_trim((struct aps_span){value + 1, text.length - 2});
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        const char *mutated = mutate_part(mutator, value, inside);
        if (is_quoted(aps_span_of(mutated)))
            return mutated;
    }
    return NULL;
}

static bool is_unpaired(struct aps_span item, char mark, char partner)
{
    size_t marks = 0, partners = 0;
    for (size_t i = 0; i < item.length; i++) {
        marks += item.start[i] == mark;
        partners += item.start[i] == partner;
    }
    return mark == partner ? marks % 2 : marks > partners;
}

/* The bracket in the first item of `[a, b]` belongs to the list. */
static struct aps_span without_marks_of_the_list(struct aps_span item)
{
    static const char opening[] = "([{\"", closing[] = ")]}\"";
    for (;;) {
        item = aps_trim(item);
        const char *first = item.length ? strchr(opening, item.start[0]) : NULL;
        const char *last = item.length ? strchr(closing, item.start[item.length - 1]) : NULL;
        if (first && is_unpaired(item, *first, closing[first - opening]))
            item = aps_span_after(item, 1);
        else if (last && is_unpaired(item, *last, opening[last - closing]))
            item.length--;
        else
            return item;
    }
}

/* It picks the item that the portable rule picks, unless that one is blank. */
const char *mutate_list_in_place(struct mutator *mutator, const char *value)
{
    struct numeral numeral;
    if (!strchr(value, ',') || read_numeral(aps_span_of(value), &numeral))
        return NULL;
    struct spans items = {0};
    struct aps_span rest = aps_span_of(value);
    do
        aps_span_cut(&rest, ',', APS_APPEND(mutator->arena, items));
    while (rest.start);

    size_t first = aps_random_below(&mutator->random, items.count);
    for (size_t i = 0; i < items.count; i++) {
        struct aps_span item = without_marks_of_the_list(items.items[(first + i) % items.count]);
        if (item.length)
            return mutate_part(mutator, value, item);
    }
    return mutate_part(mutator, value, without_marks_of_the_list(items.items[first]));
}

const char *mutate_truth(struct mutator *mutator, const char *value)
{
    (void)mutator;
    return opposite_truth(aps_span_of(value));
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
    while (!strchr(APS_DIGITS, end[-1]))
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
    return strspn(run.start + 2, APS_DIGITS "abcdefABCDEF");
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
