/* Replaces placeholders, and remembers where, so that a mutated value can be followed. */
#ifndef APS_RUNTIME_MATCH_EXPAND_H
#define APS_RUNTIME_MATCH_EXPAND_H

#include "ir/execution.h"

struct aps_substitution {
    struct aps_span placeholder; /* in the template */
    size_t start, length;        /* in the result */
    const struct aps_cell *value;
};

struct aps_expansion {
    const char *const *template; /* where the feature keeps it */
    const char *text;
    APS_LIST(struct aps_substitution) substitutions;
};

/* The mutated text, known by where the feature keeps it. A zeroed struct watches nothing. */
struct aps_watch {
    const char **text;
    bool is_partly_mutated;
    size_t start, length; /* of that part */
};

/* One pass: a value that looks like a placeholder stays as it is. */
struct aps_expansion aps_expand(struct aps_arena *arena, const struct aps_execution *execution,
                                const char *const *template);

/* Whether `part` of the result holds any of the substitution, or the place of an empty one. */
bool aps_expansion_holds(const struct aps_expansion *expansion, struct aps_span part,
                         const struct aps_substitution *made);

/* Whether `part` of the result holds any of the mutated text. */
bool aps_expansion_shows(const struct aps_expansion *expansion, struct aps_span part,
                         const struct aps_watch *watch);

/* Where `part` of the result starts in the template. False if a placeholder made any of it. */
bool aps_expansion_origin(const struct aps_expansion *expansion, struct aps_span part,
                          size_t *start);

/* The execution's name as it is shown: in the full dialect, with its title's values filled in. */
const char *aps_shown_name(struct aps_arena *arena, const struct aps_execution *execution);

#endif
