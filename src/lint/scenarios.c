/* Checks within one feature. */
#include "base/map.h"
#include "ir/placeholder.h"
#include "lint/lint.h"

static void check_steps(struct aps_diagnostics *findings, const struct aps_scenario *scenario)
{
    for (size_t i = 0; i < scenario->steps.count; i++)
        if (scenario->steps.items[i].keyword == APS_KEYWORD_THEN)
            return;
    aps_warn(findings, scenario->at,
             scenario->steps.count ? "the scenario '%s' has no Then step, so it states no outcome"
                                   : "the scenario '%s' has no steps",
             scenario->name);
}

/* A header can stand in for a row, since only the names matter. */
static struct aps_example header_of(const struct aps_scenario *scenario, size_t block)
{
    struct aps_cells columns = block < scenario->blocks.count
                                   ? scenario->blocks.items[block].columns
                                   : (struct aps_cells){0};
    return (struct aps_example){.columns = columns, .values = columns.items};
}

static bool check_placeholders_against(struct aps_diagnostics *findings,
                                       struct aps_execution execution, size_t index, size_t block)
{
    const struct aps_feature_step *step = aps_execution_step(&execution, index);
    struct aps_example header = header_of(execution.scenario, block);
    struct aps_placeholder missing;
    char where[sizeof " in the examples on line 2147483647"] = "";
    if (execution.scenario->blocks.count > 1)
        snprintf(where, sizeof where, " in the examples on line %d",
                 execution.scenario->blocks.items[block].at.line);

    bool is_complete = true;
    execution.example = &header;
    for (const char *rest = step->text;
         aps_next_missing_value(&rest, &execution, index, &missing);) {
        aps_warn(findings, step->at, "the placeholder %.*s has no column%s",
                 APS_SPAN_ARGS(missing.whole), where);
        is_complete = false;
    }
    return is_complete;
}

static void check_placeholders(struct aps_diagnostics *findings, struct aps_execution execution)
{
    for (size_t index = 0; aps_execution_step(&execution, index); index++)
        for (size_t block = 0; block == 0 || block < execution.scenario->blocks.count; block++)
            if (!check_placeholders_against(findings, execution, index, block))
                break;
}

/* A column that an `equivalent:` line exempts as a whole is there for the reader. */
static bool is_used(const struct aps_execution *execution, const struct aps_cell *column)
{
    const struct aps_scenario *scenario = execution->scenario;
    return aps_steps_name(execution, column) || aps_text_names(execution, scenario->name, column) ||
           aps_is_equivalent(scenario, column->text) ||
           aps_is_exempt(scenario, column->text, NULL, "all");
}

static void check_columns(struct aps_diagnostics *findings, struct aps_execution execution,
                          size_t block)
{
    struct aps_example header = header_of(execution.scenario, block);
    execution.example = &header;
    for (size_t i = 0; i < header.columns.count; i++) {
        const struct aps_cell *column = &header.columns.items[i];
        if (!is_used(&execution, column))
            aps_warn(findings, column->at, "no step uses the column '%s'", column->text);
    }
}

static void check_is_new(struct aps_diagnostics *findings, struct aps_arena *arena,
                         struct aps_map *first_lines, struct aps_cell key, const char *what)
{
    int *first = APS_MAP_ENTRY(arena, first_lines, key.text, int);
    if (*first)
        aps_warn(findings, key.at, "this %s is repeated from line %d", what, *first);
    else
        *first = key.at.line;
}

/* No text has the byte between them, as it is not UTF-8. */
static const char *join_cells(struct aps_arena *arena, size_t number, const struct aps_cell *cells,
                              size_t count)
{
    struct aps_builder key;
    fprintf(aps_builder_open(&key), "%zu", number);
    for (size_t i = 0; i < count; i++)
        fprintf(key.out, "\xFF%s", cells[i].text);
    return aps_builder_close(&key, arena);
}

/* A row's key has a number for its header, whose names may be far longer than the row. */
static void check_rows(struct aps_diagnostics *findings, const struct aps_scenario *scenario)
{
    struct aps_arena arena = {0};
    struct aps_map headers = {0}, rows = {0};
    for (size_t r = 0, header = 0; r < scenario->examples.count; r++) {
        const struct aps_example *row = &scenario->examples.items[r];
        size_t width = row->columns.count;
        if (r == 0 || row->block != row[-1].block)
            header =
                aps_map_number(&arena, &headers, join_cells(&arena, 0, row->columns.items, width));
        struct aps_cell key = {join_cells(&arena, header, row->values, width), {row->line, 0}};
        check_is_new(findings, &arena, &rows, key, "row");
    }
    aps_arena_release(&arena);
    if (scenario->blocks.count && scenario->examples.count == 0)
        aps_warn(findings, scenario->blocks.items[0].at, "these examples have no rows");
}

void lint_feature(const struct aps_feature *feature, struct aps_diagnostics *findings)
{
    struct aps_arena arena = {0};
    struct aps_map names = {0};
    for (size_t i = 0; i < feature->scenarios.count; i++) {
        struct aps_execution execution = aps_execution_at(feature, i, 0);
        const struct aps_scenario *scenario = execution.scenario;
        check_steps(findings, scenario);
        check_placeholders(findings, execution);
        for (size_t block = 0; block < scenario->blocks.count; block++)
            check_columns(findings, execution, block);
        check_rows(findings, scenario);
        check_is_new(findings, &arena, &names, (struct aps_cell){scenario->name, scenario->at},
                     "scenario name");
    }
    aps_arena_release(&arena);
}
