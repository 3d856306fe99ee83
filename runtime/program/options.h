/* The command line of a test program. */
#ifndef APS_RUNTIME_PROGRAM_OPTIONS_H
#define APS_RUNTIME_PROGRAM_OPTIONS_H

#include "runtime/format/format.h"

enum aps_mode { APS_RUN, APS_LIST_NAMES, APS_LIST_TAGS, APS_DRY_RUN, APS_SERVE };

struct aps_report {
    const struct aps_format *format;
    const char *path;
};

struct aps_options {
    struct aps_arena *arena;
    const char *program;
    enum aps_mode mode;
    struct aps_strings only;
    const char *tags;
    int64_t timeout;
    size_t jobs, retries;
    bool no_fork;
    bool shuffle;
    uint64_t seed;
    const struct aps_format *format;
    APS_LIST(struct aps_report) reports;

    /* Private to the make fragment and the CMake package. */
    const char *features_from; /* a file of `path` and `path:LINE` entries, each ended by a NUL */
    const char *receipt;       /* made at the end, since an early exit(0) would look like a pass */
    bool lists_unused;
};

/* Returns APS_CARRY_ON, or an exit status. */
int aps_read_run_options(struct aps_arena *arena, int argc, char **argv,
                         struct aps_options *options);

#endif
