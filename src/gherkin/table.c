/* Rows between pipes: examples tables and data tables. */
#include <string.h>

#include "base/utf8.h"
#include "gherkin/parser.h"

/* Takes the cells off a row one by one, counting columns as it goes. */
struct splitter {
    struct aps_span rest;
    struct aps_position at;
    bool escapes;
};

static bool is_escape(struct aps_span text, size_t at)
{
    return text.start[at] == '\\' && at + 1 < text.length && strchr("|\\n", text.start[at + 1]);
}

static size_t next_pipe(const struct splitter *splitter)
{
    size_t at = 0;
    while (at < splitter->rest.length && splitter->rest.start[at] != '|')
        at += splitter->escapes && is_escape(splitter->rest, at) ? 2 : 1;
    return at;
}

static void skip(struct splitter *splitter, size_t length)
{
    splitter->at.column += (int)aps_utf8_count((struct aps_span){splitter->rest.start, length});
    splitter->rest = aps_span_after(splitter->rest, length);
}

static void unescape(char *text, struct aps_span written)
{
    for (size_t at = 0; at < written.length; at++) {
        bool escaped = is_escape(written, at);
        at += escaped;
        *text = written.start[at];
        if (escaped && *text == 'n')
            *text = '\n';
        text++;
    }
    *text = '\0';
}

/* Trims before it unescapes, so that a `\n` at either end stays. */
static struct aps_cell take_cell(struct parser *parser, struct splitter *splitter, size_t length)
{
    struct aps_span written = aps_trim((struct aps_span){splitter->rest.start, length});
    size_t padding = written.length ? (size_t)(written.start - splitter->rest.start) : 0;
    char *text = aps_copy(parser->arena, written);
    if (splitter->escapes)
        unescape(text, written);

    skip(splitter, padding);
    struct aps_cell cell = {text, splitter->at};
    skip(splitter, length - padding + (length - padding < splitter->rest.length));
    return cell;
}

/* row = "|" (cell "|")* -- and in the portable dialect the last cell needs no pipe */
static struct aps_cells split_row(struct parser *parser, struct aps_arena *list_arena,
                                  const struct line *line)
{
    bool full = parser->feature->dialect == APS_FULL;
    struct splitter splitter = {aps_trim(line->text), line->at, full};
    struct aps_cells cells = {0};

    skip(&splitter, 1);
    while (splitter.rest.length) {
        size_t length = next_pipe(&splitter);
        if (full && length == splitter.rest.length) {
            struct aps_span dropped = aps_trim(splitter.rest);
            bool is_remark = aps_span_starts(dropped, "#") || aps_span_starts(dropped, "//");
            aps_diagnose(parser->diagnostics, is_remark ? APS_AS_WARNING : parser->slip_severity,
                         splitter.at, "the text after the row's last '|' is dropped: '%.*s'",
                         APS_SPAN_ARGS(dropped));
            break;
        }
        struct aps_cell cell = take_cell(parser, &splitter, length);
        *APS_APPEND(list_arena, cells) = cell;
    }
    return cells;
}

static bool has_width(struct parser *parser, const struct line *line, size_t cells, size_t expected)
{
    if (cells == expected)
        return true;
    struct aps_span text = aps_trim(line->text);
    bool unclosed = text.start[text.length - 1] != '|';
    return aps_error(
        parser->diagnostics, line->at, "this row has %zu cell%s, but the table's header has %zu%s",
        cells, aps_plural(cells), expected, unclosed ? "; there is text after its last '|'" : "");
}

void parse_data_row(struct parser *parser, const struct line *line, struct aps_feature_step *step)
{
    struct aps_table *table = &step->table;
    step->doc_string.precedes_table = step->doc_string.text != NULL;
    struct aps_cells cells = split_row(parser, parser->arena, line);
    if (table->count == 0 || has_width(parser, line, cells.count, table->items[0].count))
        *APS_APPEND(parser->arena, *table) = cells;
}

static int by_cell(const void *left, const void *right)
{
    return aps_compare_cells(*(const struct aps_cell *const *)left,
                             *(const struct aps_cell *const *)right);
}

static struct aps_cells sort_header(struct parser *parser, struct aps_arena *scratch,
                                    struct aps_cells written)
{
    const struct aps_cell **sorted = APS_NEW(scratch, const struct aps_cell *, written.count);
    for (size_t i = 0; i < written.count; i++)
        sorted[i] = &written.items[i];
    aps_sort(sorted, written.count, sizeof *sorted, by_cell);

    struct aps_cells columns = {0};
    parser->column_order = APS_NEW(parser->arena, size_t, written.count);
    for (size_t i = 0; i < written.count; i++) {
        *APS_APPEND(parser->arena, columns) = *sorted[i];
        parser->column_order[i] = (size_t)(sorted[i] - written.items);
    }
    return columns;
}

static void check_names_differ(struct parser *parser, struct aps_cells columns)
{
    for (size_t i = 1; i < columns.count; i++) {
        if (strcmp(columns.items[i - 1].text, columns.items[i].text) == 0) {
            aps_error(parser->diagnostics, columns.items[i].at, "the column name '%s' is repeated",
                      columns.items[i].text);
            return;
        }
    }
}

static void add_example(struct parser *parser, struct aps_cells columns, struct aps_cells written)
{
    struct aps_example example = {
        .columns = columns,
        .values = APS_NEW(parser->arena, struct aps_cell, columns.count),
        .line = parser->lines.number,
        .block = (unsigned)parser->scenario->blocks.count - 1,
    };
    for (size_t i = 0; i < written.count; i++)
        example.values[i] = written.items[parser->column_order[i]];
    *APS_APPEND(parser->arena, parser->scenario->examples) = example;
}

/* examples = title description header row* */
void parse_examples_row(struct parser *parser, const struct line *line)
{
    struct aps_example_block *block =
        &parser->scenario->blocks.items[parser->scenario->blocks.count - 1];
    struct aps_arena scratch = {0};
    struct aps_cells written = split_row(parser, &scratch, line);

    if (parser->section == EXAMPLES_HEAD) {
        block->columns = sort_header(parser, &scratch, written);
        for (size_t i = 0; i < written.count; i++)
            aps_strings_add(parser->arena, &block->header, written.items[i].text);
        check_names_differ(parser, block->columns);
        parser->section = IN_EXAMPLES;
    } else if (has_width(parser, line, written.count, block->columns.count)) {
        add_example(parser, block->columns, written);
    }
    aps_arena_release(&scratch);
}

static bool shares_a_name(struct aps_cells columns, const struct aps_example *example)
{
    for (size_t i = 0; i < columns.count; i++)
        if (aps_example_value(example, aps_span_of(columns.items[i].text)))
            return true;
    return false;
}

/* A later section that lacks its header and has one row would otherwise pass as an empty one. */
void check_for_lost_rows(struct parser *parser, const struct aps_scenario *scenario)
{
    const struct aps_example *rows = scenario->examples.items;
    for (size_t block = 0, row = 0; scenario->examples.count && block < scenario->blocks.count;
         block++) {
        struct aps_cells header = scenario->blocks.items[block].columns;
        size_t first_row = row;
        while (row < scenario->examples.count && rows[row].block == block)
            row++;
        if (row == first_row && header.count && !shares_a_name(header, rows))
            aps_diagnose(
                parser->diagnostics, parser->slip_severity, header.items[0].at,
                "this row is read as a header and never runs: each section of examples needs "
                "its own");
    }
}
