/* Scenarios written in C get a feature, so that they are selected and reported like the others. */
#include <string.h>

#include "runtime/program/program.h"

static const char *read_tags(struct aps_arena *arena, const struct aps_definition *definition,
                             struct aps_strings *tags)
{
    for (const char *at = definition->tags; *(at += strspn(at, " \t,"));) {
        struct aps_span tag = {at, strcspn(at, " \t,")};
        if (*at != '@')
            return aps_format(arena, "the tag '%.*s' must start with '@'", APS_SPAN_ARGS(tag));
        aps_strings_add(arena, tags, aps_copy(arena, tag));
        at += tag.length;
    }
    return NULL;
}

static const char *report_at(const struct aps_definition *definition, const char *fault)
{
    aps_error(&(struct aps_diagnostics){.path = definition->file},
              (struct aps_position){definition->line, 0}, "%s", fault);
    return fault;
}

const char *aps_gather_c_scenarios(struct aps_program *program)
{
    struct aps_definitions definitions = program->registry.scenarios;
    if (definitions.count == 0)
        return NULL;
    if (!program->is_suite)
        return report_at(&definitions.items[0],
                         "an APS_SCENARIO belongs in a program of its own, and would never run in "
                         "a feature's; keep it apart from the step handlers, or use -DAPS_SUITE");

    struct aps_arena *arena = &program->arena;
    struct aps_feature *feature = APS_NEW(arena, struct aps_feature, 1);
    feature->name = "Scenarios in C";
    for (size_t i = 0; i < definitions.count; i++) {
        const struct aps_definition *definition = &definitions.items[i];
        struct aps_scenario *scenario = APS_APPEND(arena, feature->scenarios);
        scenario->name = definition->text;
        if (*definition->detail)
            APS_APPEND(arena, scenario->proves)->text = definition->detail;
        const char *fault = read_tags(arena, definition, &scenario->tags);
        if (fault)
            return report_at(definition, fault);
    }
    program->c_feature = feature;
    return NULL;
}

const struct aps_definition *aps_c_scenario_of(const struct aps_program *program,
                                               const struct aps_execution *execution)
{
    if (execution->feature != program->c_feature)
        return NULL;
    return &program->registry.scenarios.items[execution->scenario_index];
}
