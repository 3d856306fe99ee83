/* Aligns the tables that the parser found. Only spaces around cells and before rows change. */
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "base/utf8.h"
#include "lsp/answers.h"

/* As written, escapes and all. */
struct row {
    int line;
    APS_LIST(struct aps_span) cells;
    struct aps_span remark; /* what follows the last pipe */
};

struct rows {
    struct row *items;
    size_t count;
};

/* On a screen, where a Chinese character takes two columns and an accent none. */
static size_t width_of(struct aps_span text)
{
    size_t width = 0;
    for (; text.length; text = aps_span_after(text, aps_utf8_width(text.start))) {
        wchar_t character;
        int own = mbtowc(&character, text.start, text.length) > 0 ? wcwidth(character) : 1;
        width += own < 0 ? 1 : (size_t)own;
    }
    return width;
}

static struct row split_row(struct aps_arena *arena, struct aps_span text, int line)
{
    struct row row = {.line = line};
    const char *cell = text.start + 1, *end = text.start + text.length;
    for (const char *at = cell; at < end; at += *at == '\\' ? 2 : 1) {
        if (*at == '|') {
            *APS_APPEND(arena, row.cells) = aps_trim(aps_span_between(cell, at));
            cell = at + 1;
        }
    }
    row.remark = aps_trim(aps_span_between(cell, end));
    return row;
}

/* Read from the text, since the model lacks a row that is half typed. */
static struct rows read_rows(struct aps_arena *arena, struct text_lines lines, int first)
{
    struct rows rows = {0};
    for (int line = first; (size_t)line <= lines.count; line++) {
        struct aps_span text = aps_trim(line_numbered(lines, line));
        if (aps_span_starts(text, "|")) {
            struct row row = split_row(arena, text, line);
            *APS_APPEND(arena, rows) = row;
        } else if (text.length && *text.start != '#') {
            break;
        }
    }
    return rows;
}

static const char *aligned(struct aps_arena *arena, const struct row *row,
                           struct aps_span indentation, const size_t *widths)
{
    struct aps_builder text;
    FILE *out = aps_builder_open(&text);
    fprintf(out, "%.*s|", APS_SPAN_ARGS(indentation));
    for (size_t c = 0; c < row->cells.count; c++) {
        struct aps_span cell = row->cells.items[c];
        fprintf(out, " %.*s%*s |", APS_SPAN_ARGS(cell), (int)(widths[c] - width_of(cell)), "");
    }
    if (row->remark.length)
        fprintf(out, " %.*s", APS_SPAN_ARGS(row->remark));
    return aps_builder_close(&text, arena);
}

static void align_table(const struct question *question, struct aps_cells first_row)
{
    if (first_row.count == 0)
        return;
    struct text_lines lines = question->document->contents.lines;
    struct rows rows = read_rows(question->arena, lines, first_row.items[0].at.line);
    APS_LIST(size_t) widths = {0};
    for (const struct row *row = rows.items; row != APS_END(rows); row++) {
        for (size_t c = 0; c < row->cells.count; c++) {
            size_t *width =
                c < widths.count ? &widths.items[c] : APS_APPEND(question->arena, widths);
            size_t own = width_of(row->cells.items[c]);
            *width = own > *width ? own : *width;
        }
    }

    struct aps_span first = line_numbered(lines, first_row.items[0].at.line);
    struct aps_span indentation = aps_span_between(first.start, aps_trim_left(first).start);
    for (const struct row *row = rows.items; row != APS_END(rows); row++) {
        struct aps_span written = line_numbered(lines, row->line);
        const char *text = aligned(question->arena, row, indentation, widths.items);
        if (aps_span_is(written, text))
            continue;
        aps_json_open(question->json, NULL, '{');
        write_range(question->json, lines, row->line, written);
        aps_json_string(question->json, "newText", text);
        aps_json_close(question->json, '}');
    }
}

static void align_steps(const struct question *question, struct aps_steps steps)
{
    for (size_t i = 0; i < steps.count; i++)
        if (steps.items[i].table.count)
            align_table(question, steps.items[i].table.items[0]);
}

/* After an error outside the tables, the lines of a doc string could pass for rows. */
static bool is_safe_to_align(const struct contents *contents)
{
    for (const char *at = contents->text; (at = strchr(at, '\r')); at++)
        if (at[1] != '\n')
            return false;
    for (size_t i = 0; i < contents->diagnostics.kept.count; i++) {
        const struct aps_diagnostic *fault = &contents->diagnostics.kept.items[i];
        struct aps_span line = aps_trim(line_numbered(contents->lines, fault->at.line));
        if (fault->severity == APS_AS_ERROR && !aps_span_starts(line, "|"))
            return false;
    }
    return true;
}

void answer_formatting(const struct question *question)
{
    const struct aps_feature *feature = question->document->contents.feature;
    if (!feature || !is_safe_to_align(&question->document->contents))
        return;
    aps_json_open(question->json, NULL, '[');
    align_steps(question, feature->background);
    for (size_t i = 0; i < feature->rules.count; i++)
        align_steps(question, feature->rules.items[i].background);
    for (size_t i = 0; i < feature->scenarios.count; i++) {
        const struct aps_scenario *scenario = &feature->scenarios.items[i];
        align_steps(question, scenario->steps);
        for (size_t block = 0; block < scenario->blocks.count; block++)
            align_table(question, scenario->blocks.items[block].columns);
    }
    aps_json_close(question->json, ']');
}
