#include "runtime/execute/diff.h"

#include <string.h>

#include "base/utf8.h"

enum { LINES_BEFORE = 2, LINES_AFTER = 3, WIDEST_LINE = 160 };

/* Shows the line from byte `skipped` on, and returns the start of the next. */
static const char *put_line(FILE *out, char sign, const char *line, size_t skipped)
{
    size_t length = strcspn(line, "\n");
    size_t shown = length - skipped < WIDEST_LINE ? length - skipped : WIDEST_LINE;
    bool is_cut = skipped + shown < length;
    fprintf(out, "\n%c %s%.*s%s", sign, skipped ? "..." : "", (int)shown, line + skipped,
            is_cut ? "..." : "");
    if (sign != ' ' && !is_cut && length && strchr(" \t", line[length - 1]))
        fputs("<- ends in white space", out);
    return line + length + (line[length] == '\n');
}

static void put_side(FILE *out, char sign, const char *line, size_t skipped, bool marks_end)
{
    if (!*line)
        fprintf(out, "\n%c (the text ends here)", sign);
    for (int i = 0; i < LINES_AFTER && *line; i++) {
        line = put_line(out, sign, line, i == 0 ? skipped : 0);
        if (marks_end && !*line && line[-1] != '\n')
            fputs("\n  (no newline at the end)", out);
    }
}

/* NULL if the text has no such line. */
static const char *line_after(const char *line, int count)
{
    for (; line && count > 0; count--) {
        line = strchr(line, '\n');
        line = line && line[1] ? line + 1 : NULL;
    }
    return line;
}

/* Shows the fewest lines after which the texts agree again. False if there are too many. */
static bool put_short_change(FILE *out, const char *expected, const char *actual, size_t skipped)
{
    for (int changed = 1; changed <= LINES_AFTER + 1; changed++)
        for (int removed = 0; removed <= changed; removed++) {
            const char *left = line_after(expected, removed);
            const char *right = line_after(actual, changed - removed);
            if (!left || !right || strncmp(left, right, strcspn(left, "\n") + 1) != 0)
                continue;
            for (const char *line = expected; line < left;)
                line = put_line(out, '-', line, line == expected ? skipped : 0);
            for (const char *line = actual; line < right;)
                line = put_line(out, '+', line, line == actual ? skipped : 0);
            put_line(out, ' ', left, 0);
            return true;
        }
    return false;
}

const char *aps_diff(struct aps_arena *arena, const char *actual, const char *expected)
{
    size_t same = 0, line_number = 1;
    for (; actual[same] == expected[same]; same++)
        line_number += actual[same] == '\n';
    const char *line = aps_line_at(expected, expected + same).start, *context = line;
    for (int i = 0; i < LINES_BEFORE && context > expected; i++)
        context = aps_line_at(expected, context - 1).start;

    struct aps_span before = aps_span_between(line, expected + same);
    size_t skipped = before.length > WIDEST_LINE / 2 ? before.length - WIDEST_LINE / 2 : 0;
    bool ends_differ = aps_ends_with(actual, "\n") != aps_ends_with(expected, "\n");

    struct aps_builder diff;
    FILE *out = aps_builder_open(&diff);
    fprintf(out, "the texts differ at line %zu, column %zu (- expected, + actual)", line_number,
            aps_utf8_count(aps_span_of(aps_utf8_repair(arena, before))) + 1);
    while (context < line)
        context = put_line(out, ' ', context, 0);
    const char *actual_line = actual + (line - expected);
    if (!put_short_change(out, line, actual_line, skipped)) {
        put_side(out, '-', line, skipped, ends_differ);
        put_side(out, '+', actual_line, skipped, ends_differ);
    }
    return aps_builder_close(&diff, arena);
}
