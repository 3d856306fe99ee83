/* The code under test as the driver knows it: the files and mutants of all the catalogues. */
#ifndef APS_SOURCE_CODE_H
#define APS_SOURCE_CODE_H

#include "base/diagnostics.h"
#include "source/catalogue.h"

struct code_file {
    const char *path; /* as the project names it */
    struct aps_span bytes;
    const char *text; /* the same in valid UTF-8, less any byte order mark */
};

/* A file that is compiled in several ways gives several units, and a mutant may be in each. */
struct code_place {
    uint64_t unit;
    unsigned number;
    const struct code_place *next;
};

struct code_mutant {
    const struct code_file *file;
    const struct catalogue_entry *entry;
    const char *original;
    struct aps_position at;
    const struct code_place *places;
};

struct code_unit {
    uint64_t key;
    struct catalogue catalogue;
    const struct code_file *file;
    size_t *mutants; /* for each of the catalogue's, an index into those of the code */
};

/* A zeroed struct has no units. */
struct code {
    APS_LIST(struct code_unit) units;
    APS_LIST(struct code_file) files;     /* by path */
    APS_LIST(struct code_mutant) mutants; /* by file and place; item i has the ID i + 1 */
};

/* Does nothing if it has that unit already. False if the catalogue is damaged. */
bool code_add_unit(struct aps_arena *arena, struct code *code, uint64_t key,
                   struct aps_span catalogue);

/* NULL if there is none. */
const struct code_unit *code_find_unit(const struct code *code, uint64_t key);

/*
 * After the last unit: reads the files, and lists their mutants. False, after a complaint, if a
 * file is no longer what was compiled.
 */
bool code_list_mutants(struct aps_arena *arena, struct code *code);

/* Says on stderr what in this file could not be instrumented, if anything. */
void code_note_obstacles(const struct code *code, const struct code_file *file);

bool in_one_function(const struct code_mutant *left, const struct code_mutant *right);

#endif
