/* A run's results, divided by the file that each is in. */
#ifndef APS_REPORT_FILES_H
#define APS_REPORT_FILES_H

#include "base/map.h"
#include "campaign/results.h"

struct result_list {
    const struct result **items;
    size_t count;
};

struct file {
    const struct source *source;
    size_t number;              /* from 1 */
    struct result_list results; /* in order of ID */
    struct totals totals;
    APS_LIST(const struct breakage *) breakages;
};

struct files {
    struct file *items;
    size_t count;
    struct aps_map by_path;
};

/* One for each of the run's sources, in the same order. */
struct files files_of(struct aps_arena *arena, const struct results *results);

/* NULL if the path is NULL, or is none of theirs. */
struct file *file_at(const struct files *files, const char *path);

/* As people sort names: "2.feature" comes before "10.feature". */
int compare_paths(const char *left, const char *right);

#endif
