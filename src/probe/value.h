/* A value that probing decides, and what the baseline showed about it. */
#ifndef APS_PROBE_VALUE_H
#define APS_PROBE_VALUE_H

#include "mutate/mutation.h"
#include "probe/vary_table.h"

struct value_list {
    const struct probed_value **items;
    size_t count;
};

/* The values that the suite gives one handler in one place. */
struct peers {
    struct aps_strings all;    /* in byte order */
    struct aps_strings varied; /* a few, of rows that differ in what they expect */
};

/* A Then step that reads an expectation. */
struct reader {
    size_t step;
    unsigned exempt;
    const struct aps_handler_place *handler;
    const char *name;
};

struct probed_value {
    /*
     * `mutated` is "" and `patch` is NULL, since only a run shows which probe decides. `original`
     * is a whole doc string, a table's rows as lines of `| a | b |`, or a scenario's name.
     */
    struct mutation mutation;
    enum role role;
    bool is_selected; /* by the tags; a header never is */

    /*
     * The handler that reads it, or else the one whose step holds it; for an expectation, that of a
     * Then step. For a scenario, that of its first Then step. NULL if there is none.
     */
    const struct aps_handler_place *handler;
    const char *name; /* the handler's name for it: a column, "$1", "$doc" or "$table"; or NULL */

    /* Private to src/probe. */
    enum aps_reading reading;
    unsigned exempt;                 /* a set of probe kinds */
    APS_LIST(struct reader) readers; /* only if they differ in what they exempt */
    struct table_layout layout;      /* for a table's rows */
    const struct peers *peers;       /* with its own text; or NULL */

    /* Whose probes a scenario may borrow: the values of the backgrounds, then of each scenario. */
    struct value_list *lenders;
};

#endif
