/* Lists the mutations of a feature. Nothing here changes the feature, or does any I/O. */
#ifndef APS_MUTATE_MUTATION_H
#define APS_MUTATE_MUTATION_H

#include "protocol/protocol.h"

/* Why a value is left alone. Such a value keeps its ID, and counts as skipped. */
enum skip {
    NOT_SKIPPED,
    SKIPPED_AS_EQUIVALENT,  /* by an `equivalent:` line */
    SKIPPED_AS_LABEL,       /* only the scenario's title names its column */
    SKIPPED_AS_EXEMPT,      /* by aps_exempt() */
    SKIPPED_WITH_EXECUTION, /* every execution that holds it called aps_skip() */
    SKIPPED_AS_CONFINED,    /* confinement stopped the runs that would have decided it */
    SKIP_CAUSE_COUNT
};

struct mutation {
    size_t id;                         /* see mutation_id() */
    const struct aps_feature *feature; /* NULL in a report that was read back */
    const char *source;                /* the feature file's path */
    struct aps_position at;
    struct aps_site site; /* an argument's length is that of the mutated text */
    const char *path;
    const char *original, *mutated;
    const char *patch;           /* the new text for aps_site_text() */
    const char *column;          /* the name of the value's column, or NULL */
    const char *function, *kind; /* only in a mutant of C code: where it is, and its family */
    enum skip skip;
    bool is_header;     /* no mutation at all: it only holds its ID */
    bool is_probed;     /* one of list_probed_values() */
    bool is_round_trip; /* an examples cell that both a Then and another step use */
};

struct mutations {
    struct mutation *items;
    size_t count;
};

/*
 * Only a run shows whether a table's first row is a header, and tags may rule that run out. So
 * first rows are numbered either way, and last of all, where the gaps disturb least.
 */
enum step_part { ALL_BUT_FIRST_ROWS, FIRST_ROWS };

/* Both append to the list, and number on from its length. */
void list_example_mutations(struct aps_arena *arena, const struct aps_feature *feature,
                            struct mutations *mutations);
void list_step_mutations(struct aps_arena *arena, const struct aps_feature *feature,
                         const struct aps_survey *survey, enum step_part part,
                         struct mutations *mutations);

/* Whether the portable rule for lists also changed the spaces around the commas. */
bool mutation_respaces_list(const struct mutation *mutation);

/* "m17", "p17" if it is probed, or "s17" in C code. */
const char *mutation_id(struct aps_arena *arena, const struct mutation *mutation);

/* `<path>: <original> -> <mutated>` */
const char *mutation_description(struct aps_arena *arena, const struct mutation *mutation);

/* Reads an ID that starts with the letter. */
bool id_named(char letter, const char *name, size_t *id);

#endif
