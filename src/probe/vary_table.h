/* Variants of a table's rows. Its cells are values of their own. */
#ifndef APS_PROBE_VARY_TABLE_H
#define APS_PROBE_VARY_TABLE_H

#include "ir/execution.h"
#include "probe/variation.h"

struct table_layout {
    bool has_header;
    bool has_key; /* a column in which an extra row may differ from the row that it copies */
    size_t key_column;
};

/* The execution gives values to the table's placeholders. */
struct variants list_table_variants(struct aps_arena *arena, const struct aps_execution *execution,
                                    struct aps_table table, struct table_layout layout,
                                    const struct variant_request *request);

/* The text with the execution's values in place of its placeholders. */
const char *with_row_filled_in(struct aps_arena *arena, const struct aps_execution *execution,
                               const char *text);

/* A line of `| a | b |` for each row. */
const char *table_text(struct aps_arena *arena, struct aps_table table);

#endif
