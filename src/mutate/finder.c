#include "mutate/finder.h"

#include <string.h>

#include "base/utf8.h"
#include "ir/placeholder.h"

struct mutation value_at(const struct finder *finder, struct aps_site site, struct aps_cell text)
{
    return (struct mutation){
        .feature = finder->feature,
        .source = finder->feature->source,
        .at = text.at,
        .site = site,
        .path = aps_site_path(finder->arena, &site),
        .original = text.text,
        .mutated = "",
    };
}

const struct aps_scenario *scenario_of(const struct mutation *value)
{
    if (value->site.section != APS_IN_SCENARIO)
        return NULL;
    return &value->feature->scenarios.items[value->site.scenario];
}

size_t step_naming(const struct mutation *cell, bool is_then)
{
    struct aps_execution execution =
        aps_execution_at(cell->feature, cell->site.scenario, cell->site.row);
    const struct aps_cell *value =
        aps_example_value(execution.example, aps_span_of(cell->site.key));
    const struct aps_feature_step *step;
    for (size_t i = 0; (step = aps_execution_step(&execution, i)); i++)
        if (aps_step_names(&execution, step, value) &&
            (aps_step_role(&execution, i) == APS_KEYWORD_THEN) == is_then)
            return i;
    return APS_NO_STEP;
}

bool is_label(const struct mutation *value)
{
    const struct aps_site *site = &value->site;
    if (site->kind != APS_SITE_CELL || value->feature->dialect != APS_FULL)
        return false;
    struct aps_execution execution = aps_execution_at(value->feature, site->scenario, site->row);
    const struct aps_cell *cell = aps_example_value(execution.example, aps_span_of(site->key));
    return aps_text_names(&execution, execution.scenario->name, cell) &&
           !aps_steps_name(&execution, cell);
}

void find_example_values(struct finder *finder, size_t scenario)
{
    const struct aps_scenario *outline = &finder->feature->scenarios.items[scenario];
    for (size_t row = 0; row < outline->examples.count; row++) {
        const struct aps_example *example = &outline->examples.items[row];
        for (size_t i = 0; i < example->columns.count; i++) {
            const char *column = example->columns.items[i].text;
            struct aps_site site = {
                .kind = APS_SITE_CELL, .scenario = scenario, .row = row, .key = column};
            struct mutation value = value_at(finder, site, example->values[i]);
            value.column = column;
            finder->found(finder->context, value, column);
        }
    }
}

static const struct aps_site *take_surveyed(struct finder *finder, struct aps_site step,
                                            enum aps_site_kind kind)
{
    const struct aps_site *next = finder->surveyed;
    if (finder->surveyed_count == 0 || next->kind != kind || next->section != step.section ||
        next->rule != step.rule || next->scenario != step.scenario || next->step != step.step)
        return NULL;
    finder->surveyed_count--;
    return finder->surveyed++;
}

/* Each `Examples:` section may have other columns, so the first row of each is asked. */
static bool fills_in(const struct aps_feature *feature, size_t scenario,
                     const struct aps_site *step, const char *text)
{
    for (size_t row = 0; row < feature->scenarios.items[scenario].examples.count; row++) {
        struct aps_execution execution = aps_execution_at(feature, scenario, row);
        bool opens_block = row == 0 || execution.example[-1].block != execution.example->block;
        if (opens_block && aps_site_touches(step, &execution) &&
            aps_text_names(&execution, text, NULL))
            return true;
    }
    return false;
}

static bool holds_placeholder(const struct finder *finder, const struct aps_site *site,
                              const char *text)
{
    if (!strchr(text, '<'))
        return false;
    if (site->section == APS_IN_SCENARIO)
        return fills_in(finder->feature, site->scenario, site, text);
    for (size_t i = 0; i < finder->feature->scenarios.count; i++)
        if (fills_in(finder->feature, i, site, text))
            return true;
    return false;
}

static void find_argument(struct finder *finder, const struct aps_site *site,
                          const struct aps_feature_step *step)
{
    if (site->start + site->length > strlen(step->text))
        return;
    struct aps_cell argument = {
        aps_copy(finder->arena, (struct aps_span){step->text + site->start, site->length}),
        step->text_at,
    };
    argument.at.column += (int)aps_utf8_count((struct aps_span){step->text, site->start});
    finder->found(finder->context, value_at(finder, *site, argument), NULL);
}

static void find_row(struct finder *finder, struct aps_site site, struct aps_table table,
                     bool has_header)
{
    site.kind = APS_SITE_TABLE_CELL;
    for (site.column = 0; site.column < table.items[site.row].count; site.column++) {
        struct aps_cell cell = table.items[site.row].items[site.column];
        const char *heading = table.items[0].items[site.column].text;
        if (holds_placeholder(finder, &site, cell.text))
            continue;
        struct mutation value = value_at(finder, site, cell);
        value.is_header = has_header && site.row == 0;
        value.column = has_header ? heading : NULL;
        finder->found(finder->context, value, heading);
    }
}

static void find_doc_string(struct finder *finder, struct aps_site site,
                            const struct aps_doc_string *doc)
{
    site.kind = APS_SITE_DOC_STRING;
    if (doc->text && !holds_placeholder(finder, &site, doc->text))
        finder->found(finder->context,
                      value_at(finder, site, (struct aps_cell){doc->text, doc->lines.items[0]}),
                      NULL);
}

bool find_step_values(struct finder *finder, struct aps_site step, enum step_part part)
{
    step.kind = APS_SITE_STEP;
    const struct aps_feature_step *written = aps_site_step(finder->feature, &step);
    for (const struct aps_site *site; (site = take_surveyed(finder, step, APS_SITE_ARGUMENT));)
        if (part == ALL_BUT_FIRST_ROWS)
            find_argument(finder, site, written);

    bool has_header = take_surveyed(finder, step, APS_SITE_TABLE_CELL);
    for (struct aps_site row = step; row.row < written->table.count; row.row++)
        if ((row.row == 0) == (part == FIRST_ROWS))
            find_row(finder, row, written->table, has_header);
    if (part == ALL_BUT_FIRST_ROWS)
        find_doc_string(finder, step, &written->doc_string);
    return has_header;
}
