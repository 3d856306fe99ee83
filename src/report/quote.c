#include "report/quote.h"

#include <string.h>

#include "base/utf8.h"

enum { LONGEST_QUOTE = 48 };

struct overlap overlap_of(const char *left, const char *right)
{
    size_t left_length = strlen(left), right_length = strlen(right);
    size_t shortest = left_length < right_length ? left_length : right_length;
    struct overlap overlap = {0};
    while (overlap.start < shortest && left[overlap.start] == right[overlap.start])
        overlap.start++;
    while (overlap.start + overlap.end < shortest &&
           left[left_length - 1 - overlap.end] == right[right_length - 1 - overlap.end])
        overlap.end++;
    return overlap;
}

const char *shortened(struct aps_arena *arena, const char *text, size_t limit)
{
    size_t length = strlen(text);
    if (length <= limit)
        return text;
    size_t head = aps_utf8_boundary(text, limit / 2);
    size_t tail = aps_utf8_boundary(text, length - limit / 2);
    return aps_format(arena, "%.*s [... %zu bytes left out ...] %s", (int)head, text, tail - head,
                      text + tail);
}

/* Of a long text, only the part around the byte at `focus`. */
static const char *quote_around(struct aps_arena *arena, const char *text, size_t focus)
{
    size_t length = strlen(text), start = 0, end = length;
    if (length > LONGEST_QUOTE && focus > LONGEST_QUOTE / 2)
        start = aps_utf8_boundary(text, focus - LONGEST_QUOTE / 2);
    if (length - start > LONGEST_QUOTE)
        end = aps_utf8_boundary(text, start + LONGEST_QUOTE);
    return aps_format(arena, "'%s%.*s%s'", start ? "..." : "", (int)(end - start), text + start,
                      end < length ? "..." : "");
}

const char *quote_text(struct aps_arena *arena, const char *text)
{
    return quote_around(arena, text, 0);
}

static const char *quote_value(struct aps_arena *arena, const char *text, size_t focus)
{
    size_t length = strlen(text);
    bool is_number = length <= LONGEST_QUOTE && strpbrk(text, APS_DIGITS) &&
                     strspn(text, APS_DIGITS "+-.") == length;
    return is_number ? text : quote_around(arena, text, focus);
}

static bool has_lines(const struct mutation *mutation)
{
    return mutation->site.kind == APS_SITE_TABLE || strchr(mutation->original, '\n');
}

const char *quote_original(struct aps_arena *arena, const struct result *result)
{
    if (has_lines(result->mutation) || strlen(result->mutation->original) > LONGEST_QUOTE)
        return "the original";
    return quote_value(arena, result->mutation->original, 0);
}

static struct aps_strings lines_of(struct aps_arena *arena, const char *text)
{
    struct aps_strings lines = {0};
    struct aps_span rest = aps_span_of(text), line;
    while (*text && aps_span_cut(&rest, '\n', &line))
        aps_strings_add(arena, &lines, aps_copy(arena, line));
    return lines;
}

/* A row's number would leave open whether the header counts. */
static const char *name_line(struct aps_arena *arena, const struct mutation *mutation,
                             struct aps_strings lines, size_t index)
{
    if (mutation->site.kind == APS_SITE_TABLE)
        return aps_format(arena, "the row %s", quote_text(arena, lines.items[index]));
    return aps_format(arena, "line %zu", index + 1);
}

/* In JSON, a line gains or loses its comma with the line after it. */
static bool match_but_for_comma(const char *left, const char *right)
{
    size_t start = overlap_of(left, right).start;
    return strlen(left + start) + strlen(right + start) ==
           (left[start] == ',' || right[start] == ',');
}

static size_t first_changed_line(struct aps_strings old, struct aps_strings new)
{
    size_t first = 0;
    while (first < old.count && first < new.count &&
           (old.count == new.count ? strcmp(old.items[first], new.items[first]) == 0
                                   : match_but_for_comma(old.items[first], new.items[first])))
        first++;
    return first;
}

static const char *describe_line_change(struct aps_arena *arena, const struct mutation *mutation,
                                        const struct probe_outcome *probe)
{
    const char *noun = mutation->site.kind == APS_SITE_TABLE ? "row" : "line";
    struct aps_strings old = lines_of(arena, mutation->original);
    struct aps_strings new = lines_of(arena, probe->value);
    size_t first = first_changed_line(old, new);

    bool is_one_line = new.count == 1 && old.count > 2 && mutation->site.kind != APS_SITE_TABLE;
    if (probe->kind == PROBE_OTHER || is_one_line)
        return quote_text(arena, probe->value);
    if (new.count + 1 < old.count)
        return aps_format(arena, "a copy with %zu %s%s", new.count, noun, aps_plural(new.count));
    if (new.count < old.count)
        return aps_format(arena, "a copy without %s", name_line(arena, mutation, old, first));
    if (new.count > old.count)
        return aps_format(arena, "a copy with the extra %s %s", noun,
                          quote_text(arena, new.items[first]));
    if (first >= old.count || first >= new.count)
        return quote_text(arena, probe->value);
    if (probe->kind == PROBE_REORDERED)
        return aps_format(arena, "a copy with %s moved down",
                          name_line(arena, mutation, old, first));
    size_t focus = overlap_of(old.items[first], new.items[first]).start;
    return aps_format(arena, "a copy with %s as %s %zu",
                      quote_around(arena, new.items[first], focus), noun, first + 1);
}

const char *quote_probe(struct aps_arena *arena, const struct result *result,
                        const struct probe_outcome *probe)
{
    const struct mutation *mutation = result->mutation;
    const char *value = probe->value;
    if (has_lines(mutation) || (mutation->site.kind == APS_SITE_DOC_STRING && strchr(value, '\n')))
        return describe_line_change(arena, mutation, probe);
    return quote_value(arena, value, overlap_of(mutation->original, value).start);
}
