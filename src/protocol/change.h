/* How a run differs from the features and the code as they are written. */
#ifndef APS_PROTOCOL_CHANGE_H
#define APS_PROTOCOL_CHANGE_H

#include "ir/site.h"

enum aps_change_kind {
    APS_CHANGE_VALUE,    /* `site` gets `text` or, if it is a whole table, the rows of `table` */
    APS_CHANGE_OMISSION, /* `site` is a step, which is left out */
    APS_CHANGE_SOURCE,   /* the code's own switch for `mutant` is on; `text` names it for reuse */
};

struct aps_change {
    enum aps_change_kind kind;
    struct aps_site site;
    const char *text;              /* NULL if the feature has the changed text already */
    const struct aps_table *table; /* likewise */
    bool then_only;                /* only Then steps see the change */
    APS_LIST(size_t) hidden_from;  /* but for these, as aps_execution_step() counts */
    const char *original;          /* what the other steps see; NULL if the feature has that */
    size_t mutant;
};

/* All are made together. A worker tells whether the first was reached and read. */
struct aps_changes {
    struct aps_change *items;
    size_t count;
};

/* Whether the execution runs what is changed. Any execution may run changed code. */
bool aps_change_touches(const struct aps_change *change, const struct aps_execution *execution);

/* As the worker protocol carries it. */
void aps_change_write(struct aps_json *json, const struct aps_change *change);
struct aps_change aps_change_read(const struct aps_node *object);

#endif
