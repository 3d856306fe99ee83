#include "suggest/learn.h"

#include <string.h>

#include "value/alter.h"

enum { MOST_GUESSED_VALUES = 8 };

/* The operands count in the cell's last digit, as cents do for "$12.50". Its notation stays. */
static const char *learnt_in_units(struct aps_arena *arena, const char *text, const char *expected,
                                   const char *actual)
{
    struct shape cell = read_shape(arena, text);
    struct numeral wanted, got;
    int64_t held, units, distance;
    if (cell.kind != SHAPE_NUMBER || !read_numeral(aps_span_of(expected), &wanted) ||
        !read_numeral(aps_span_of(actual), &got) || !numeral_is_integer(&wanted) ||
        !numeral_is_integer(&got) || !numeral_in_units(&cell.numeral, &held) ||
        !numeral_in_units(&wanted, &units) || held != units ||
        !numeral_distance(&wanted, &got, &distance))
        return NULL;
    return aps_splice(arena, text, cell.core, numeral_plus(arena, &cell.numeral, distance));
}

/* 0.3 is tried before 0.30000000000000004, since the check may have a tolerance. */
static const char *learnt_number(struct aps_arena *arena, const char *text, const char *expected,
                                 const char *actual)
{
    struct shape cell = read_shape(arena, text);
    struct numeral wanted, got;
    double value;
    if (cell.kind != SHAPE_NUMBER || !read_numeral(aps_span_of(expected), &wanted) ||
        !read_numeral(aps_span_of(actual), &got))
        return NULL;
    const char *number =
        numeral_is_integer(&cell.numeral) ? learnt_in_units(arena, text, expected, actual) : NULL;
    if (number)
        return number;
    if (!numerals_are_equal(&cell.numeral, &wanted) || !numeral_to_double(&got, &value))
        return NULL;
    number = numeral_is_integer(&got) ? actual : aps_format(arena, "%.10g", value);
    if (strcmp(number, text) == 0)
        number = actual;
    return aps_format(arena, "%.*s%s%.*s", APS_SPAN_ARGS(cell.numeral.currency), number,
                      APS_SPAN_ARGS(cell.numeral.unit));
}

static const char *learnt_whole(struct aps_arena *arena, const char *cell, const char *expected,
                                const char *actual)
{
    const char *number = learnt_number(arena, cell, expected, actual);
    return number || strcmp(cell, expected) != 0 ? number : actual;
}

/* The cell is a part of what is expected, as in a doc string. The rest must be as it was. */
static const char *learnt_part(struct aps_arena *arena, const char *cell, const char *expected,
                               const char *actual)
{
    size_t length = strlen(actual);
    for (const char *at = expected; *at && (at = strstr(at, cell)); at++) {
        size_t before = (size_t)(at - expected), after = strlen(at) - strlen(cell);
        if (before + after <= length && strncmp(actual, expected, before) == 0 &&
            aps_ends_with(actual, at + strlen(cell)))
            return aps_copy(arena, (struct aps_span){actual + before, length - before - after});
    }
    return NULL;
}

/* A word may be a number, such as -1.5. */
static bool is_in_word(const char *at)
{
    unsigned char byte = (unsigned char)at[*at == '.' || *at == '-'];
    return byte >= 0x80 || aps_is_in_name((char)byte);
}

/* What lies in one line of the text between `before` and `after`. If one is empty, it is a word. */
static const char *text_between(struct aps_arena *arena, const char *text, const char *before,
                                const char *after)
{
    const char *landmark = *before ? before : after;
    for (const char *at = text; *landmark && (at = strstr(at, landmark)); at++) {
        const char *start = at + strlen(before), *end = *after ? strstr(start, after) : start;
        while (!*before && start > text && is_in_word(start - 1))
            start--;
        while (!*after && is_in_word(end))
            end++;
        if (end && end > start && !memchr(start, '\n', (size_t)(end - start)))
            return aps_copy(arena, aps_span_between(start, end));
    }
    return NULL;
}

/* What is expected need only be somewhere in the text. The words around the cell show where. */
static const char *learnt_within(struct aps_arena *arena, const char *cell, const char *expected,
                                 const char *actual)
{
    for (const char *at = expected; *cell && (at = strstr(at, cell)); at++) {
        const char *before = aps_copy(arena, aps_span_between(expected, at));
        const char *text = text_between(arena, actual, before, at + strlen(cell));
        if (text)
            return text;
    }
    return NULL;
}

bool is_only_part_of_a_word(struct aps_arena *arena, const char *cell, const char *wrong,
                            struct aps_operands operands)
{
    const char *text = learnt_within(arena, wrong, operands.right, operands.left);
    if (!text && strcmp(wrong, operands.right) == 0)
        text = operands.left;
    if (!text || !*cell || !strstr(text, cell))
        return false;
    for (const char *at = text; (at = strstr(at, cell)); at++)
        if ((at == text || !is_in_word(at - 1)) && !is_in_word(at + strlen(cell)))
            return false;
    return true;
}

/* The ways in which an operand may hold a cell, the likeliest first. */
static const char *(*const WAYS[])(struct aps_arena *, const char *, const char *, const char *) = {
    learnt_whole, learnt_in_units, learnt_part, learnt_within};

static bool learn_in_way(struct aps_arena *arena, const char **cell, struct aps_operands operands,
                         size_t way)
{
    const char *const sides[] = {operands.left, operands.right};
    for (size_t side = 0; operands.type && side < 2; side++) {
        const char *text = WAYS[way](arena, *cell, sides[1 - side], sides[side]);
        if (text && fits_in_a_cell(text) && strcmp(text, *cell) != 0) {
            *cell = aps_copy_text(arena, text);
            return true;
        }
    }
    return false;
}

bool learn_cell(struct aps_arena *arena, const char **cell, struct aps_operands operands)
{
    for (size_t way = 0; way < APS_COUNT(WAYS); way++)
        if (learn_in_way(arena, cell, operands, way))
            return true;
    return false;
}

/* Cells that are equal take turns. */
static bool learn_any_cell(struct aps_arena *arena, struct row *row, size_t turn, size_t step,
                           struct aps_operands operands)
{
    size_t count = row->outline->columns.count;
    for (size_t i = 0; i < APS_COUNT(WAYS) * count; i++) {
        size_t index = (i + turn) % count;
        const struct column *column = &row->outline->columns.items[index];
        if (column->is_learnt && column->then_step == step &&
            learn_in_way(arena, &row->cells[index], operands, i / count))
            return true;
    }
    return false;
}

/* A word such as "valid" is seldom an operand, but its column has few others. */
static const struct column *column_to_guess(const struct outline *outline, size_t step)
{
    const struct column *best = NULL;
    for (size_t i = 0; i < outline->columns.count; i++) {
        const struct column *column = &outline->columns.items[i];
        if (column->use != COLUMN_THEN || column->then_step != step || column->is_learnt ||
            column->is_number)
            continue;
        if (opposite_truth(aps_span_of(column->values.items[0])))
            return column;
        if (column->values.count <= (best ? best->values.count : MOST_GUESSED_VALUES) &&
            column->values.count > 1)
            best = column;
    }
    return best;
}

static bool guess(struct aps_arena *arena, struct row *row, size_t guesses, size_t step)
{
    const struct column *column = column_to_guess(row->outline, step);
    if (!column)
        return false;
    const char **cell = &row->cells[column - row->outline->columns.items];
    if (opposite_truth(aps_span_of(*cell))) {
        *cell = other_truth(arena, aps_span_of(*cell));
        return guesses == 0;
    }
    size_t at = 0;
    while (at < column->values.count && strcmp(column->values.items[at], *cell) != 0)
        at++;
    *cell = column->values.items[at + 1 < column->values.count ? at + 1 : 0];
    return guesses + 1 < column->values.count;
}

bool learn_from_failure(struct aps_arena *arena, struct row *row, struct lesson *lesson,
                        size_t step, struct aps_operands operands)
{
    if (lesson->attempts++ > 2 * row->outline->columns.count + MOST_GUESSED_VALUES)
        return false;
    if (step != lesson->step)
        lesson->guesses = 0;
    lesson->step = step;
    return learn_any_cell(arena, row, lesson->attempts, step, operands) ||
           guess(arena, row, lesson->guesses++, step);
}
