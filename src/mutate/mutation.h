/* Lists the mutations of a feature. Nothing here changes the feature, or does any I/O. */
#ifndef APS_MUTATE_MUTATION_H
#define APS_MUTATE_MUTATION_H

#include "ir/protocol.h"

struct mutation {
    size_t id;                         /* 17 is "m17" */
    const struct aps_feature *feature; /* NULL in a report that was read back */
    const char *source;                /* the feature file's path */
    struct aps_position at;
    struct aps_site site; /* an argument's length is that of the mutated text */
    const char *path;
    const char *original, *mutated;
    const char *patch;  /* the new text for aps_site_text() */
    const char *column; /* the name of the value's column, or NULL */
    bool equivalent;    /* left out by an `equivalent:` line */
    bool is_header;     /* no mutation at all: it only holds its ID */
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

/* `<path>: <original> -> <mutated>` */
const char *mutation_description(struct aps_arena *arena, const struct mutation *mutation);

/* Reads an ID such as "m17". */
bool mutation_id_named(const char *name, size_t *id);

#endif
