/* doc string = fence media-type? line* fence */
#include "base/utf8.h"
#include "gherkin/parser.h"

/* A line loses as much indentation as the opening fence has, or all it has if that is less. */
static struct aps_span unindent(struct aps_span line, int fence_column, int *column)
{
    for (*column = 1; *column < fence_column && line.length && aps_utf8_is_space(line.start);
         ++*column)
        line = aps_span_after(line, aps_utf8_width(line.start));
    return line;
}

static void put_unescaped(FILE *out, struct aps_span line, const char *fence)
{
    const char *escaped = fence[0] == '"' ? "\\\"\\\"\\\"" : "\\`\\`\\`";
    while (line.length) {
        bool is_escaped = line.start[0] == '\\' && aps_span_starts(line, escaped);
        if (is_escaped)
            fputs(fence, out);
        else
            putc(line.start[0], out);
        line = aps_span_after(line, is_escaped ? aps_span_of(escaped).length : 1);
    }
}

struct aps_doc_string parse_doc_string(struct parser *parser, const struct line *fence)
{
    const char *marks = fence->text.start[0] == '"' ? "\"\"\"" : "```";
    struct aps_doc_string doc = {
        .media_type = aps_copy(parser->arena, aps_trim(aps_span_after(fence->text, 3))),
        .in_backticks = marks[0] == '`',
    };
    struct aps_builder text;
    FILE *out = aps_builder_open(&text);
    bool closed = false;

    for (struct aps_span raw; lines_next(&parser->lines, &raw);) {
        closed = aps_span_starts(aps_trim_left(raw), marks);
        if (closed)
            break;
        if (doc.lines.count)
            putc('\n', out);
        struct aps_position *at = APS_APPEND(parser->arena, doc.lines);
        at->line = parser->lines.number;
        put_unescaped(out, unindent(raw, fence->at.column, &at->column), marks);
    }
    doc.text = aps_builder_close(&text, parser->arena);
    doc.is_blank_line = doc.lines.count == 1 && !*doc.text;
    if (doc.lines.count == 0)
        *APS_APPEND(parser->arena, doc.lines) = fence->at;
    if (!closed)
        aps_error(parser->diagnostics, (struct aps_position){parser->lines.number + 1, 0},
                  "the file ends inside the doc string that starts on line %d", fence->at.line);
    return doc;
}
