#include "ir/execution.h"

#include "ir/tags.h"

size_t aps_execution_count(const struct aps_scenario *scenario)
{
    return scenario->examples.count ? scenario->examples.count : 1;
}

bool aps_has_execution(const struct aps_feature *feature, size_t scenario, size_t row)
{
    return scenario < feature->scenarios.count &&
           row < aps_execution_count(&feature->scenarios.items[scenario]);
}

struct aps_execution aps_execution_at(const struct aps_feature *feature, size_t scenario,
                                      size_t example)
{
    static const struct aps_example no_values;
    const struct aps_scenario *chosen = &feature->scenarios.items[scenario];
    return (struct aps_execution){
        .feature = feature,
        .scenario = chosen,
        .example = chosen->examples.count ? &chosen->examples.items[example] : &no_values,
        .scenario_index = scenario,
        .example_index = example,
    };
}

bool aps_next_execution(struct aps_execution *execution)
{
    size_t scenario = execution->scenario_index, example = execution->example_index;
    if (execution->scenario && ++example == aps_execution_count(execution->scenario)) {
        scenario++;
        example = 0;
    }
    if (scenario == execution->feature->scenarios.count)
        return false;
    *execution = aps_execution_at(execution->feature, scenario, example);
    return true;
}

const char *aps_execution_name(struct aps_arena *arena, const struct aps_execution *execution)
{
    return aps_format(arena, "%s/example_%zu", execution->scenario->name,
                      execution->example_index + 1);
}

const struct aps_rule *aps_execution_rule(const struct aps_execution *execution)
{
    static const struct aps_rule no_rule;
    size_t number = execution->scenario->rule;
    return number ? &execution->feature->rules.items[number - 1] : &no_rule;
}

size_t aps_background_length(const struct aps_execution *execution)
{
    return execution->feature->background.count + aps_execution_rule(execution)->background.count;
}

const struct aps_feature_step *aps_execution_step(const struct aps_execution *execution,
                                                  size_t index)
{
    const struct aps_steps *parts[] = {&execution->feature->background,
                                       &aps_execution_rule(execution)->background,
                                       &execution->scenario->steps};
    for (size_t i = 0; i < APS_COUNT(parts); i++) {
        if (index < parts[i]->count)
            return &parts[i]->items[index];
        index -= parts[i]->count;
    }
    return NULL;
}

enum aps_keyword aps_step_role(const struct aps_execution *execution, size_t index)
{
    for (size_t count = index + 1; count > 0; count--) {
        enum aps_keyword keyword = aps_execution_step(execution, count - 1)->keyword;
        if (keyword != APS_KEYWORD_AND)
            return keyword;
    }
    return APS_KEYWORD_GIVEN;
}

static struct aps_strings tags_of(struct aps_arena *arena, const struct aps_execution *execution)
{
    const struct aps_scenario *scenario = execution->scenario;
    struct aps_strings tags = {0};
    aps_strings_extend(arena, &tags, execution->feature->tags);
    aps_strings_extend(arena, &tags, aps_execution_rule(execution)->tags);
    aps_strings_extend(arena, &tags, scenario->tags);

    /* A scenario with no rows stands for all its empty `Examples:` sections. */
    size_t first = execution->example->block;
    size_t end = scenario->examples.count ? first + 1 : scenario->blocks.count;
    for (size_t i = first; i < end && i < scenario->blocks.count; i++)
        aps_strings_extend(arena, &tags, scenario->blocks.items[i].tags);
    return tags;
}

bool aps_has_bare_tag(const struct aps_feature *feature)
{
    bool found = false;
    for (struct aps_execution each = {.feature = feature}; !found && aps_next_execution(&each);) {
        struct aps_arena arena = {0};
        struct aps_strings tags = tags_of(&arena, &each);
        for (size_t i = 0; i < tags.count; i++)
            found |= tags.items[i][0] != '@';
        aps_arena_release(&arena);
    }
    return found;
}

bool aps_execution_matches(const struct aps_execution *execution, const char *tag_expression)
{
    if (!tag_expression || !*tag_expression)
        return true;
    struct aps_arena arena = {0};
    bool matches = aps_tags_match(tag_expression, tags_of(&arena, execution));
    aps_arena_release(&arena);
    return matches;
}

bool aps_scenario_matches(const struct aps_feature *feature, size_t scenario,
                          const char *tag_expression)
{
    for (size_t i = 0; i < aps_execution_count(&feature->scenarios.items[scenario]); i++) {
        struct aps_execution execution = aps_execution_at(feature, scenario, i);
        if (aps_execution_matches(&execution, tag_expression))
            return true;
    }
    return false;
}
