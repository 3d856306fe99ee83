#include "runtime/format/message_source.h"

#include <string.h>

/* An IR may give any number as a line. */
enum { WIDEST_GAP = 1000 };

static int end_line(struct aps_source *source)
{
    putc('\n', source->out);
    return ++source->lines;
}

static bool put_comment_or_blank_line(struct aps_source *source)
{
    struct aps_cells comments = source->feature->comments;
    struct aps_numbers blank_lines = source->feature->blank_lines;
    int next = source->lines + 1;
    if (source->comments < comments.count && comments.items[source->comments].at.line <= next)
        fputs(comments.items[source->comments++].text, source->out);
    else if (source->blank_lines < blank_lines.count &&
             blank_lines.items[source->blank_lines] <= next)
        source->blank_lines++;
    else
        return false;
    end_line(source);
    return true;
}

void aps_source_catch_up(struct aps_source *source)
{
    while (put_comment_or_blank_line(source))
        continue;
}

static int free_lines_before(const struct aps_source *source, int line)
{
    struct aps_cells comments = source->feature->comments;
    struct aps_numbers blank_lines = source->feature->blank_lines;
    int count = line - 1 - source->lines;
    for (size_t i = source->comments; i < comments.count && comments.items[i].at.line < line; i++)
        count--;
    for (size_t i = source->blank_lines; i < blank_lines.count && blank_lines.items[i] < line; i++)
        count--;
    return count;
}

void aps_source_approach(struct aps_source *source, int line, size_t room)
{
    int gap = free_lines_before(source, line) - (int)room;
    for (int i = 0; i < gap && i < WIDEST_GAP; i++) {
        aps_source_catch_up(source);
        end_line(source);
    }
}

static void indent(const struct aps_source *source)
{
    fprintf(source->out, "%*s", 2 * source->depth, "");
}

int aps_source_line(struct aps_source *source, const char *format, ...)
{
    aps_source_catch_up(source);
    indent(source);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(source->out, format, arguments);
    va_end(arguments);
    return end_line(source);
}

int aps_source_row(struct aps_source *source, struct aps_cells cells)
{
    aps_source_catch_up(source);
    indent(source);
    putc('|', source->out);
    for (size_t i = 0; i < cells.count; i++) {
        putc(' ', source->out);
        for (const char *at = cells.items[i].text; *at; at++) {
            if (strchr("|\\\n", *at))
                putc('\\', source->out);
            putc(*at == '\n' ? 'n' : *at, source->out);
        }
        fputs(" |", source->out);
    }
    return end_line(source);
}

const char *aps_doc_string_fence(const struct aps_doc_string *doc)
{
    return doc->in_backticks ? "```" : "\"\"\"";
}

static void put_with_fences_escaped(FILE *out, struct aps_span line, const char *fence)
{
    while (line.length) {
        bool is_fence = aps_span_starts(line, fence);
        if (is_fence)
            fprintf(out, "\\%c\\%c\\%c", *fence, *fence, *fence);
        else
            putc(*line.start, out);
        line = aps_span_after(line, is_fence ? strlen(fence) : 1);
    }
}

int aps_source_doc_string(struct aps_source *source, const struct aps_doc_string *doc)
{
    const char *fence = aps_doc_string_fence(doc);
    int first = aps_source_line(source, "%s%s", fence, doc->media_type);
    struct aps_span rest = aps_span_of(doc->text), line;
    while ((*doc->text || doc->is_blank_line) && aps_span_cut(&rest, '\n', &line)) {
        if (line.length)
            indent(source);
        put_with_fences_escaped(source->out, line, fence);
        end_line(source);
    }
    aps_source_line(source, "%s", fence);
    return first;
}

void aps_source_description(struct aps_source *source, struct aps_strings lines)
{
    for (size_t i = 0; i < lines.count; i++) {
        aps_source_catch_up(source);
        fputs(lines.items[i], source->out);
        end_line(source);
    }
}
