/* Turns the files and folders named on a command line into a list of files. */
#ifndef APS_OS_SEARCH_H
#define APS_OS_SEARCH_H

#include "base/text.h"

/*
 * A file stands for itself, and a folder for the files below it that end in `suffix`, in any
 * case. They come in byte order, less hidden ones. A file that is reached twice is listed once.
 * Failures are reported on stderr.
 */
bool aps_find_files(struct aps_arena *arena, struct aps_strings paths, const char *suffix,
                    struct aps_strings *files);

/* The same, with a function that chooses among a folder's files. */
bool aps_find_matching(struct aps_arena *arena, struct aps_strings paths,
                       bool (*matches)(const char *path), struct aps_strings *files);

struct aps_place {
    const char *path;
    int line; /* 0 for the whole file or folder */
};

struct aps_places {
    struct aps_place *items;
    size_t count;
};

/*
 * Reads `path`, `path:LINE` or `path:LINE:LINE...`, and adds a place for each line. A file whose
 * own name ends like that is taken by that name.
 */
void aps_add_places(struct aps_arena *arena, struct aps_places *places, const char *text);

/* The file that a shell would run for this word, or NULL. */
const char *aps_find_program(struct aps_arena *arena, const char *name);

#endif
