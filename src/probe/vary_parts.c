#include "probe/vary_parts.h"

#include <string.h>

#include "base/utf8.h"
#include "probe/vary_text.h"

static const char *end_of(struct aps_span span)
{
    return span.start + span.length;
}

/* A part such as `key: value` is held if its key is, since a map would take just one of the two. */
static bool holds_part(struct spans parts, const char *text)
{
    size_t key = strcspn(text, ":=");
    for (size_t i = 0; i < parts.count; i++) {
        struct aps_span part = parts.items[i];
        if (text[key] && part.length > key)
            part.length = key + 1;
        if (strncmp(text, part.start, part.length) == 0 && part.length == key + (text[key] != '\0'))
            return true;
    }
    return false;
}

/* Like its neighbour. A repeated part would mean nothing to a handler that takes a set. */
static const char *extra_part(const struct variation *variation, struct aps_span neighbour)
{
    enum { ATTEMPTS = 16 };
    const char *part = aps_copy(variation->arena, neighbour);
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        part = renamed_part(variation->arena, &variation->shape, aps_span_of(part));
        if (!holds_part(variation->shape.parts, part))
            break;
    }
    /* A zero byte in front leaves a number as it was. */
    return variation->shape.kind == SHAPE_BYTES && strcmp(part, "00") == 0 ? "01" : part;
}

/* What stands between two parts, less any blank parts. */
static const char *separator_of(const struct variation *variation)
{
    struct spans parts = variation->shape.parts;
    if (variation->shape.kind == SHAPE_LINES)
        return "\n";
    if (parts.count < 2)
        return variation->shape.is_json ? ", " : "";
    char *between =
        aps_copy(variation->arena, aps_span_between(end_of(parts.items[0]), parts.items[1].start));
    char *last_comma = strrchr(between, ',');
    return last_comma && last_comma != strchr(between, ',') ? last_comma : between;
}

/* A line goes with its indentation. */
static const char *start_of_part(const struct shape *shape, size_t index)
{
    const char *start = shape->parts.items[index].start;
    while (shape->kind == SHAPE_LINES && start > shape->text && strchr(" \t", start[-1]))
        start--;
    return start;
}

static void add_shorter_lists(struct variation *variation)
{
    const struct shape *shape = &variation->shape;
    const struct aps_span *parts = shape->parts.items;
    size_t last = shape->parts.count - 1;
    if (last == 0) {
        if (!aps_span_is(parts[0], "00"))
            add_splice(variation, PROBE_SHORTER, parts[0], "");
        return;
    }
    struct aps_span tail = aps_span_between(end_of(parts[last - 1]), end_of(parts[last]));
    add_splice(variation, PROBE_SHORTER, tail, "");
    bool is_leading_zero = shape->kind == SHAPE_BYTES && aps_span_is(parts[0], "00") &&
                           end_of(parts[0]) == parts[1].start;
    if (!is_leading_zero)
        add_splice(variation, PROBE_SHORTER,
                   aps_span_between(start_of_part(shape, 0), start_of_part(shape, 1)), "");
}

static void add_longer_lists(struct variation *variation)
{
    struct aps_arena *arena = variation->arena;
    struct spans parts = variation->shape.parts;
    struct aps_span first = parts.items[0], last = parts.items[parts.count - 1];
    const char *separator = separator_of(variation);
    add_splice(variation, PROBE_LONGER, aps_span_after(last, last.length),
               aps_format(arena, "%s%s", separator, extra_part(variation, last)));
    add_splice(variation, PROBE_LONGER, (struct aps_span){start_of_part(&variation->shape, 0), 0},
               aps_format(arena, "%s%s", extra_part(variation, first), separator));
}

static bool has_letter_or_digit(struct aps_span text)
{
    for (size_t i = 0; i < text.length; i++)
        if (aps_is_letter(text.start[i]) || aps_is_digit(text.start[i]) ||
            (unsigned char)text.start[i] >= 0x80)
            return true;
    return false;
}

/* A line that holds only a brace is passed over, since altering it would only break the syntax. */
static void add_altered_lists(struct variation *variation)
{
    struct spans all = variation->shape.parts, parts = {0};
    for (size_t i = 0; i < all.count; i++)
        if (has_letter_or_digit(all.items[i]))
            *APS_APPEND(variation->arena, parts) = all.items[i];
    if (parts.count == 0)
        parts = all;

    add_splice(variation, PROBE_ALTERED, parts.items[0],
               renamed_part(variation->arena, &variation->shape, parts.items[0]));
    for (enum spot spot = AT_FIRST; spot <= AT_LAST; spot++) {
        struct aps_span part = parts.items[index_at(spot, parts.count)];
        if (spot != AT_MIDDLE || parts.count > 2)
            add_splice(variation, PROBE_ALTERED, part,
                       altered_part(variation->arena, &variation->shape, part, spot));
    }
}

/* A handler may compare each member of an object in a way of its own, or leave one out. */
static void add_altered_members(struct variation *variation)
{
    enum { MOST_MEMBERS = 16 };
    struct spans members = variation->shape.parts;
    for (size_t i = 1; i + 1 < members.count && i < MOST_MEMBERS; i++)
        add_splice(variation, PROBE_ALTERED, members.items[i],
                   altered_part(variation->arena, &variation->shape, members.items[i], AT_MIDDLE));
}

/* For a check that counts the items, but compares only the start of each. */
static void add_last_word_resized(struct variation *variation)
{
    struct aps_span word = variation->shape.parts.items[variation->shape.parts.count - 1];
    struct shape shape = read_shape(variation->arena, aps_copy(variation->arena, word));
    if (shape.kind != SHAPE_TEXT || shape.is_hex || word.length < 3 ||
        !aps_is_letter(word.start[word.length - 1]) || !aps_is_letter(word.start[word.length - 2]))
        return;
    if (!(variation->request->exempt & PROBE_BIT(PROBE_SHORTER)))
        add_splice(variation, PROBE_ALTERED, aps_span_after(word, word.length - 1), "");
    if (!(variation->request->exempt & PROBE_BIT(PROBE_LONGER)))
        add_splice(variation, PROBE_ALTERED, aps_span_after(word, word.length), "x");
}

/* Swaps the part with the next, unless that would change nothing. */
static bool add_swap(struct variation *variation, size_t index)
{
    struct aps_arena *arena = variation->arena;
    struct aps_span left = variation->shape.parts.items[index];
    struct aps_span right = variation->shape.parts.items[index + 1];
    if (may_mean_the_same(aps_copy(arena, left), aps_copy(arena, right)))
        return false;
    struct aps_span between = aps_span_between(end_of(left), right.start);
    add_splice(variation, PROBE_REORDERED, aps_span_between(left.start, end_of(right)),
               aps_format(arena, "%.*s%.*s%.*s", APS_SPAN_ARGS(right), APS_SPAN_ARGS(between),
                          APS_SPAN_ARGS(left)));
    return true;
}

/* The first two neighbours that differ, and the last two. Braces hold a set or a map. */
static void add_reordered_lists(struct variation *variation)
{
    size_t pairs = variation->shape.bracket == '{' ? 0 : variation->shape.parts.count - 1,
           first = 0;
    while (first < pairs && !add_swap(variation, first))
        first++;
    while (pairs > first + 1 && !add_swap(variation, pairs - 1))
        pairs--;
}

/*
 * The strings alone, since `TRUE` is no JSON. An escape stays as it is. Keys are changed apart from
 * values, since a key that is not found would hide how its value is compared.
 */
static void add_json_in_other_case(struct variation *variation)
{
    struct aps_span core = variation->shape.core;
    struct spans keys = {0}, values = {0}, string = {0};
    bool is_in_string = false;
    for (const char *at = core.start; at < end_of(core); at += aps_utf8_width(at)) {
        if (escape_length(at)) {
            at += escape_length(at) - 1;
        } else if (*at == '"') {
            struct spans *kind = at[1 + strspn(at + 1, " \t\r\n")] == ':' ? &keys : &values;
            APS_APPEND_ALL(variation->arena, *kind, string);
            string = (struct spans){0};
            is_in_string = !is_in_string;
        } else if (is_in_string) {
            *APS_APPEND(variation->arena, string) = (struct aps_span){at, aps_utf8_width(at)};
        }
    }
    add_case_variant(variation, values);
    add_case_variant(variation, keys);
}

/* A handler may read the other kinds of part in any case, and still be exact. */
static void add_list_in_other_case(struct variation *variation)
{
    struct spans parts = variation->shape.parts, words = {0};
    for (size_t i = 0; i < parts.count; i++) {
        struct aps_arena scratch = {0};
        struct shape shape = read_shape(&scratch, aps_copy(&scratch, parts.items[i]));
        if (shape.kind == SHAPE_LIST && shape.parts.count)
            shape = read_shape(&scratch, aps_copy(&scratch, shape.parts.items[0]));
        if (shape.kind == SHAPE_TEXT && !shape.is_hex)
            *APS_APPEND(variation->arena, words) = parts.items[i];
        aps_arena_release(&scratch);
    }
    add_case_variant(variation, words);
}

/* "Sorry, we are closed." has a comma, but is more likely text than a list. */
static bool may_be_a_sentence(const struct variation *variation)
{
    const struct shape *shape = &variation->shape;
    if (shape->kind != SHAPE_LIST || shape->bracket)
        return false;
    const char *last = aps_copy(variation->arena, shape->parts.items[shape->parts.count - 1]);
    return read_shape(variation->arena, last).kind == SHAPE_TEXT && strpbrk(last, " .!?") &&
           aps_is_letter(shape->core.start[0]);
}

void add_part_variants(struct variation *variation)
{
    const struct shape *shape = &variation->shape;
    if (shape->parts.count == 0) {
        add_variant(variation, (struct variant){.kind = PROBE_LONGER,
                                                .text = with_first_item(variation->arena, shape)});
        return;
    }
    add_shorter_lists(variation);
    if (may_be_a_sentence(variation))
        add_shorter_texts(variation);
    add_longer_lists(variation);
    add_altered_lists(variation);
    bool is_expectation = !variation->request->is_input;
    if (is_expectation && shape->is_json && shape->bracket == '{')
        add_altered_members(variation);
    if (is_expectation && shape->kind == SHAPE_LIST && !shape->is_json)
        add_last_word_resized(variation);
    add_reordered_lists(variation);
    if (shape->is_json)
        add_json_in_other_case(variation);
    else if (shape->kind != SHAPE_BYTES)
        add_list_in_other_case(variation);
}

/*
 * A check may take a list in brackets for plain text, and look for a prefix or for some lines. Only
 * a cut through the brackets shows that. An input gets none, since any parser would kill them.
 */
void add_cuts_through_brackets(struct variation *variation)
{
    struct shape list = variation->shape;
    if (list.parts.count == 0)
        return;
    variation->shape = read_lines(variation->arena, list.text);
    if (variation->shape.parts.count > 1) {
        add_shorter_lists(variation);
        add_reordered_lists(variation);
    } else {
        size_t last = list.parts.count - 1;
        const char *head_end = last ? end_of(list.parts.items[last - 1]) : list.core.start + 1;
        const char *tail = last ? list.parts.items[1].start : end_of(list.core) - 1;
        add_splice(variation, PROBE_SHORTER, aps_span_between(head_end, end_of(list.core)), "");
        add_splice(variation, PROBE_SHORTER, aps_span_between(list.core.start, tail), "");
    }
    variation->shape = list;
}

/* A doc string of one line is probed as what that line holds, and as lines too. */
void add_line_to_single_line(struct variation *variation)
{
    struct aps_span line = aps_trim(aps_span_of(variation->shape.text));
    if (line.length == 0)
        return;
    const char *extra = altered_part(variation->arena, &variation->shape, line, AT_FIRST);
    add_splice(variation, PROBE_LONGER, aps_span_after(line, line.length),
               aps_format(variation->arena, "\n%s", extra));
    add_splice(variation, PROBE_LONGER, (struct aps_span){variation->shape.text, 0},
               aps_format(variation->arena, "%s\n", extra));
}
