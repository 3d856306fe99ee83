#include "suggest/patch.h"

#include <string.h>

#include "base/utf8.h"
#include "value/numeral.h"

enum { CONTEXT_LINES = 3 };

struct line {
    struct aps_span text, ending; /* the last line may have no ending */
    const char *rewritten;        /* NULL if it stays */
    struct aps_strings added;     /* below it */
};

struct file {
    struct aps_arena arena;
    APS_LIST(struct line) lines;
    struct aps_span ending; /* for a line that needs one */
};

struct layout {
    size_t width;
    bool is_flush_right;
};

static void read_lines(struct file *file, const char *text)
{
    file->ending = aps_span_of("\n");
    while (*text) {
        size_t length = strcspn(text, "\n"), end = length + (text[length] != '\0');
        length -= length && text[length] && text[length - 1] == '\r';
        *APS_APPEND(&file->arena, file->lines) =
            (struct line){{text, length}, .ending = {text + length, end - length}};
        if (end > length)
            file->ending = (struct aps_span){text + length, end - length};
        text += end;
    }
}

/* The indentation, each cell with its padding, and what follows the last pipe. */
static struct spans split_at_pipes(struct aps_arena *arena, struct aps_span line)
{
    struct spans pieces = {0};
    size_t start = 0;
    for (size_t i = 0; i < line.length; i += line.start[i] == '\\' ? 2 : 1) {
        if (line.start[i] == '|') {
            *APS_APPEND(arena, pieces) = (struct aps_span){line.start + start, i - start};
            start = i + 1;
        }
    }
    *APS_APPEND(arena, pieces) = aps_span_after(line, start);
    return pieces;
}

/* A backslash is doubled only where it would start an escape, or ends the text. */
static const char *escaped(struct aps_arena *arena, const char *text)
{
    char *result = APS_NEW(arena, char, 2 * strlen(text) + 1), *out = result;
    for (; *text; text++) {
        if (strchr("|\n", *text) || (*text == '\\' && strchr("\\|n\n", text[1])))
            *out++ = '\\';
        *out++ = (char)(*text == '\n' ? 'n' : *text);
    }
    return result;
}

static const struct aps_scenario *scenario_of_row(const struct row *row)
{
    return &row->outline->feature->scenarios.items[row->outline->scenario];
}

int row_line(const struct row *row)
{
    return scenario_of_row(row)->examples.items[row->example].line;
}

/* Escaped, and in the order in which the table has its columns. */
static const char **cells_as_written(struct aps_arena *arena, const struct row *row)
{
    struct aps_cells columns = scenario_of_row(row)->examples.items[row->example].columns;
    const char **cells = APS_NEW(arena, const char *, columns.count);
    for (size_t i = 0; i < columns.count; i++) {
        size_t place = 0;
        for (size_t other = 0; other < columns.count; other++)
            place += columns.items[other].at.column < columns.items[i].at.column;
        cells[place] = escaped(arena, row->cells[i]);
    }
    return cells;
}

const char *row_text(struct aps_arena *arena, const struct row *row)
{
    const char **cells = cells_as_written(arena, row), *text = "|";
    for (size_t i = 0; i < row->outline->columns.count; i++)
        text = aps_format(arena, "%s %s |", text, cells[i]);
    return text;
}

static size_t width_of(struct aps_span text)
{
    return aps_utf8_count(text);
}

/* `pieces` are as split_at_pipes() gives them. */
static const char *laid_out(struct aps_arena *arena, struct spans pieces,
                            const struct layout *layouts)
{
    const char *text = aps_format(arena, "%.*s|", APS_SPAN_ARGS(pieces.items[0]));
    for (size_t i = 1; i + 1 < pieces.count; i++) {
        struct aps_span cell = aps_trim(pieces.items[i]);
        struct layout layout = layouts[i - 1];
        int padding = (int)(layout.width - width_of(cell));
        text = aps_format(arena, "%s %*s%.*s%*s |", text, layout.is_flush_right ? padding : 0, "",
                          APS_SPAN_ARGS(cell), layout.is_flush_right ? 0 : padding, "");
    }
    return aps_format(arena, "%s%.*s", text, APS_SPAN_ARGS(pieces.items[pieces.count - 1]));
}

static void widen(struct layout *layout, size_t width)
{
    if (width > layout->width)
        layout->width = width;
}

/* The header and the rows of one `Examples:` section, as indexes of lines. */
static struct indexes lines_of_table(struct aps_arena *arena, const struct row *row)
{
    const struct aps_scenario *scenario = scenario_of_row(row);
    const struct aps_example *parent = &scenario->examples.items[row->example];
    struct indexes lines = {0};
    *APS_APPEND(arena, lines) = (size_t)parent->columns.items[0].at.line - 1;
    for (size_t i = 0; i < scenario->examples.count; i++)
        if (scenario->examples.items[i].block == parent->block)
            *APS_APPEND(arena, lines) = (size_t)scenario->examples.items[i].line - 1;
    return lines;
}

/* Returns whether the table is aligned. One that is not is left as it is. */
static bool measure_table(struct file *file, struct indexes lines, struct layout *layouts,
                          size_t columns)
{
    bool is_aligned = true;
    for (size_t row = 0; row < lines.count; row++) {
        struct spans pieces =
            split_at_pipes(&file->arena, file->lines.items[lines.items[row]].text);
        for (size_t i = 0; i < columns; i++) {
            struct aps_span padded = pieces.items[i + 1], cell = aps_trim(padded);
            size_t width = width_of(padded) - 2;
            if (width_of(padded) < width_of(cell) + 2 || (row && width != layouts[i].width)) {
                is_aligned = false;
                width = width_of(cell);
            }
            widen(&layouts[i], width);
            layouts[i].is_flush_right |= row && cell.length && aps_span_starts(padded, "  ");
        }
    }
    return is_aligned;
}

static void add_to_table(struct file *file, const struct outline *outline,
                         const struct addition *additions, size_t count)
{
    struct aps_arena *arena = &file->arena;
    size_t columns = outline->columns.count;
    struct indexes lines = lines_of_table(arena, outline->written.items[0]);
    struct layout *layouts = APS_NEW(arena, struct layout, columns);
    bool is_aligned = measure_table(file, lines, layouts, columns), is_widened = false;
    for (size_t a = 0; a < count; a++) {
        for (size_t i = 0; additions[a].row->outline == outline && i < columns; i++) {
            size_t width = width_of(aps_span_of(cells_as_written(arena, additions[a].row)[i]));
            is_widened |= width > layouts[i].width;
            widen(&layouts[i], width);
        }
    }
    for (size_t i = 0; is_aligned && is_widened && i < lines.count; i++) {
        struct line *line = &file->lines.items[lines.items[i]];
        line->rewritten = laid_out(arena, split_at_pipes(arena, line->text), layouts);
    }
    for (size_t a = 0; a < count; a++) {
        if (additions[a].row->outline != outline)
            continue;
        struct line *parent = &file->lines.items[row_line(additions[a].row) - 1];
        struct aps_span indentation = split_at_pipes(arena, parent->text).items[0];
        const char *row = aps_format(arena, "%.*s%s", APS_SPAN_ARGS(indentation),
                                     row_text(arena, additions[a].row));
        aps_strings_add(
            arena, &parent->added,
            aps_format(arena, "%.*s# %s", APS_SPAN_ARGS(indentation), additions[a].comment));
        aps_strings_add(arena, &parent->added,
                        laid_out(arena, split_at_pipes(arena, aps_span_of(row)), layouts));
    }
}

static void put_line(FILE *out, char mark, struct aps_span text, struct aps_span ending)
{
    fprintf(out, "%c%.*s%.*s", mark, APS_SPAN_ARGS(text), APS_SPAN_ARGS(ending));
    if (ending.length == 0)
        fputs("\n\\ No newline at end of file\n", out);
}

static bool is_touched(const struct line *line)
{
    return line->rewritten || line->added.count;
}

/* `added` counts the lines that the hunks so far have added. */
static void put_hunk(FILE *out, const struct file *file, size_t first, size_t end, size_t *added)
{
    size_t before = *added;
    for (size_t i = first; i < end; i++)
        *added += file->lines.items[i].added.count;
    fprintf(out, "@@ -%zu,%zu +%zu,%zu @@\n", first + 1, end - first, first + 1 + before,
            end - first + *added - before);
    for (const struct line *line = &file->lines.items[first]; line < &file->lines.items[end];
         line++) {
        struct aps_span ending = line->ending.length ? line->ending : file->ending;
        bool is_replaced = line->rewritten || (line->added.count && !line->ending.length);
        put_line(out, is_replaced ? '-' : ' ', line->text, line->ending);
        if (is_replaced)
            put_line(out, '+', line->rewritten ? aps_span_of(line->rewritten) : line->text, ending);
        for (size_t i = 0; i < line->added.count; i++)
            put_line(out, '+', aps_span_of(line->added.items[i]), ending);
    }
}

static void put_hunks(FILE *out, const struct file *file)
{
    size_t added = 0;
    for (size_t i = 0; i < file->lines.count; i++) {
        if (!is_touched(&file->lines.items[i]))
            continue;
        size_t first = i > CONTEXT_LINES ? i - CONTEXT_LINES : 0, last = i;
        for (; i < file->lines.count && i <= last + 2 * (size_t)CONTEXT_LINES; i++)
            if (is_touched(&file->lines.items[i]))
                last = i;
        i = last + CONTEXT_LINES < file->lines.count ? last + CONTEXT_LINES : file->lines.count - 1;
        put_hunk(out, file, first, i + 1, &added);
    }
}

/* The tab ends a name that has spaces. Other odd names are quoted, as git would write them. */
static void put_name(FILE *out, const char *mark, const char *name)
{
    fputs(mark, out);
    if (!strpbrk(name, "\"\\\t\r\n")) {
        fprintf(out, "%s%s\n", name, strchr(name, ' ') ? "\t" : "");
        return;
    }
    fputc('"', out);
    for (; *name; name++)
        fprintf(out, strchr("\"\\\t\r\n", *name) ? "\\%03o" : "%c", *name);
    fputs("\"\n", out);
}

void write_patch(FILE *out, const char *path, const char *text, const struct addition *additions,
                 size_t count)
{
    struct file file = {0};
    read_lines(&file, text);
    for (size_t i = 0; file.lines.count && i < count; i++)
        if (file.lines.items[row_line(additions[i].row) - 1].added.count == 0)
            add_to_table(&file, additions[i].row->outline, additions, count);
    put_name(out, "--- ", aps_format(&file.arena, "a/%s", path));
    put_name(out, "+++ ", aps_format(&file.arena, "b/%s", path));
    put_hunks(out, &file);
    aps_arena_release(&file.arena);
}
