#include "mutate/value.h"

#include <string.h>

#include "mutate/rules.h"

static const char *apply_first_rule(struct mutator *mutator, const char *value);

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

static bool is_null(const char *value)
{
    struct aps_span text = aps_span_of(value);
    return aps_span_is_any_case(text, "null") || aps_span_is_any_case(text, "nil") ||
           aps_span_is_any_case(text, "none");
}

static const char *mutate_null(struct mutator *mutator, const char *value)
{
    if (!is_null(value))
        return NULL;
    const char *mutated;
    do
        mutated = mutate_string(mutator, value);
    while (is_null(mutated));
    return mutated;
}

static const char *apply_first_rule(struct mutator *mutator, const char *value)
{
    static const char *(*const rules[])(struct mutator *, const char *) = {
        mutate_list,  mutate_boolean, mutate_null,     mutate_integer,
        mutate_float, mutate_moment,  mutate_duration,
    };
    const char *trimmed = aps_copy(mutator->arena, aps_trim(aps_span_of(value)));
    for (size_t i = 0; i < APS_COUNT(rules); i++) {
        const char *mutated = rules[i](mutator, trimmed);
        if (mutated)
            return mutated;
    }
    return mutate_string(mutator, value);
}

int mutator_delta(struct mutator *mutator)
{
    int size = (int)aps_random_below(&mutator->random, 9) + 1;
    return aps_random_below(&mutator->random, 2) ? size : -size;
}

const char *mutate_value(struct aps_arena *arena, const char *path, const char *value)
{
    struct aps_arena scratch = {0};
    struct mutator mutator = {&scratch, {aps_hash(aps_hash(APS_HASH_START, path), value)}};
    const char *mutated = aps_copy(arena, aps_span_of(apply_first_rule(&mutator, value)));
    aps_arena_release(&scratch);
    return mutated;
}
