/* `<name>` in step text, table cells and doc strings. */
#ifndef APS_IR_PLACEHOLDER_H
#define APS_IR_PLACEHOLDER_H

#include "ir/execution.h"

struct aps_placeholder {
    struct aps_span whole, name;
    const struct aps_cell *value; /* NULL: it looks like a placeholder, but names no column */
};

/* Finds the next one at or after `*rest`, and moves that past it. */
bool aps_next_placeholder(const char **rest, enum aps_dialect dialect,
                          const struct aps_example *example, struct aps_placeholder *found);

/* Whether the portable dialect allows the name. */
bool aps_is_portable_name(struct aps_span name);

/* Whether the text holds a placeholder for `value`, or for any column if that is NULL. */
bool aps_text_names(const struct aps_execution *execution, const char *text,
                    const struct aps_cell *value);

/* The same for the text, the table and the doc string of one step. */
bool aps_step_names(const struct aps_execution *execution, const struct aps_feature_step *step,
                    const struct aps_cell *value);

/* The same for all of the execution's steps. */
bool aps_steps_name(const struct aps_execution *execution, const struct aps_cell *value);

/* Finds the next placeholder in the text of step `index` that must have a value and has none. */
bool aps_next_missing_value(const char **rest, const struct aps_execution *execution, size_t index,
                            struct aps_placeholder *found);

#endif
