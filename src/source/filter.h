/* --source and --changed: the lines of C whose mutants a run takes. */
#ifndef APS_SOURCE_FILTER_H
#define APS_SOURCE_FILTER_H

#include "base/text.h"

struct line_range {
    int first, last;
};

struct line_ranges {
    struct line_range *items;
    size_t count;
};

struct source_choice {
    const char *path; /* of a file or a folder */
    struct line_range lines;
    bool has_matched;
};

/* A zeroed struct takes every line. */
struct filter {
    APS_LIST(struct source_choice) choices;
    const char *changed_since;
    const char *commit; /* which that names */
};

/* Takes PATH[:LINE[-LINE]]. Returns NULL, or what the value should be. */
const char *filter_add_source(struct aps_arena *arena, struct filter *filter, const char *value);

/* Asks git for the commit. False after a complaint. */
bool filter_find_commit(struct aps_arena *arena, struct filter *filter, const char *command);

/* The lines of a file that pass both options. */
struct line_ranges filter_lines(struct aps_arena *arena, struct filter *filter, const char *path);
bool line_ranges_hold(struct line_ranges ranges, int line);

/* After all the files: a --source that named none of them, or NULL. */
const char *filter_idle_choice(const struct filter *filter);

#endif
