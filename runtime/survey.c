/* Finds what --scope all can mutate, by asking the patterns and not by guessing from the text. */
#include "runtime/bind.h"
#include "runtime/job.h"

static void survey_arguments(struct aps_arena *arena, const struct aps_binding *binding,
                             struct aps_site site, struct aps_survey *survey)
{
    site.kind = APS_SITE_ARGUMENT;
    for (; binding->handler && site.column < binding->arguments.count; site.column++) {
        const struct aps_argument *argument = &binding->arguments.items[site.column];
        site.length = argument->span.length;
        if (argument->text &&
            aps_expansion_origin(&binding->expansion, argument->span, &site.start))
            *APS_APPEND(arena, survey->sites) = site;
    }
}

void aps_survey_scenario(struct aps_arena *arena, const struct aps_registry *registry,
                         const struct aps_execution *first, const bool *used_header,
                         struct aps_survey *survey)
{
    struct aps_arena scratch = {0};
    for (size_t i = 0; i < first->scenario->steps.count; i++) {
        struct aps_site site = {
            .kind = APS_SITE_TABLE_CELL, .scenario = first->scenario_index, .step = i};
        struct aps_binding binding =
            aps_bind(&scratch, registry, first, aps_background_length(first) + i);
        survey_arguments(arena, &binding, site, survey);
        if (used_header[i])
            *APS_APPEND(arena, survey->sites) = site;
    }
    aps_arena_release(&scratch);
}
