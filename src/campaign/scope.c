#include "campaign/scope.h"

struct scope scope_around(size_t subject, const struct aps_site *site)
{
    struct scope scope = {.subject = subject};
    if (site->section == APS_IN_BACKGROUND)
        scope.is_whole = true;
    else if (site->section == APS_IN_RULE)
        scope.site =
            (struct aps_site){.kind = APS_SITE_RULE, .section = APS_IN_RULE, .rule = site->rule};
    else if (site->kind == APS_SITE_CELL || site->kind == APS_SITE_EXAMPLE)
        scope.site = (struct aps_site){
            .kind = APS_SITE_EXAMPLE, .scenario = site->scenario, .row = site->row};
    else
        scope.site = (struct aps_site){.kind = APS_SITE_SCENARIO, .scenario = site->scenario};
    return scope;
}

int compare_scopes(const struct scope *left, const struct scope *right)
{
    const struct aps_site *a = &left->site, *b = &right->site;
    const size_t pairs[][2] = {
        {left->subject, right->subject},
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
