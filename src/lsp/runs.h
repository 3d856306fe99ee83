/* What runs have left in the build folders: each suite's handlers, and the latest survivors. */
#ifndef APS_LSP_RUNS_H
#define APS_LSP_RUNS_H

#include <sys/stat.h>

#include "runtime/match/registry.h"

/* Tells whether a file has changed, without reading it. All zero if there is no such file. */
struct stamp {
    int64_t changed;
    off_t size;
    ino_t inode;
};

/* True if it differs from before. */
bool renew_stamp(struct stamp *stamp, const char *path);

struct built_suite {
    struct aps_registry registry;
    struct aps_strings handler_paths; /* canonical; see handler_path() */
    struct aps_strings features;      /* canonical, and in byte order */
};

struct survivor {
    struct aps_position at;
    const char *original, *line_text, *message;
};

struct survivors {
    struct survivor *items;
    size_t count;
};

struct run_file {
    const char *path;
    struct stamp stamp;
    struct aps_arena arena;
    const char *text;
    struct built_suite *suite; /* NULL unless it is a sound catalog */
    struct aps_map survivors;  /* by the canonical path of their file */
};

struct runs {
    struct aps_arena arena;
    struct aps_strings folders; /* to search */
    APS_LIST(struct run_file) files;
    unsigned suites_version; /* when this changes, all pointers into suites are void */
};

/* Adds the files that are new. That reads many folders, so it asks `must_stop`, if there is one. */
void runs_search(struct runs *runs, bool (*must_stop)(void));

/* Reads again the known files that have changed. True if any had. */
bool runs_refresh(struct runs *runs);

void runs_release(struct runs *runs);

/* The latest suite that held the feature, or else the latest of all. NULL if none is built. */
const struct built_suite *suite_for(const struct runs *runs, const char *feature_path);

const char *handler_path(const struct built_suite *suite, const struct aps_definition *handler);

/* Goes through the exact handlers and then the patterns. NULL past the last. */
const struct aps_definition *handler_numbered(const struct built_suite *suite, size_t index);

#endif
