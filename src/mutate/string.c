/* One small edit to any text, on whole code points. */
#include <string.h>

#include "base/utf8.h"
#include "mutate/rules.h"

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
const char *mutate_string(struct mutator *mutator, const char *value)
{
    const char *trimmed = aps_copy(mutator->arena, aps_trim(aps_span_of(value)));
    for (;;) {
        const char *mutated = edit_once(mutator, value);
        struct aps_span visible = aps_trim(aps_span_of(mutated));
        if (visible.length && !aps_span_is(visible, trimmed))
            return mutated;
    }
}
