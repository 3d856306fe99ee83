#include "runtime/program/survey.h"

#include "runtime/match/bind.h"

void aps_survey_begin(struct aps_surveyor *surveyor)
{
    const struct aps_feature *feature = surveyor->feature;
    surveyor->first_execution = APS_NEW(surveyor->arena, size_t, feature->scenarios.count);
    for (size_t i = 0; i < feature->scenarios.count; i++) {
        surveyor->first_execution[i] = surveyor->answer->durations.count;
        for (size_t row = aps_execution_count(&feature->scenarios.items[i]); row > 0; row--)
            APS_APPEND(surveyor->arena, surveyor->answer->durations);
    }
}

static void add_trace(struct aps_surveyor *surveyor, const struct aps_execution *execution,
                      const struct aps_outcome *outcome)
{
    struct aps_trace *trace = APS_APPEND(surveyor->arena, surveyor->answer->traces);
    trace->scenario = execution->scenario_index;
    trace->row = execution->example_index;

    for (size_t i = 0; i < outcome->parts.count; i++) {
        const struct aps_part *part = &outcome->parts.items[i];
        if (part->kind != APS_PART_STEP || !part->definition)
            continue;
        while (trace->handlers.count <= part->step && part->step != APS_NO_STEP)
            *APS_APPEND(surveyor->arena, trace->handlers) =
                (struct aps_handler_place){part->definition->text, part->file, part->line};
    }
    for (size_t i = 0; i < outcome->uses.count; i++) {
        struct aps_use use = outcome->uses.items[i];
        use.site.key = aps_copy_text(surveyor->arena, use.site.key);
        use.name = aps_copy_text(surveyor->arena, use.name);
        use.probes = aps_copy_text(surveyor->arena, use.probes);
        *APS_APPEND(surveyor->arena, trace->uses) = use;
    }
}

void aps_survey_execution(struct aps_surveyor *surveyor, const struct aps_execution *execution,
                          const struct aps_outcome *outcome)
{
    struct aps_answer *answer = surveyor->answer;
    size_t scenario = execution->scenario_index, row = execution->example_index;
    answer->durations.items[surveyor->first_execution[scenario] + row] = outcome->duration;
    if (outcome->status == APS_TEST_SKIPPED)
        *APS_APPEND(surveyor->arena, answer->skipped) =
            (struct aps_site){.kind = APS_SITE_EXAMPLE, .scenario = scenario, .row = row};

    /* Without a trace, the only uses that are logged are exemptions. */
    if (surveyor->job->wants_traces || outcome->uses.count)
        add_trace(surveyor, execution, outcome);
    for (size_t i = 0; i < outcome->steps_with_header.count; i++)
        *APS_APPEND(surveyor->arena, surveyor->steps_with_header) =
            aps_execution_step(execution, outcome->steps_with_header.items[i]);
}

static int by_address(const void *left, const void *right)
{
    const struct aps_feature_step *const *a = left, *const *b = right;
    return aps_compare_sizes((uintptr_t)*a, (uintptr_t)*b);
}

static void add_site(struct aps_surveyor *surveyor, struct aps_site site)
{
    struct aps_survey *survey = &surveyor->answer->survey;
    if (site.section == APS_IN_SCENARIO)
        *APS_APPEND(surveyor->arena, survey->sites) = site;
    else
        *APS_APPEND(surveyor->arena, survey->background_sites) = site;
}

/* It asks the patterns, and does not guess from the text. So the tags make no difference to it. */
static void survey_step(struct aps_surveyor *surveyor, const struct aps_execution *execution,
                        size_t index)
{
    struct aps_arena scratch = {0};
    struct aps_binding binding = aps_bind(&scratch, surveyor->registry, execution, index);
    struct aps_site step = aps_site_of_step(execution, index), site = step;

    site.kind = APS_SITE_ARGUMENT;
    for (; binding.handler && site.column < binding.arguments.count; site.column++) {
        const struct aps_argument *argument = &binding.arguments.items[site.column];
        site.length = argument->span.length;
        if (argument->text && aps_expansion_origin(&binding.expansion, argument->span, &site.start))
            add_site(surveyor, site);
    }
    step.kind = APS_SITE_TABLE_CELL;
    if (aps_search(&binding.step, surveyor->steps_with_header.items,
                   surveyor->steps_with_header.count, sizeof binding.step, by_address))
        add_site(surveyor, step);
    aps_arena_release(&scratch);
}

/* A background is surveyed with the first scenario that runs it. */
static void survey_steps(struct aps_surveyor *surveyor)
{
    const struct aps_feature *feature = surveyor->feature;
    aps_sort(surveyor->steps_with_header.items, surveyor->steps_with_header.count,
             sizeof *surveyor->steps_with_header.items, by_address);
    for (size_t i = 0; i < feature->scenarios.count; i++) {
        struct aps_execution first = aps_execution_at(feature, i, 0);
        size_t start = 0;
        if (i > 0 && first.scenario[-1].rule == first.scenario->rule)
            start = aps_background_length(&first);
        else if (i > 0)
            start = feature->background.count;
        for (size_t step = start; aps_execution_step(&first, step); step++)
            survey_step(surveyor, &first, step);
    }
}

void aps_survey_end(struct aps_surveyor *surveyor)
{
    if (surveyor->job->wants_survey)
        survey_steps(surveyor);
}
