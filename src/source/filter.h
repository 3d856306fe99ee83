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

struct changed_file {
    const char *name; /* from the top of the repository */
    const char *real_path;
    struct line_ranges lines;
    bool has_matched;
};

/* A zeroed struct takes every line. */
struct filter {
    APS_LIST(struct source_choice) choices;
    const char *changed_since;
    APS_LIST(struct changed_file) changed;
};

/* Takes PATH[:LINE[-LINE]]. Returns NULL, or what the value should be. */
const char *filter_add_source(struct aps_arena *arena, struct filter *filter, const char *value);

/* Asks git what differs from `changed_since`. False after a complaint. */
bool filter_find_changes(struct aps_arena *arena, struct filter *filter, const char *command);

/* The lines of a file that pass both options. */
struct line_ranges filter_lines(struct aps_arena *arena, struct filter *filter, const char *path);
bool line_ranges_meet(struct line_ranges ranges, struct line_range lines);

/* After all the files: names on stderr the changed C files that were not among them. */
void filter_note_unseen_changes(struct aps_arena *arena, const struct filter *filter);

/* After all the files: a --source that named none of them, or NULL. */
const char *filter_idle_choice(const struct filter *filter);

#endif
