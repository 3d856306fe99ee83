#include "runtime/match/expand.h"

#include <string.h>

#include "ir/placeholder.h"

static const char *substitute(struct aps_arena *arena, const struct aps_expansion *expansion,
                              size_t length)
{
    char *text = APS_NEW(arena, char, length + 1), *out = text;
    const char *copied = *expansion->template;
    for (size_t i = 0; i < expansion->substitutions.count; i++) {
        const struct aps_substitution *next = &expansion->substitutions.items[i];
        memcpy(out, copied, (size_t)(next->placeholder.start - copied));
        out = stpcpy(text + next->start, next->value->text);
        copied = next->placeholder.start + next->placeholder.length;
    }
    stpcpy(out, copied);
    return text;
}

struct aps_expansion aps_expand(struct aps_arena *arena, const struct aps_execution *execution,
                                const char *const *template)
{
    struct aps_expansion expansion = {.template = template};
    const char *rest = *template, *counted = rest;
    size_t length = 0;

    struct aps_placeholder found;
    while (aps_next_placeholder(&rest, execution->feature->dialect, execution->example, &found)) {
        if (!found.value)
            continue;
        length += (size_t)(found.whole.start - counted);
        struct aps_substitution next = {found.whole, length, strlen(found.value->text),
                                        found.value};
        *APS_APPEND(arena, expansion.substitutions) = next;
        length += next.length;
        counted = rest;
    }
    expansion.text = substitute(arena, &expansion, length + strlen(counted));
    return expansion;
}

/* An empty value has no bytes to share, so it counts wherever it touches. */
static bool overlaps(const struct aps_expansion *expansion, struct aps_span part, size_t start,
                     size_t length)
{
    size_t part_start = (size_t)(part.start - expansion->text);
    if (length == 0 || part.length == 0)
        return start <= part_start + part.length && part_start <= start + length;
    return start < part_start + part.length && part_start < start + length;
}

static size_t offset_in_result(const struct aps_expansion *expansion, size_t in_template)
{
    size_t offset = in_template;
    for (size_t i = 0; i < expansion->substitutions.count; i++) {
        const struct aps_substitution *earlier = &expansion->substitutions.items[i];
        if (earlier->placeholder.start < *expansion->template + in_template)
            offset = offset + earlier->length - earlier->placeholder.length;
    }
    return offset;
}

bool aps_expansion_holds(const struct aps_expansion *expansion, struct aps_span part,
                         const struct aps_substitution *made)
{
    return overlaps(expansion, part, made->start, made->length);
}

bool aps_expansion_shows(const struct aps_expansion *expansion, struct aps_span part,
                         const struct aps_watch *watch)
{
    if (expansion->template == watch->text)
        return !watch->is_partly_mutated ||
               overlaps(expansion, part, offset_in_result(expansion, watch->start), watch->length);

    for (size_t i = 0; i < expansion->substitutions.count; i++) {
        const struct aps_substitution *made = &expansion->substitutions.items[i];
        if (&made->value->text == watch->text && aps_expansion_holds(expansion, part, made))
            return true;
    }
    return false;
}

bool aps_expansion_origin(const struct aps_expansion *expansion, struct aps_span part,
                          size_t *start)
{
    size_t first = (size_t)(part.start - expansion->text);
    *start = first;
    for (size_t i = 0; i < expansion->substitutions.count; i++) {
        const struct aps_substitution *made = &expansion->substitutions.items[i];
        if (aps_expansion_holds(expansion, part, made))
            return false;
        if (made->start < first)
            *start = *start + made->placeholder.length - made->length;
    }
    return true;
}

const char *aps_shown_name(struct aps_arena *arena, const struct aps_execution *execution)
{
    if (execution->feature->dialect != APS_FULL)
        return aps_execution_name(arena, execution);
    struct aps_scenario filled_in = {
        .name = aps_expand(arena, execution, &execution->scenario->name).text};
    struct aps_execution shown = *execution;
    shown.scenario = &filled_in;
    return aps_execution_name(arena, &shown);
}
