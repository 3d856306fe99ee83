/* Finds the values of a feature, for mutation and for probing alike. */
#ifndef APS_MUTATE_FINDER_H
#define APS_MUTATE_FINDER_H

#include "mutate/mutation.h"

struct finder {
    struct aps_arena *arena;
    const struct aps_feature *feature;

    /* What is left of a survey's sites. Steps must be visited in its order. */
    const struct aps_site *surveyed;
    size_t surveyed_count;

    /*
     * Gets each value, with no ID and no mutant yet. `heading` is its column's name or, in a table
     * with no header, its column's first cell.
     */
    void (*found)(void *context, struct mutation value, const char *heading);
    void *context;
};

void find_example_values(struct finder *finder, size_t scenario);

/* Returns whether the step's table was read with a header. */
bool find_step_values(struct finder *finder, struct aps_site step, enum step_part part);

/* The value of a whole site, such as a table or a scenario. */
struct mutation value_at(const struct finder *finder, struct aps_site site, struct aps_cell text);

/* NULL for a value in a background. */
const struct aps_scenario *scenario_of(const struct mutation *value);

/* Whether the value is a cell of a column that the scenario's title names, and no step does. */
bool is_label(const struct mutation *value);

/* The index of the first Then step, or the first other one, that names the cell; or APS_NO_STEP. */
size_t step_naming(const struct mutation *cell, bool is_then);

#endif
