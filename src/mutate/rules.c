/*
 * The first rule of RULES that fits a value makes its mutant. Those of the `portable` dialect are
 * the specification's, and their mutants must never change, so neither may the order of their
 * random choices. The `full` dialect adds rules that keep a value's shape, so that no handler can
 * kill the mutant merely for being malformed.
 */
#include "mutate/rules.h"

#include <string.h>

#include "base/utf8.h"
#include "mutate/digits.h"
#include "value/shape.h"

/* Takes the value untrimmed. The rules for lists and quotes apply it to a part. */
static const char *apply_first_rule(struct mutator *mutator, const char *value);

enum edit { INSERT, DELETE, REPLACE, SWAP, CHANGE_CASE, EDIT_COUNT };

/* Empty past the last code point. */
static struct aps_span code_point_at(const char *at)
{
    return (struct aps_span){at, *at ? aps_utf8_width(at) : 0};
}

static struct aps_span pick_code_point(struct mutator *mutator, const char *text, size_t choices)
{
    for (size_t skipped = aps_random_below(&mutator->random, choices); skipped > 0; skipped--)
        text += aps_utf8_width(text);
    return code_point_at(text);
}

static const char *with_other_case(struct aps_arena *arena, struct aps_span point)
{
    char *text = aps_copy(arena, point);
    if (aps_is_letter(*text))
        *text ^= 'a' ^ 'A';
    return text;
}

static const char *edit_once(struct mutator *mutator, const char *value)
{
    struct aps_arena *arena = mutator->arena;
    size_t count = aps_utf8_count(aps_span_of(value));
    enum edit edit = count ? (enum edit)aps_random_below(&mutator->random, EDIT_COUNT) : INSERT;
    char letter[] = {(char)('a' + aps_random_below(&mutator->random, 26)), '\0'};
    struct aps_span point = pick_code_point(mutator, value, count + (edit == INSERT));
    struct aps_span next = code_point_at(point.start + point.length);

    switch (edit) {
    case INSERT:
        return aps_splice(arena, value, (struct aps_span){point.start, 0}, letter);
    case DELETE:
        return aps_splice(arena, value, point, "");
    case REPLACE:
        return aps_splice(arena, value, point, letter);
    case SWAP:
        return aps_splice(arena, value, (struct aps_span){point.start, point.length + next.length},
                          aps_format(arena, "%.*s%.*s", APS_SPAN_ARGS(next), APS_SPAN_ARGS(point)));
    default:
        return aps_splice(arena, value, point, with_other_case(arena, point));
    }
}

/* An edit that trimming would undo is tried again. An insertion always ends the search. */
static const char *mutate_string(struct mutator *mutator, const char *value)
{
    const char *trimmed = aps_copy(mutator->arena, aps_trim(aps_span_of(value)));
    for (;;) {
        const char *mutated = edit_once(mutator, value);
        struct aps_span visible = aps_trim(aps_span_of(mutated));
        if (visible.length && !aps_span_is(visible, trimmed))
            return mutated;
    }
}

static const char *mutate_part(struct mutator *mutator, const char *value, struct aps_span part)
{
    const char *mutated = apply_first_rule(mutator, aps_copy(mutator->arena, part));
    return aps_splice(mutator->arena, value, part,
                      aps_copy(mutator->arena, aps_trim(aps_span_of(mutated))));
}

/* An edit that breaks an escape is tried again. */
static const char *mutate_quoted(struct mutator *mutator, const char *value)
{
    enum { ATTEMPTS = 50 };
    struct aps_span text = aps_span_of(value);
    if (!is_quoted(text))
        return NULL;
    struct aps_span inside = aps_trim((struct aps_span){value + 1, text.length - 2});
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        const char *mutated = mutate_part(mutator, value, inside);
        if (is_quoted(aps_span_of(mutated)))
            return mutated;
    }
    return NULL;
}

static bool is_unpaired(struct aps_span item, char mark, char partner)
{
    size_t marks = 0, partners = 0;
    for (size_t i = 0; i < item.length; i++) {
        marks += item.start[i] == mark;
        partners += item.start[i] == partner;
    }
    return mark == partner ? marks % 2 : marks > partners;
}

/* The bracket in the first item of `[a, b]` belongs to the list. */
static struct aps_span without_marks_of_the_list(struct aps_span item)
{
    static const char opening[] = "([{\"", closing[] = ")]}\"";
    for (;;) {
        item = aps_trim(item);
        const char *first = item.length ? strchr(opening, item.start[0]) : NULL;
        const char *last = item.length ? strchr(closing, item.start[item.length - 1]) : NULL;
        if (first && is_unpaired(item, *first, closing[first - opening]))
            item = aps_span_after(item, 1);
        else if (last && is_unpaired(item, *last, opening[last - closing]))
            item.length--;
        else
            return item;
    }
}

/* It picks the item that the portable rule picks, unless that one is blank. */
static const char *mutate_list_in_place(struct mutator *mutator, const char *value)
{
    struct numeral numeral;
    if (!strchr(value, ',') || read_numeral(aps_span_of(value), &numeral))
        return NULL;
    struct spans items = {0};
    struct aps_span rest = aps_span_of(value);
    do
        aps_span_cut(&rest, ',', APS_APPEND(mutator->arena, items));
    while (rest.start);

    size_t first = aps_random_below(&mutator->random, items.count);
    for (size_t i = 0; i < items.count; i++) {
        struct aps_span item = without_marks_of_the_list(items.items[(first + i) % items.count]);
        if (item.length)
            return mutate_part(mutator, value, item);
    }
    return mutate_part(mutator, value, without_marks_of_the_list(items.items[first]));
}

static const char *mutate_truth(struct mutator *mutator, const char *value)
{
    (void)mutator;
    return opposite_truth(aps_span_of(value));
}

static const char *mutate_list(struct mutator *mutator, const char *value)
{
    if (!strchr(value, ','))
        return NULL;
    struct aps_strings items = aps_split_list(mutator->arena, aps_span_of(value));
    size_t chosen = aps_random_below(&mutator->random, items.count);
    items.items[chosen] = apply_first_rule(mutator, items.items[chosen]);

    struct aps_builder joined;
    FILE *out = aps_builder_open(&joined);
    for (size_t i = 0; i < items.count; i++)
        fprintf(out, "%s%.*s", i ? ", " : "", APS_SPAN_ARGS(aps_trim(aps_span_of(items.items[i]))));
    return aps_builder_close(&joined, mutator->arena);
}

static const char *mutate_boolean(struct mutator *mutator, const char *value)
{
    (void)mutator;
    if (aps_span_is_any_case(aps_span_of(value), "true"))
        return "false";
    return aps_span_is_any_case(aps_span_of(value), "false") ? "true" : NULL;
}

static const char *mutate_null(struct mutator *mutator, const char *value)
{
    if (!is_null_word(aps_span_of(value)))
        return NULL;
    const char *mutated;
    do
        mutated = mutate_string(mutator, value);
    while (is_null_word(aps_span_of(mutated)));
    return mutated;
}

struct rule {
    const char *(*apply)(struct mutator *mutator, const char *value);
    bool in_portable, in_full;
    bool keeps_padding; /* the white space around the value */
};

static const struct rule RULES[] = {
    {.apply = mutate_quoted, .in_full = true, .keeps_padding = true},
    {.apply = mutate_list, .in_portable = true},
    {.apply = mutate_list_in_place, .in_full = true, .keeps_padding = true},
    {.apply = mutate_boolean, .in_portable = true},
    {.apply = mutate_truth, .in_full = true},
    {.apply = mutate_null, .in_portable = true, .in_full = true},
    {.apply = mutate_integer, .in_portable = true, .in_full = true},
    {.apply = mutate_float, .in_portable = true, .in_full = true},
    {.apply = mutate_moment, .in_portable = true, .in_full = true},
    {.apply = mutate_duration, .in_portable = true, .in_full = true},
    {.apply = mutate_digit, .in_full = true, .keeps_padding = true},
};

static const char *apply_first_rule(struct mutator *mutator, const char *value)
{
    struct aps_span core = aps_trim(aps_span_of(value));
    const char *trimmed = aps_copy(mutator->arena, core);
    for (const struct rule *rule = RULES; rule < RULES + APS_COUNT(RULES); rule++) {
        bool applies = mutator->dialect == APS_FULL ? rule->in_full : rule->in_portable;
        const char *mutated = applies ? rule->apply(mutator, trimmed) : NULL;
        if (mutated)
            return rule->keeps_padding ? aps_splice(mutator->arena, value, core, mutated) : mutated;
    }
    return mutate_string(mutator, value);
}

const char *mutate_value(struct aps_arena *arena, enum aps_dialect dialect, const char *path,
                         const char *value)
{
    struct aps_arena scratch = {0};
    struct mutator mutator = {&scratch, {aps_hash(aps_hash(APS_HASH_START, path), value)}, dialect};
    const char *mutated = aps_copy_text(arena, apply_first_rule(&mutator, value));
    aps_arena_release(&scratch);
    return mutated;
}
