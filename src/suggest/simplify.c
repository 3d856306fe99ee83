#include "suggest/simplify.h"

#include <string.h>

#include "value/shape.h"

/* The table of edit distances between each start of `text` and each start of `parent`. */
struct distances {
    const char *text, *parent;
    size_t length, parent_length, *cells;
};

static size_t *distance_at(const struct distances *table, size_t in_text, size_t in_parent)
{
    return &table->cells[in_text * (table->parent_length + 1) + in_parent];
}

static size_t least(size_t left, size_t right)
{
    return left < right ? left : right;
}

static struct distances measure(struct aps_arena *arena, const char *text, const char *parent)
{
    struct distances table = {text, parent, strlen(text), strlen(parent), NULL};
    table.cells = APS_NEW(arena, size_t, (table.length + 1) * (table.parent_length + 1));
    for (size_t t = 0; t <= table.length; t++) {
        for (size_t p = 0; p <= table.parent_length; p++) {
            size_t distance = t + p;
            if (t && p)
                distance = least(
                    *distance_at(&table, t - 1, p - 1) + (text[t - 1] != parent[p - 1]),
                    1 + least(*distance_at(&table, t - 1, p), *distance_at(&table, t, p - 1)));
            *distance_at(&table, t, p) = distance;
        }
    }
    return table;
}

static bool is_odd(const struct column *column, char character)
{
    for (size_t i = 0; i < column->values.count; i++)
        if (strchr(column->values.items[i], character))
            return false;
    return !aps_is_digit(character);
}

/* 1000 is a plainer number than 1503, even beside 1500. */
static size_t strangeness_of_cell(const struct column *column, const char *text, const char *parent)
{
    if (strcmp(text, parent) == 0)
        return 0;
    struct aps_arena arena = {0};
    size_t total = 1;
    for (const char *at = text; *at; at++)
        total += column->is_number ? 1 + (*at != '0') : 2 * (size_t)is_odd(column, *at);
    if (!column->is_number) {
        struct distances table = measure(&arena, text, parent);
        total += 2 * *distance_at(&table, table.length, table.parent_length) + table.length -
                 least(table.length, table.parent_length);
    }
    aps_arena_release(&arena);
    return total;
}

size_t strangeness(const struct row *row)
{
    size_t total = 0;
    for (size_t i = 0; i < row->outline->columns.count; i++)
        if (may_vary(&row->outline->columns.items[i]))
            total += strangeness_of_cell(&row->outline->columns.items[i], row->cells[i],
                                         row->parent->cells[i]);
    return total;
}

/* Walks back through the table, and undoes each edit alone and each run of edits together. */
static void add_undone_edits(struct aps_arena *arena, const char *text, const char *parent,
                             struct aps_strings *texts)
{
    struct distances table = measure(arena, text, parent);
    size_t t = table.length, p = table.parent_length, run_t = t, run_p = p;
    while (t || p) {
        size_t here = *distance_at(&table, t, p), end_t = t, end_p = p;
        if (t && p && text[t - 1] == parent[p - 1]) {
            run_t = --t;
            run_p = --p;
            continue;
        }
        bool is_replaced = t && p && here == *distance_at(&table, t - 1, p - 1) + 1;
        bool is_inserted = !is_replaced && t && here == *distance_at(&table, t - 1, p) + 1;
        t -= is_replaced || is_inserted;
        p -= !is_inserted;
        aps_strings_add(arena, texts,
                        aps_format(arena, "%.*s%.*s%s", (int)t, text, (int)(end_p - p), parent + p,
                                   text + end_t));
        aps_strings_add(arena, texts,
                        aps_format(arena, "%.*s%.*s%s", (int)t, text, (int)(run_p - p), parent + p,
                                   text + run_t));
    }
}

static struct aps_strings simpler_texts(struct aps_arena *arena, const struct column *column,
                                        const char *text, const char *parent)
{
    struct aps_strings texts = {0};
    aps_strings_add(arena, &texts, parent);
    if (!column->is_number)
        add_undone_edits(arena, text, parent, &texts);
    for (const char *at = text; *at; at++) {
        struct aps_span character = {at, 1};
        for (size_t length = 1; length <= strlen(at) && (size_t)(at - text) % length == 0;
             length *= 2)
            aps_strings_add(arena, &texts,
                            aps_splice(arena, text, (struct aps_span){at, length}, ""));
        if (column->is_number && aps_is_digit(*at) && at > text && aps_is_digit(at[-1]))
            aps_strings_add(arena, &texts, aps_splice(arena, text, character, "0"));
        if (!column->is_number && is_odd(column, *at))
            aps_strings_add(arena, &texts, aps_splice(arena, text, character, "a"));
    }
    return texts;
}

static int by_strangeness(const void *left, const void *right)
{
    const struct row *a = *(struct row *const *)left, *b = *(struct row *const *)right;
    int order = aps_compare_sizes(a->strangeness, b->strangeness);
    for (size_t i = 0; !order && i < a->outline->columns.count; i++)
        order = strcmp(a->cells[i], b->cells[i]);
    return order;
}

/* Leaving a digit out must not make 105 into 05. */
static bool is_padded(const struct column *column, const char *text)
{
    struct numeral numeral;
    return column->is_number && read_numeral(aps_span_of(text), &numeral) && numeral.radix == 10 &&
           (numeral.is_padded || !numeral.whole.length);
}

struct rows simpler_rows(struct aps_arena *arena, const struct row *row)
{
    struct rows rows = {0};
    size_t limit = strangeness(row);
    for (size_t c = 0; c < row->outline->columns.count; c++) {
        const struct column *column = &row->outline->columns.items[c];
        if (!may_vary(column) || strcmp(row->cells[c], row->parent->cells[c]) == 0)
            continue;
        struct aps_strings texts =
            simpler_texts(arena, column, row->cells[c], row->parent->cells[c]);
        for (size_t i = 0; i < texts.count; i++) {
            const char *text = texts.items[i];
            if (aps_strings_have((struct aps_strings){texts.items, i}, text) ||
                !may_hold(column, text, row->cells[c]) || (i && is_padded(column, text)))
                continue;
            struct row *simpler = row_like(arena, row);
            simpler->cells[c] = text;
            simpler->strangeness = strangeness(simpler);
            if (simpler->strangeness < limit)
                *APS_APPEND(arena, rows) = simpler;
        }
    }
    aps_sort(rows.items, rows.count, sizeof(struct row *), by_strangeness);
    return rows;
}
