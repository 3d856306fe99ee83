#include "mutate/value.h"

#include <string.h>

#include "mutate/rules.h"
#include "value/shape.h"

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

const char *apply_first_rule(struct mutator *mutator, const char *value)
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

int mutator_delta(struct mutator *mutator)
{
    int size = (int)aps_random_below(&mutator->random, 9) + 1;
    return aps_random_below(&mutator->random, 2) ? size : -size;
}

const char *mutate_value(struct aps_arena *arena, enum aps_dialect dialect, const char *path,
                         const char *value)
{
    struct aps_arena scratch = {0};
    struct mutator mutator = {&scratch, {aps_hash(aps_hash(APS_HASH_START, path), value)}, dialect};
    const char *mutated = aps_copy(arena, aps_span_of(apply_first_rule(&mutator, value)));
    aps_arena_release(&scratch);
    return mutated;
}
