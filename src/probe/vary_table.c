#include "probe/vary_table.h"

#include <string.h>

#include "ir/placeholder.h"

const char *table_text(struct aps_arena *arena, struct aps_table table)
{
    struct aps_builder text;
    FILE *out = aps_builder_open(&text);
    for (size_t row = 0; row < table.count; row++) {
        fputs(row ? "\n|" : "|", out);
        for (size_t column = 0; column < table.items[row].count; column++)
            fprintf(out, " %s |", table.items[row].items[column].text);
    }
    return aps_builder_close(&text, arena);
}

const char *with_row_filled_in(struct aps_arena *arena, const struct aps_execution *execution,
                               const char *text)
{
    const char *result = "", *rest = text;
    struct aps_placeholder found;
    while (aps_next_placeholder(&rest, execution->feature->dialect, execution->example, &found)) {
        if (!found.value)
            continue;
        struct aps_span before = aps_span_between(text, found.whole.start);
        result = aps_format(arena, "%s%.*s%s", result, APS_SPAN_ARGS(before), found.value->text);
        text = rest;
    }
    return *result ? aps_format(arena, "%s%s", result, text) : text;
}

static bool rows_differ(struct aps_arena *arena, const struct aps_execution *execution,
                        const struct aps_cells *pair)
{
    for (size_t i = 0; i < pair[0].count; i++)
        if (!may_mean_the_same(with_row_filled_in(arena, execution, pair[0].items[i].text),
                               with_row_filled_in(arena, execution, pair[1].items[i].text)))
            return true;
    return false;
}

/* The table with the rows from `first` up to `end` replaced. */
static void add_rows(struct variation *variation, struct variant variant, struct aps_table table,
                     size_t first, size_t end, struct aps_table with)
{
    struct aps_table *changed = APS_NEW(variation->arena, struct aps_table, 1);
    const struct aps_table pieces[] = {
        {table.items, first}, with, {table.items + end, table.count - end}};
    for (size_t p = 0; p < APS_COUNT(pieces); p++)
        APS_APPEND_ALL(variation->arena, *changed, pieces[p]);
    variant.table = changed;
    variant.text = table_text(variation->arena, *changed);
    add_variant(variation, variant);
}

static bool add_swapped_rows(struct variation *variation, const struct aps_execution *execution,
                             struct aps_table table, size_t row)
{
    if (!rows_differ(variation->arena, execution, &table.items[row]))
        return false;
    struct aps_cells swapped[] = {table.items[row + 1], table.items[row]};
    add_rows(variation, (struct variant){.kind = PROBE_REORDERED}, table, row, row + 2,
             (struct aps_table){swapped, 2});
    return true;
}

static bool column_has(struct aps_table table, size_t column, const char *text)
{
    for (size_t row = 0; row < table.count; row++)
        if (strcmp(table.items[row].items[column].text, text) == 0)
            return true;
    return false;
}

/* A copy with a new key, since a repeated row would mean nothing to a handler that fills a map. */
static struct aps_table extra_row(const struct variation *variation, struct aps_table table,
                                  size_t row, struct table_layout layout)
{
    enum { ATTEMPTS = 64 };
    struct aps_cells *copy = APS_NEW(variation->arena, struct aps_cells, 1);
    APS_APPEND_ALL(variation->arena, *copy, table.items[row]);
    for (int attempt = 0; layout.has_key && attempt < ATTEMPTS; attempt++) {
        const char **key = &copy->items[layout.key_column].text;
        if (!column_has(table, layout.key_column, *key))
            break;
        *key = renamed_part(variation->arena, &variation->shape, aps_span_of(*key));
    }
    return (struct aps_table){copy, 1};
}

struct variants list_table_variants(struct aps_arena *arena, const struct aps_execution *execution,
                                    struct aps_table table, struct table_layout layout,
                                    const struct variant_request *request)
{
    struct variation variation = {.arena = arena, .request = request, .shape.kind = SHAPE_LINES};
    const struct aps_table none = {0};
    size_t first = layout.has_header, end = table.count;
    struct variant longer = {.kind = PROBE_LONGER};
    struct variant shorter = {.kind = PROBE_SHORTER, .is_extreme = end == first + 1};

    /* A header alone says that there are no rows; its own text makes a row to test that with. */
    if (first == end) {
        add_rows(&variation, longer, table, end, end, (struct aps_table){table.items, 1});
        return variation.variants;
    }
    add_rows(&variation, shorter, table, end - 1, end, none);
    add_rows(&variation, shorter, table, first, first + 1, none);
    add_rows(&variation, longer, table, end, end, extra_row(&variation, table, end - 1, layout));
    add_rows(&variation, longer, table, first, first, extra_row(&variation, table, first, layout));

    size_t top = first, bottom = end - 1;
    while (top < bottom && !add_swapped_rows(&variation, execution, table, top))
        top++;
    while (bottom > top + 1 && !add_swapped_rows(&variation, execution, table, bottom - 1))
        bottom--;
    if (request->is_input)
        add_rows(&variation,
                 (struct variant){.kind = PROBE_EMPTY,
                                  .exempted_by = PROBE_BIT(PROBE_SHORTER),
                                  .is_extreme = true},
                 table, first, end, none);
    return variation.variants;
}
