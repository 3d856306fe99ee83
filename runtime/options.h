/* The command line of a test program. */
#ifndef APS_RUNTIME_OPTIONS_H
#define APS_RUNTIME_OPTIONS_H

#include "runtime/format.h"

enum aps_mode { APS_RUN, APS_LIST_NAMES, APS_DRY_RUN, APS_SERVE };

struct aps_options {
    struct aps_arena *arena;
    const char *program;
    enum aps_mode mode;
    struct aps_strings only;
    const char *tags;
    int64_t timeout;
    bool no_fork;
    bool shuffle;
    uint64_t seed;
    const struct aps_format *format;
};

/* Returns APS_CARRY_ON, or an exit status. */
int aps_read_run_options(struct aps_arena *arena, int argc, char **argv,
                         struct aps_options *options);

/* What comes before and after the features of a run. */
void aps_open_run(const struct aps_options *options, struct aps_printer *printer);
void aps_close_run(const struct aps_options *options, struct aps_printer *printer);

#endif
