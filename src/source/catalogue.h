/*
 * What an instrumented file says about itself. The launcher compiles it into the object, and the
 * running program hands it to the driver. So the mutants that a run knows are those of the code
 * that really runs, whoever built it.
 */
#ifndef APS_SOURCE_CATALOGUE_H
#define APS_SOURCE_CATALOGUE_H

#include "base/text.h"

struct catalogue_entry {
    const char *function, *kind, *mutated;
    size_t start, end; /* the bytes that `mutated` replaces */
    bool is_exempt;
};

/* A site that could not be instrumented. */
struct obstacle {
    const char *cause;
    size_t offset;
};

struct catalogue {
    const char *path;                         /* as the compiler was given it */
    const char *real_path;                    /* absolute */
    const char *digest;                       /* of the file's bytes */
    const char *obstacle;                     /* why the whole file was built as it is, or "" */
    APS_LIST(struct catalogue_entry) mutants; /* by their numbers in the unit */
    APS_LIST(struct obstacle) obstacles;
};

struct aps_span catalogue_write(struct aps_arena *arena, const struct catalogue *catalogue);

/* The texts are borrowed from `bytes`. False if those are damaged. */
bool catalogue_read(struct aps_arena *arena, struct aps_span bytes, struct catalogue *catalogue);

/* Says on stderr that a file has no mutants, and why. */
void note_obstacle_in_file(const char *path, const char *obstacle);

#endif
