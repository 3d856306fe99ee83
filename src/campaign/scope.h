/* The executions that one trial runs, before the tags narrow them. */
#ifndef APS_CAMPAIGN_SCOPE_H
#define APS_CAMPAIGN_SCOPE_H

#include "ir/site.h"

struct scope {
    size_t subject;       /* an index */
    bool is_whole;        /* all of that feature */
    struct aps_site site; /* a row, a scenario or a rule; in a whole one it only parts batches */
};

/* The least that holds every execution which runs `site`. */
struct scope scope_around(size_t subject, const struct aps_site *site);

/* Orders scopes as qsort() expects. 0 means that they are the same. */
int compare_scopes(const struct scope *left, const struct scope *right);

#endif
