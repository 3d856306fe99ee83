/* What the files of src/build share. */
#ifndef APS_BUILD_STATE_H
#define APS_BUILD_STATE_H

#include "build/build.h"
#include "build/shadows.h"

/* What the compiler says of itself, with the user's flags, for one kind of step. */
struct tool {
    bool asked;
    bool understood; /* if not, its steps always run */
    bool is_gcc;
    struct aps_digest identity;
    struct aps_strings search_path; /* for headers, or for libraries */
};

struct job {
    struct aps_strings command;
    struct step *step;
    struct tool *tool;
    const char *depfile;

    bool succeeded;
    const char *printed;
    const char *failure; /* "exited with status 1"; NULL if it did not run, or we stopped it */
    struct child *child;
};

struct jobs {
    struct job *items;
    size_t count;
};

struct build {
    struct toolchain *toolchain;
    struct aps_arena *arena;
    const char *folder, *private_folder;
    size_t at_once;
    int64_t deadline;
    int lock;

    struct record record;
    struct listings listings;
    struct tool c, cxx, linker;
    struct aps_map object_of_source;
    APS_LIST(struct step *) planned;
};

/* jobs.c. Runs them, some at a time, and starts no more after a failure. */
bool jobs_run(struct build *build, struct jobs jobs);

/* Passes on what the job printed, and says if it failed. */
void job_report(struct build *build, const struct job *job);

/* tool.c. Both ask only once, and not at all while an earlier answer holds. */
struct tool *tool_for_source(struct build *build, const char *source);
struct tool *tool_for_link(struct build *build);

#endif
