#include "probe/vary_number.h"

#include <float.h>

#include "probe/vary_parts.h"
#include "value/formats.h"

enum { MOST_FIELDS_PROBED = 16 };

static void add_number(struct variation *variation, struct variant variant)
{
    add_in_place_of(variation, variation->shape.core, variant);
}

/* "100,200,300" may be a list as well, and each change to that list is another number too. */
static void add_variants_as_list(struct variation *variation)
{
    struct shape number = variation->shape;
    struct aps_span whole = number.numeral.whole;
    if (number.numeral.separator != ',' || whole.length != number.core.length ||
        whole.length % 4 != 3)
        return;
    struct spans groups = digit_runs(variation->arena, whole);
    for (size_t i = 0; i < groups.count; i++)
        if (groups.items[i].start[0] == '0')
            return;
    variation->shape.kind = SHAPE_LIST;
    variation->shape.parts = groups;
    add_part_variants(variation);
    variation->shape = number;
}

/* No accessor reads "10 km", and the sscanf("%d km") that does cannot tell that 2^32 overflows. */
static void add_wrapped_numbers(struct variation *variation)
{
    const struct numeral *numeral = &variation->shape.numeral;
    int widest = numeral->unit.length || numeral->currency.length ? 16 : 32;
    for (int bits = 8; bits <= widest; bits *= 2)
        add_number(variation, (struct variant){.kind = PROBE_WRAPPED,
                                               .text = numeral_plus(variation->arena, numeral,
                                                                    INT64_C(1) << bits),
                                               .is_extreme = true});
}

/* aps_double() says so. With strtod(), the sign is a huge number that a double holds exactly. */
static bool may_be_a_double(const struct variation *variation)
{
    const struct numeral *numeral = &variation->shape.numeral;
    double value;
    if (variation->request->reading != APS_AS_TEXT)
        return variation->request->reading == APS_AS_DOUBLE;
    return numeral->whole.length > DBL_DIG && numeral_is_integer(numeral) &&
           numeral_to_double(numeral, &value) &&
           aps_span_is(numeral->whole,
                       aps_format(variation->arena, "%.0f", value < 0 ? -value : value));
}

/*
 * For a tolerance of less than one unit. A whole number is taken to be exact. One with decimals may
 * have been rounded to them, and then passes on one side of it, but not more than half a unit off
 * on both. Where a float has no digit to spare, even an exact check could not tell.
 */
static void add_fractions(struct variation *variation)
{
    struct numeral finer = variation->shape.numeral;
    bool is_whole = finer.fraction.length == 0;
    if (finer.radix != 10 || finer.exponent.length ||
        finer.whole.length + finer.fraction.length > FLT_DIG)
        return;
    finer.point = aps_span_of(".");
    finer.fraction =
        aps_span_of(aps_format(variation->arena, "%.*s0", APS_SPAN_ARGS(finer.fraction)));
    for (int side = 1; side >= -1; side -= 2)
        add_number(variation,
                   (struct variant){
                       .kind = PROBE_FRACTION,
                       .exempted_by = PROBE_BIT(PROBE_HIGHER) | PROBE_BIT(PROBE_LOWER),
                       .text = numeral_plus(variation->arena, &finer, is_whole ? side : 6 * side),
                       .is_extreme = true,
                       .needs_next = !is_whole && side > 0,
                   });
}

/* A check that allows smaller values allows these too, so exempting those exempts them. */
static void add_cut(struct variation *variation, struct aps_span kept)
{
    const struct shape *shape = &variation->shape;
    struct numeral cut;
    bool is_number = shape->kind == SHAPE_NUMBER;
    if (is_number && (!read_numeral(kept, &cut) || !numerals_share_unit(&cut, &shape->numeral) ||
                      numerals_are_equal(&cut, &shape->numeral)))
        return;
    unsigned exempted_by = PROBE_BIT(PROBE_SHORTER) | PROBE_BIT(PROBE_LOWER);
    if (is_number && (numeral_is_negative(&shape->numeral) || !numeral_is_integer(&shape->numeral)))
        exempted_by |= PROBE_BIT(PROBE_HIGHER);
    add_number(variation, (struct variant){.kind = PROBE_SHORTER,
                                           .exempted_by = exempted_by,
                                           .text = aps_copy(variation->arena, kept),
                                           .is_extreme = true});
}

/* For a check that searches for the digits as text. Only a digit that counts is cut off. */
static void add_cuts(struct variation *variation)
{
    struct aps_span core = variation->shape.core;
    char last = core.start[core.length - 1];
    if (variation->request->is_input)
        return;
    if (variation->shape.kind == SHAPE_NUMBER || (aps_is_digit(last) && last != '0'))
        add_cut(variation, (struct aps_span){core.start, core.length - 1});
    if (variation->request->reading == APS_AS_TEXT && aps_is_digit(*core.start) &&
        *core.start != '0')
        add_cut(variation, aps_span_after(core, 1));
}

/* A number in hexadecimal or binary stands for bits, so it is given no sign. */
void add_number_variants(struct variation *variation)
{
    struct aps_arena *arena = variation->arena;
    const struct numeral *numeral = &variation->shape.numeral;
    bool is_zero = numeral_is_zero(numeral), is_bits = numeral->radix != 10;
    variation->is_double = may_be_a_double(variation);
    const char *(*next)(struct aps_arena *, const struct numeral *, int) =
        variation->is_double ? numeral_next_double : numeral_next;

    add_number(
        variation,
        (struct variant){.kind = PROBE_HIGHER, .text = next(arena, numeral, 1), .is_near = true});
    if (!is_zero || !is_bits)
        add_number(variation, (struct variant){.kind = PROBE_LOWER,
                                               .text = next(arena, numeral, -1),
                                               .is_near = true,
                                               .is_extreme = is_zero});
    if (!is_zero && (!is_bits || numeral->sign.length))
        add_number(variation, (struct variant){.kind = PROBE_NEGATED,
                                               .text = numeral_times(arena, numeral, -1),
                                               .is_extreme = true});
    if (numeral_is_integer(numeral))
        add_wrapped_numbers(variation);
    if (variation->request->reading == APS_AS_DOUBLE && !variation->request->is_input)
        add_fractions(variation);
    add_variants_as_list(variation);
    add_cuts(variation);
}

static const char *thousandfold(struct aps_arena *arena, const struct numeral *numeral)
{
    if (!numeral_is_zero(numeral))
        return numeral_times(arena, numeral, 1000);
    struct numeral thousand = *numeral;
    thousand.whole = aps_span_of("1");
    return numeral_times(arena, &thousand, 1000);
}

/* Zero has no thousandfold, so it gets 1000. */
void add_far_number_variants(struct variation *variation)
{
    const struct numeral *numeral = &variation->shape.numeral;
    bool is_negative = numeral_is_negative(numeral);
    if (!numeral_is_zero(numeral))
        add_number(variation, (struct variant){.kind = PROBE_ZERO,
                                               .exempted_by = PROBE_BIT(is_negative ? PROBE_HIGHER
                                                                                    : PROBE_LOWER),
                                               .text = numeral_times(variation->arena, numeral, 0),
                                               .is_extreme = true});
    add_number(variation,
               (struct variant){.kind = PROBE_THOUSANDFOLD,
                                .exempted_by = PROBE_BIT(is_negative ? PROBE_LOWER : PROBE_HIGHER),
                                .text = thousandfold(variation->arena, numeral),
                                .is_extreme = true});
}

/* Adds the first of these moves that leaves the value valid. */
static void add_move(struct variation *variation, size_t field, int direction, const int *distances,
                     size_t count)
{
    const char *text = NULL;
    for (size_t i = 0; i < count && !text; i++)
        text =
            with_field_moved(variation->arena, &variation->shape, field, direction * distances[i]);
    if (text)
        add_variant(variation, (struct variant){.kind = direction > 0 ? PROBE_HIGHER : PROBE_LOWER,
                                                .text = text});
}

/* The nearest month on that side that has the day. A name of three letters stays one. */
static void add_month_move(struct variation *variation, struct aps_span word, int direction)
{
    struct aps_arena *arena = variation->arena;
    const char *core = aps_copy(arena, variation->shape.core);
    for (int month = month_named(word) + direction; month >= 1 && month <= 12; month += direction) {
        char *name = in_case_of(arena, word, month_name(month));
        if (word.length == 3 && !aps_span_is_any_case(word, "may"))
            name[3] = '\0';
        if (formats_of(aps_splice(arena, core, first_word(core), name))) {
            add_splice(variation, direction > 0 ? PROBE_HIGHER : PROBE_LOWER, word, name);
            return;
        }
    }
}

/* A month's name is a field, and so is "am" or "pm". */
static void add_word_moves(struct variation *variation)
{
    struct aps_span word = first_word(variation->shape.core.start);
    if (variation->shape.formats & FORMAT_NAMED_MONTH) {
        add_month_move(variation, word, 1);
        add_month_move(variation, word, -1);
    } else if ((variation->shape.formats & FORMAT_CLOCK) && word.length) {
        bool is_morning = aps_span_is_any_case(word, "am");
        add_splice(variation, is_morning ? PROBE_HIGHER : PROBE_LOWER, word,
                   in_case_of(variation->arena, word, is_morning ? "pm" : "am"));
    }
}

/* The 31st needs a month that has one, and 29 February a leap year. */
void add_field_variants(struct variation *variation)
{
    static const int distances[] = {1, 2, 4, 8};
    size_t count = variation->shape.parts.count;
    for (size_t field = 0; field < count; field++) {
        if (field >= MOST_FIELDS_PROBED - 1 && field + 1 < count)
            continue;
        add_move(variation, field, 1, distances, APS_COUNT(distances));
        add_move(variation, field, -1, distances, APS_COUNT(distances));
    }
    add_word_moves(variation);
    if (!variation->shape.has_words)
        add_cuts(variation);
}

/* The weightiest field moves as far as it can: the first, or a year that is written last. */
void add_far_field_variants(struct variation *variation)
{
    static const int distances[] = {100, 48, 20, 16, 12, 8, 6, 4, 2};
    const struct shape *shape = &variation->shape;
    bool ends_in_year =
        shape->formats & (FORMAT_DAY_FIRST | FORMAT_MONTH_FIRST | FORMAT_NAMED_MONTH);
    size_t field = ends_in_year ? shape->parts.count - 1 : 0;
    add_move(variation, field, 1, distances, APS_COUNT(distances));
    add_move(variation, field, -1, distances, APS_COUNT(distances));
}
