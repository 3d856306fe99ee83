/* What to do about a run's results: a line for each surviving column, and notes on the rest. */
#include <string.h>

#include "report/report.h"

struct column {
    const struct result *first_survivor;
    size_t rows, survivors;
};

const char *advice_for(const struct result *result)
{
    const struct aps_feature *feature = result->mutation->feature;
    bool can_be_recorded = result->mutation->column && (!feature || feature->dialect == APS_FULL);
    if (result->status != APS_SURVIVED)
        return result->status == APS_ERROR ? result->error : "";
    switch (result->reason) {
    case APS_UNUSED_COLUMN:
        return "no step names it and no handler read it; use it in a step, or delete the column";
    case APS_UNREAD:
        return "no handler read it; make the step's handler read it and act on it";
    case APS_NO_EFFECT:
        return can_be_recorded ? "it was read, but nothing failed; assert on its effect, or say "
                                 "why any value will do "
                                 "in an 'equivalent:' line"
                               : "it was read, but nothing failed; assert on its effect";
    default:
        return "the tests passed with another value; make a step check it";
    }
}

static int compare_columns(const struct mutation *left, const struct mutation *right)
{
    const struct aps_site *a = &left->site, *b = &right->site;
    const int orders[] = {
        strcmp(left->source, right->source),     aps_compare_sizes(a->scenario, b->scenario),
        aps_compare_sizes(a->kind, b->kind),     aps_compare_sizes(a->step, b->step),
        aps_compare_sizes(a->column, b->column), a->key && b->key ? strcmp(a->key, b->key) : 0,
    };
    for (size_t i = 0; i < APS_COUNT(orders); i++)
        if (orders[i])
            return orders[i];
    return 0;
}

static int by_column_then_id(const void *left, const void *right)
{
    const struct mutation *a = (*(const struct result *const *)left)->mutation;
    const struct mutation *b = (*(const struct result *const *)right)->mutation;
    int order = compare_columns(a, b);
    return order ? order : aps_compare_sizes(a->id, b->id);
}

static int by_first_survivor(const void *left, const void *right)
{
    return aps_compare_sizes(((const struct column *)left)->first_survivor->mutation->id,
                             ((const struct column *)right)->first_survivor->mutation->id);
}

static const char *name_of(struct aps_arena *arena, const struct mutation *mutation)
{
    if (mutation->column)
        return aps_format(arena, "column '%s'", mutation->column);
    if (mutation->site.kind == APS_SITE_TABLE_CELL)
        return aps_format(arena, "column %zu of the table", mutation->site.column + 1);
    if (mutation->site.kind == APS_SITE_ARGUMENT)
        return aps_format(arena, "the argument '%s'", mutation->original);
    return "the doc string";
}

static void put_column(FILE *out, struct aps_arena *arena, const struct column *column)
{
    const struct result *first = column->first_survivor;
    const struct mutation *mutation = first->mutation;
    bool has_rows =
        mutation->site.kind == APS_SITE_CELL || mutation->site.kind == APS_SITE_TABLE_CELL;
    const char *rows = has_rows ? aps_format(arena, " in %zu of %zu row%s", column->survivors,
                                             column->rows, aps_plural(column->rows))
                                : "";

    aps_warn(&(struct aps_diagnostics){.path = mutation->source, .out = out}, mutation->at,
             "%s survived%s (m%zu%s%s): %s", name_of(arena, mutation), rows, mutation->id,
             first->reason ? ", " : "", aps_reason_name(first->reason), advice_for(first));
}

/* Returns the first survivor of all, or NULL. */
static const struct result *put_surviving_columns(FILE *out, struct aps_arena *arena,
                                                  const struct results *results)
{
    const struct result **sorted = APS_NEW(arena, const struct result *, results->count);
    for (size_t i = 0; i < results->count; i++)
        sorted[i] = &results->items[i];
    aps_sort(sorted, results->count, sizeof *sorted, by_column_then_id);

    APS_LIST(struct column) columns = {0};
    for (size_t first = 0, end = 0; first < results->count; first = end) {
        struct column column = {0};
        for (; end < results->count &&
               compare_columns(sorted[first]->mutation, sorted[end]->mutation) == 0;
             end++) {
            column.rows++;
            if (sorted[end]->status == APS_SURVIVED && column.survivors++ == 0)
                column.first_survivor = sorted[end];
        }
        if (column.survivors)
            *APS_APPEND(arena, columns) = column;
    }
    aps_sort(columns.items, columns.count, sizeof *columns.items, by_first_survivor);
    for (size_t i = 0; i < columns.count; i++)
        put_column(out, arena, &columns.items[i]);
    return columns.count ? columns.items[0].first_survivor : NULL;
}

static void put_weak_kills(FILE *out, const struct results *results)
{
    size_t invalid = 0, undefined = 0;
    for (size_t i = 0; i < results->count; i++) {
        invalid += results->items[i].reason == APS_INVALID_VALUE;
        undefined += results->items[i].reason == APS_UNDEFINED_STEP;
    }
    if (invalid + undefined)
        fprintf(
            out,
            "%zu of %zu kills prove less, as the value was refused before it could have an effect: "
            "%zu invalid-value, %zu undefined-step\n",
            invalid + undefined, results_totals(results, NULL).of[APS_KILLED], invalid, undefined);
}

void report_advice(FILE *out, const struct results *results, const char *replay)
{
    struct aps_arena arena = {0};
    const struct result *survivor = put_surviving_columns(out, &arena, results);
    put_weak_kills(out, results);
    if (results->skipped)
        fprintf(out, "%zu mutation%s skipped by 'equivalent:' lines\n", results->skipped,
                aps_plural(results->skipped));
    if (survivor && replay)
        fprintf(out, "To replay a survivor:\n  %s --only m%zu\n", replay, survivor->mutation->id);
    aps_arena_release(&arena);
}
