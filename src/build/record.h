/* What earlier builds made, and from what. A record that cannot be read counts as empty. */
#ifndef APS_BUILD_RECORD_H
#define APS_BUILD_RECORD_H

#include "build/contents.h"

/* How one file was made. */
struct product {
    const char *output;
    const char *source; /* once that file is gone, the output is removed; "" for none */
    struct files inputs;
    struct aps_strings sought; /* headers that were asked about with __has_include */
    struct aps_digest key;     /* of the output and all that it depends on; "" if unknown */
    bool used;                 /* by this run */
};

struct record {
    struct contents contents;
    APS_LIST(struct product *) products;
    struct aps_map by_output;
    bool changed;
};

void record_load(struct record *record, const char *path);

/* Also removes the outputs of sources that are gone. Complains on failure. */
bool record_save(struct record *record, const char *path);

/* Finds or adds the product, and marks it as used. */
struct product *record_product(struct record *record, const char *output, const char *source);

/* The file that a compiler writes beside "x.o", such as "x.gcno". */
const char *record_companion(struct aps_arena *arena, const char *object, const char *suffix);

/* Removes a file that we made, with the coverage data that belongs to it. */
void record_remove_output(struct aps_arena *arena, const char *output);

#endif
