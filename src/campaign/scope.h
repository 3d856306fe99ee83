/* The executions that one trial runs, before the tags narrow them. */
#ifndef APS_CAMPAIGN_SCOPE_H
#define APS_CAMPAIGN_SCOPE_H

#include "ir/site.h"

struct scope {
    size_t subject;       /* an index */
    bool is_whole;        /* all of that feature */
    bool is_empty;        /* none: only the before-all and after-all hooks run */
    struct aps_site site; /* a row, a scenario or a rule; in a whole one it only parts batches */
};

/* The least that holds every execution which runs `site`. */
struct scope scope_around(size_t subject, const struct aps_site *site);

struct scope scope_of_execution(size_t subject, size_t scenario, size_t row);
struct scope scope_of_hooks(size_t subject);

/* Start from a struct in which only `feature` is set. False after the scope's last execution. */
bool scope_next(const struct scope *scope, struct aps_execution *execution);

/* Orders scopes as qsort() expects. 0 means that they are the same. */
int compare_scopes(const struct scope *left, const struct scope *right);

#endif
