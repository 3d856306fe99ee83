/* The directed changes that probes make to one value. They depend on nothing but that value. */
#ifndef APS_PROBE_CHANGES_H
#define APS_PROBE_CHANGES_H

#include "ir/execution.h"
#include "value/shape.h"

/* The probes that users can exempt. A set of them is an unsigned. */
enum probe_kind {
    PROBE_HIGHER = 1 << 0,
    PROBE_LOWER = 1 << 1,
    PROBE_NEGATED = 1 << 2,
    PROBE_WRAPPED = 1 << 3,
    PROBE_SHORTER = 1 << 4,
    PROBE_LONGER = 1 << 5,
    PROBE_ALTERED = 1 << 6,
    PROBE_REORDERED = 1 << 7,
    PROBE_CASE = 1 << 8,
    PROBE_OTHER = 1 << 9,
    ALL_PROBES = (1 << 10) - 1,
};

const char *probe_kind_name(enum probe_kind kind);

/* Reads a list such as "shorter, case" or "all". Other names add nothing. */
unsigned probe_kinds_named(const char *names);

struct change {
    enum probe_kind kind; /* what exempts it; a far change has the kind that goes its way */
    const char *name;
    const char *text;              /* the whole new value */
    const struct aps_table *table; /* only for a table's rows, which `text` then shows */
    bool is_near;                  /* a number, moved by the least amount */
    bool is_extreme;               /* a sound handler may well refuse it */
    bool is_malformed;             /* so only a Then step that fails shows an effect */
};

struct changes {
    struct change *items;
    size_t count;
};

struct change_request {
    const char *text;
    const struct aps_strings *peers; /* in byte order; may be NULL */
    unsigned exempt;
    bool is_doc_string;
    bool wants_far; /* as inputs do */
};

/* In the order in which they run: near ones, `other`, far ones. No two give the same text. */
struct changes list_changes(struct aps_arena *arena, const struct change_request *request);

struct table_layout {
    bool has_header;
    bool has_key; /* a column in which an extra row may differ from the row that it copies */
    size_t key_column;
};

/* The execution gives values to the table's placeholders. */
struct changes list_table_changes(struct aps_arena *arena, const struct aps_execution *execution,
                                  struct aps_table table, struct table_layout layout,
                                  const struct change_request *request);

/* The text with the execution's values in place of its placeholders. */
const char *with_row_filled_in(struct aps_arena *arena, const struct aps_execution *execution,
                               const char *text);

/* A line of `| a | b |` for each row. */
const char *table_text(struct aps_arena *arena, struct aps_table table);

#endif
