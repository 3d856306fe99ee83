/*
 * The feature model: what the parser builds, the IR stores and the runtime runs. All of a feature
 * lives in one arena, and all its text is valid UTF-8. Columns of positions are known only to
 * the parser, since the IR keeps lines alone.
 */
#ifndef APS_IR_FEATURE_H
#define APS_IR_FEATURE_H

#include "base/diagnostics.h"

enum aps_dialect { APS_PORTABLE, APS_FULL };

enum aps_keyword {
    APS_KEYWORD_GIVEN,
    APS_KEYWORD_WHEN,
    APS_KEYWORD_THEN,
    APS_KEYWORD_AND,
    APS_KEYWORD_COUNT
};

/* Text, and where it starts in the feature file. */
struct aps_cell {
    const char *text;
    struct aps_position at;
};

struct aps_cells {
    struct aps_cell *items;
    size_t count;
};

/* Every row has the same number of cells. */
struct aps_table {
    struct aps_cells *items;
    size_t count;
};

struct aps_numbers {
    int *items;
    size_t count;
};

/* How a title was written. Reports show this, and no test depends on it. */
struct aps_heading {
    const char *keyword; /* NULL: the portable dialect's */
    struct aps_strings description;
    struct aps_numbers tags_per_line; /* may be empty when all are on one */
};

struct aps_background_title {
    const char *name; /* NULL: there is none, or the IR does not say */
    int line;
    struct aps_heading heading;
};

struct aps_doc_string {
    const char *text; /* NULL: the step has none */
    const char *media_type;
    bool is_blank_line; /* its text is "", as for one with no lines, but it has one */
    bool in_backticks, precedes_table;
    APS_LIST(struct aps_position) lines; /* where the text of each line starts; parser only */
};

struct aps_feature_step {
    enum aps_keyword keyword;
    const char *written_keyword; /* with its trailing space, if the language has one */
    const char *text;
    struct aps_position at, text_at;
    struct aps_table table;
    struct aps_doc_string doc_string;
};

struct aps_steps {
    struct aps_feature_step *items;
    size_t count;
};

/* A row of an examples table. Its columns are in byte order, and no name repeats. */
struct aps_example {
    struct aps_cells columns; /* shared between rows */
    struct aps_cell *values;
    int line;
    unsigned block; /* index into the scenario's blocks, if it has any */
};

/* An `Examples:` section. */
struct aps_example_block {
    const char *name;
    struct aps_position at;
    struct aps_strings tags;
    struct aps_cells columns; /* parser only */
    struct aps_heading heading;
    struct aps_strings
        header; /* the columns in written order; may be empty if that is byte order */
};

/* An item of an `equivalent:` line that is more than a column's name. */
struct aps_exemption {
    const char *column;        /* NULL: any value of the scenario */
    const char *text;          /* NULL: whatever the column holds */
    struct aps_strings probes; /* never empty: "all" if the item names none */
};

/* An `equivalent:` line. */
struct aps_equivalence {
    struct aps_strings columns; /* those that are named with nothing after them */
    APS_LIST(struct aps_exemption) exemptions;
    bool vacuous; /* the scenario's own result under --probe is exempt */
    const char *reason;
    const char *written; /* all that follows the colon; parser only */
    struct aps_position at;
};

struct aps_rule {
    const char *name;
    struct aps_position at;
    struct aps_strings tags;
    struct aps_steps background;
    struct aps_heading heading;
    struct aps_background_title background_title;
};

struct aps_scenario {
    const char *name;
    struct aps_position at;
    bool is_outline; /* by its keyword, or because it has an `Examples:` section */
    size_t rule;     /* from 1; 0 outside any rule */
    struct aps_strings tags;
    struct aps_cells proves;
    APS_LIST(struct aps_equivalence) equivalences;
    struct aps_steps steps;
    APS_LIST(struct aps_example) examples;
    APS_LIST(struct aps_example_block) blocks;
    struct aps_heading heading;
};

struct aps_feature {
    enum aps_dialect dialect;
    const char *source; /* the feature file's path, or NULL */
    const char *name;
    struct aps_position at;
    struct aps_strings tags;
    struct aps_steps background;
    APS_LIST(struct aps_rule) rules;
    APS_LIST(struct aps_scenario) scenarios;

    const char *language; /* from a `# language:` line, or NULL */
    struct aps_heading heading;
    struct aps_background_title background_title;
    struct aps_cells comments;
    struct aps_numbers blank_lines; /* but for those inside a description or a doc string */
};

const char *aps_keyword_name(enum aps_keyword keyword);

/* Orders cells by their text, and equal ones by their position. */
int aps_compare_cells(const void *left, const void *right);

/* The value in the named column, or NULL. */
struct aps_cell *aps_example_value(const struct aps_example *example, struct aps_span name);

/* Whether an `equivalent:` line names the column, with nothing after it. */
bool aps_is_equivalent(const struct aps_scenario *scenario, const char *column);

/*
 * Whether an exemption covers this probe of the value `text`. `column` is NULL for a value that is
 * in none. The probe "all" asks whether the value is exempt as a whole.
 */
bool aps_is_exempt(const struct aps_scenario *scenario, const char *column, const char *text,
                   const char *probe);

/* Whether an `equivalent:` line says "(vacuous)". */
bool aps_may_be_vacuous(const struct aps_scenario *scenario);

/* Whether `name` is a probe's, as aps_exempt() and `equivalent:` lines take it. "all" is one. */
bool aps_is_probe_name(struct aps_span name);

#define APS_PROBE_NAMES \
    "higher, lower, negated, wrapped, shorter, longer, altered, reordered, case, other, all"

#endif
