#include "runtime/match/bind.h"

#include "ir/placeholder.h"

static void refuse(struct aps_binding *binding, enum aps_test_status status, const char *problem)
{
    binding->handler = NULL;
    binding->status = status;
    binding->problem = problem;
}

static const char *describe(struct aps_arena *arena, const struct aps_definition *handler)
{
    return aps_format(arena, "\"%s\" (%s:%d)", handler->text, handler->file, handler->line);
}

static void bind_pattern(struct aps_arena *arena, const struct aps_registry *registry,
                         struct aps_binding *binding)
{
    struct aps_span text = aps_span_of(binding->expansion.text);
    binding->tried_patterns = true;

    const bool *may_match = aps_shortlist_for(arena, &registry->shortlist, text);
    for (size_t i = 0; i < registry->patterns.count && !binding->problem; i++) {
        if (!may_match[i])
            continue;
        const struct aps_definition *candidate = &registry->patterns.items[i];
        enum aps_match match =
            aps_pattern_match(arena, candidate->pattern, text, &binding->arguments);
        if (match == APS_MATCH_GAVE_UP) {
            refuse(binding, APS_TEST_TIMED_OUT,
                   aps_format(arena, "PCRE2 gave up on matching %s", describe(arena, candidate)));
        } else if (match == APS_MATCH && binding->handler) {
            binding->rivals[0] = binding->handler;
            binding->rivals[1] = candidate;
            refuse(binding, APS_TEST_AMBIGUOUS,
                   aps_format(arena, "ambiguous step: \"%s\" matches both %s and %s", text.start,
                              describe(arena, binding->handler), describe(arena, candidate)));
        } else if (match == APS_MATCH) {
            binding->handler = candidate;
        }
    }
}

struct aps_binding aps_bind(struct aps_arena *arena, const struct aps_registry *registry,
                            const struct aps_execution *execution, size_t step_index)
{
    const struct aps_feature_step *step = aps_execution_step(execution, step_index);
    struct aps_binding binding = {
        .step = step,
        .expansion = aps_expand(arena, execution, &step->text),
        .handler = aps_definition_named(registry->exact, step->text),
    };

    const char *rest = step->text;
    struct aps_placeholder missing;
    if (aps_next_missing_value(&rest, execution, step_index, &missing))
        refuse(&binding, APS_TEST_REJECTED,
               aps_format(arena, "missing value: no example column is named '%.*s'",
                          APS_SPAN_ARGS(missing.name)));
    else if (!binding.handler)
        bind_pattern(arena, registry, &binding);

    if (!binding.handler && !binding.problem)
        refuse(&binding, APS_TEST_UNDEFINED,
               aps_format(arena, "undefined step: no handler matches \"%s\"", step->text));
    return binding;
}
