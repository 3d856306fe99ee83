#include "campaign/scope.h"

struct scope scope_of_execution(size_t subject, size_t scenario, size_t row)
{
    return (struct scope){.subject = subject,
                          .site = {.kind = APS_SITE_EXAMPLE, .scenario = scenario, .row = row}};
}

struct scope scope_of_hooks(size_t subject)
{
    return (struct scope){.subject = subject, .is_empty = true};
}

struct scope scope_around(size_t subject, const struct aps_site *site)
{
    struct scope scope = {.subject = subject};
    if (site->section == APS_IN_BACKGROUND)
        scope.is_whole = true;
    else if (site->section == APS_IN_RULE)
        scope.site =
            (struct aps_site){.kind = APS_SITE_RULE, .section = APS_IN_RULE, .rule = site->rule};
    else if (site->kind == APS_SITE_CELL || site->kind == APS_SITE_EXAMPLE)
        scope = scope_of_execution(subject, site->scenario, site->row);
    else
        scope.site = (struct aps_site){.kind = APS_SITE_SCENARIO, .scenario = site->scenario};
    return scope;
}

bool scope_next(const struct scope *scope, struct aps_execution *execution)
{
    const struct aps_site *site = &scope->site;
    if (scope->is_empty)
        return false;
    if (scope->is_whole)
        return aps_next_execution(execution);
    if (site->kind == APS_SITE_RULE) {
        while (aps_next_execution(execution))
            if (aps_site_touches(site, execution))
                return true;
        return false;
    }
    if (execution->scenario)
        return aps_next_execution(execution) && aps_site_touches(site, execution);
    *execution = aps_execution_at(execution->feature, site->scenario, site->row);
    return true;
}

int compare_scopes(const struct scope *left, const struct scope *right)
{
    const struct aps_site *a = &left->site, *b = &right->site;
    const size_t pairs[][2] = {
        {left->subject, right->subject},
        {left->is_empty, right->is_empty},
        {left->is_whole, right->is_whole},
        {a->kind == APS_SITE_RULE, b->kind == APS_SITE_RULE},
        {a->rule, b->rule},
        {a->scenario, b->scenario},
        {a->kind == APS_SITE_SCENARIO, b->kind == APS_SITE_SCENARIO},
        {a->row, b->row},
    };
    for (size_t i = 0; i < APS_COUNT(pairs); i++)
        if (pairs[i][0] != pairs[i][1])
            return aps_compare_sizes(pairs[i][0], pairs[i][1]);
    return 0;
}
