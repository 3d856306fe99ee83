/*
 * Asking for a variable of the environment takes no system call, so it cannot be watched. But a
 * program can only ask by a name that it has, and that is in some file which was read or run.
 */
#ifndef APS_REUSE_VARIABLES_H
#define APS_REUSE_VARIABLES_H

#include "base/text.h"

struct variable {
    const char *name;
    bool is_mentioned;
};

struct variables {
    struct variable *items;
    size_t count;
};

/* Those that tests inherit, less our own. */
struct variables list_variables(struct aps_arena *arena);

/* Marks each that the files or the texts name, and tells whether there is one. */
bool mark_mentioned(struct variables variables, struct aps_strings files, struct aps_strings texts);

#endif
