/* The examples tables that may get new rows, and those rows. */
#ifndef APS_SUGGEST_ROWS_H
#define APS_SUGGEST_ROWS_H

#include "probe/observations.h"

/* Where rows differ in their use of a column, the first of these holds. */
enum column_use {
    COLUMN_FIXED,   /* a handler exempts it from all change */
    COLUMN_COMMAND, /* an input that goes into a shell command */
    COLUMN_INPUT,
    COLUMN_THEN,  /* only Then steps use it: an expectation, or what to ask for */
    COLUMN_LABEL, /* no step uses it */
};

struct column {
    const char *name;
    enum column_use use;
    size_t then_step;          /* the first that uses it */
    bool is_learnt;            /* it is an operand of an equality assertion */
    bool is_number;            /* to its handler */
    struct aps_strings values; /* in the feature; each once */
    size_t longest;
};

struct rows {
    struct row **items;
    size_t count;
};

/* One `Examples:` section. Its columns are in byte order, as an example's are. */
struct outline {
    const struct aps_feature *feature;
    size_t subject, scenario;
    APS_LIST(struct column) columns;
    struct rows written; /* those that are in the feature, and pass */

    /* For the search. */
    size_t number;
    unsigned *tries;      /* of each survivor */
    bool has_learnt;      /* some row has passed with other expected values than its parent's */
    size_t unlearnt_step; /* at which the learning last failed, or APS_NO_STEP */
    bool had_operands;
};

struct outlines {
    struct outline **items;
    size_t count;
};

struct indexes {
    size_t *items;
    size_t count;
};

/* The operands of a comparison in the code under test. */
struct operands {
    int64_t left, right;
};

struct comparisons {
    struct operands *items;
    size_t count;
};

struct row {
    struct outline *outline;
    const struct row *parent; /* the written row that it comes from; itself, if it is one */
    size_t example;           /* the parent's index in its scenario */
    const char **cells;

    /* What its last run with no mutant showed. */
    struct comparisons compared;
    struct indexes differing; /* the survivors that may make a difference */
    uint64_t passes;

    /* For the search. */
    bool is_new; /* it made the code do what no row before it did */
    size_t luck; /* the more, the more mutants are run on it; 0 outside the search */
    size_t uses; /* as a model for other rows */
    size_t strangeness;

    /* For choose.c. */
    struct indexes kills;
    size_t own_kill; /* which no other chosen row makes */
    bool is_simplified, is_confirmed;
};

/* Appends the feature's. `passed` tells which executions may be parents. */
void find_outlines(struct aps_arena *arena, const struct observed_feature *observed, size_t subject,
                   bool (*passed)(const void *context, size_t subject, size_t scenario, size_t row),
                   const void *context, struct outlines *outlines);

bool may_vary(const struct column *column);

/* Whether a table can hold the text, and a person can read it there. */
bool fits_in_a_cell(const char *text);

/* Whether an input may become `text`. */
bool may_hold(const struct column *column, const char *text, const char *before);

/* Its cells are copied, and nothing is known about it yet. */
struct row *row_like(struct aps_arena *arena, const struct row *model);

/* Equal for rows of one outline that have the same inputs. */
const char *row_key(struct aps_arena *arena, const struct row *row);

bool indexes_have(struct indexes indexes, size_t index);

#endif
