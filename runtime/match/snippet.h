/* Help with undefined steps: a handler to paste, and the one that may have been meant. */
#ifndef APS_RUNTIME_MATCH_SNIPPET_H
#define APS_RUNTIME_MATCH_SNIPPET_H

#include "runtime/match/bind.h"

struct aps_snippet {
    const char *heading, *body;
};

/* A zeroed struct is empty. */
struct aps_snippets {
    struct aps_arena arena;
    APS_LIST(struct aps_snippet *) drafts;
    struct aps_map
        by_widest_heading;    /* with {float} for each number; two that share it would clash */
    struct aps_map looked_up; /* the steps for which a hint was sought */
    struct aps_strings hints;
};

/* The handler whose text is within a few letters of an undefined step's, or NULL. */
const struct aps_definition *aps_nearest_handler(const struct aps_registry *registry,
                                                 const struct aps_binding *binding);

/* For one undefined step, whatever the others are. */
const char *aps_snippet_for(struct aps_arena *arena, const struct aps_binding *binding);

/* Adds one for each undefined step of the execution, unless it is there already. */
void aps_snippets_collect(struct aps_snippets *snippets, const struct aps_registry *registry,
                          const struct aps_execution *execution);

/* Writes nothing if there are none. */
void aps_snippets_write(const struct aps_snippets *snippets, const struct aps_registry *registry,
                        FILE *out);
void aps_snippets_release(struct aps_snippets *snippets);

#endif
