/*
 * Which executions a line of the feature file belongs to. The IR has the lines of titles, steps,
 * rows, comments and blank lines. Those of tags, descriptions, tables and doc strings are counted.
 */
#include "ir/execution.h"

static int compare_with_comment(const void *line, const void *comment)
{
    return *(const int *)line - ((const struct aps_cell *)comment)->at.line;
}

static int compare_with_number(const void *line, const void *number)
{
    return *(const int *)line - *(const int *)number;
}

static int compare_with_row(const void *line, const void *row)
{
    return *(const int *)line - ((const struct aps_example *)row)->line;
}

#define HOLDS(list, line, compare) \
    (aps_search(&(line), (list).items, (list).count, sizeof *(list).items, compare) != NULL)

static bool is_comment(const struct aps_feature *feature, int line)
{
    return HOLDS(feature->comments, line, compare_with_comment);
}

static bool is_filler(const struct aps_feature *feature, int line)
{
    return is_comment(feature, line) || HOLDS(feature->blank_lines, line, compare_with_number);
}

/* Moves over `count` lines that are neither blank nor comments. `direction` is 1 or -1. */
static int pass(const struct aps_feature *feature, int line, size_t count, int direction)
{
    while (count > 0) {
        line += direction;
        count -= !is_filler(feature, line);
    }
    return line;
}

static int first_line(const struct aps_feature *feature, int title, struct aps_strings tags,
                      const struct aps_heading *heading)
{
    size_t tag_lines = heading->tags_per_line.count ? heading->tags_per_line.count : tags.count > 0;
    int line = pass(feature, title, tag_lines, -1);
    while (is_comment(feature, line - 1))
        line--;
    return line;
}

/* Of a rule, a scenario or an example block. */
#define FIRST_LINE(feature, part) first_line(feature, (part).at.line, (part).tags, &(part).heading)

static size_t lines_under_step(const struct aps_feature_step *step)
{
    const char *text = step->doc_string.text;
    if (!text)
        return step->table.count;
    size_t lines = *text || step->doc_string.is_blank_line;
    for (; *text; text++)
        lines += *text == '\n';
    return step->table.count + lines + 2;
}

static int last_line(const struct aps_feature *feature, const struct aps_scenario *scenario)
{
    if (scenario->blocks.count) {
        const struct aps_example_block *block = &scenario->blocks.items[scenario->blocks.count - 1];
        int header = pass(feature, block->at.line, block->heading.description.count + 1, 1);
        size_t rows = scenario->examples.count;
        int last_row = rows ? scenario->examples.items[rows - 1].line : 0;
        return last_row > header ? last_row : header;
    }
    if (scenario->steps.count == 0)
        return pass(feature, scenario->at.line, scenario->heading.description.count, 1);
    const struct aps_feature_step *step = &scenario->steps.items[scenario->steps.count - 1];
    return pass(feature, step->at.line, lines_under_step(step), 1);
}

/* Takes a line of the execution's scenario. */
static bool is_own(const struct aps_execution *execution, int line)
{
    const struct aps_feature *feature = execution->feature;
    const struct aps_scenario *scenario = execution->scenario;
    if (HOLDS(scenario->examples, line, compare_with_row))
        return line == execution->example->line;
    if (scenario->examples.count == 0 || scenario->blocks.count == 0 ||
        line < FIRST_LINE(feature, scenario->blocks.items[0]))
        return true;
    size_t block = execution->example->block;
    return line >= FIRST_LINE(feature, scenario->blocks.items[block]) &&
           (block + 1 == scenario->blocks.count ||
            line < FIRST_LINE(feature, scenario->blocks.items[block + 1]));
}

/* Whether the line is in the head of the feature (0) or of a rule: above all that it holds. */
static bool is_in_head(const struct aps_feature *feature, size_t rule, int line)
{
    if (rule > 0 && line < FIRST_LINE(feature, feature->rules.items[rule - 1]))
        return false;
    if (rule < feature->rules.count && line >= FIRST_LINE(feature, feature->rules.items[rule]))
        return false;
    for (size_t i = 0; i < feature->scenarios.count; i++)
        if (feature->scenarios.items[i].rule >= rule)
            return line < FIRST_LINE(feature, feature->scenarios.items[i]);
    return false;
}

bool aps_execution_is_at(const struct aps_execution *execution, int line)
{
    const struct aps_feature *feature = execution->feature;
    const struct aps_scenario *scenario = execution->scenario;
    if (line < 1 || scenario->at.line == 0)
        return false;
    if (line < FIRST_LINE(feature, *scenario))
        return is_in_head(feature, 0, line) || is_in_head(feature, scenario->rule, line);
    return line <= last_line(feature, scenario) && is_own(execution, line);
}
