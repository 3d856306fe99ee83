#include "runtime/selection.h"

#include <string.h>

#include "ir/site.h"

static bool is_named(const struct aps_execution *execution, const char *name)
{
    struct aps_site site;
    if (aps_site_parse(name, &site))
        return site.scenario == execution->scenario_index &&
               (site.kind == APS_SITE_SCENARIO ||
                (site.kind == APS_SITE_EXAMPLE && site.row == execution->example_index));

    struct aps_arena arena = {0};
    bool named = strcmp(name, execution->scenario->name) == 0 ||
                 strcmp(name, aps_execution_name(&arena, execution)) == 0;
    aps_arena_release(&arena);
    return named;
}

static bool is_among(const struct aps_execution *execution, struct aps_strings names)
{
    for (size_t i = 0; i < names.count; i++)
        if (is_named(execution, names.items[i]))
            return true;
    return names.count == 0;
}

struct aps_executions aps_select(struct aps_arena *arena, const struct aps_feature *feature,
                                 struct aps_strings only, const char *tags)
{
    struct aps_executions selected = {0};
    struct aps_site first = {0};
    bool by_path = only.count == 1 && aps_site_parse(only.items[0], &first);
    if (!by_path)
        first = (struct aps_site){0};
    if (first.scenario >= feature->scenarios.count ||
        first.row >= aps_execution_count(&feature->scenarios.items[first.scenario]))
        return selected;

    struct aps_execution execution = aps_execution_at(feature, first.scenario, first.row);
    do {
        bool named = is_among(&execution, only);
        if (by_path && !named)
            break;
        if (named && aps_execution_matches(&execution, tags))
            *APS_APPEND(arena, selected) = execution;
    } while (aps_next_execution(&execution));
    return selected;
}
