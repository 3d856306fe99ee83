/* The command line of a test program. */
#ifndef APS_RUNTIME_PROGRAM_OPTIONS_H
#define APS_RUNTIME_PROGRAM_OPTIONS_H

#include "runtime/format/format.h"

enum aps_mode { APS_RUN, APS_LIST_NAMES, APS_DRY_RUN, APS_SERVE };

struct aps_report {
    const struct aps_format *format;
    const char *path;
};

struct aps_options {
    struct aps_arena *arena;
    const char *path, *program; /* as it was started, and without its folder */
    enum aps_mode mode;
    struct aps_strings only;
    const char *tags;
    bool only_failed, fail_fast;
    size_t shard, shards; /* from 1 */
    int64_t timeout;
    size_t jobs, retries;
    bool no_fork;
    bool shuffle;
    uint64_t seed;
    const struct aps_format *format;
    APS_LIST(struct aps_report) reports;

    /* Private to our own commands. */
    const char *features_from; /* a file of `path` and `path:LINE` entries, each ended by a NUL */
    const char *receipt;       /* made at the end, since an early exit(0) would look like a pass */
    const char *rerun_with;    /* the make command that started this run, as shell text */
    const char *catalog;       /* where to list the handlers for gherkin-lsp */
    bool lists_unused;
    bool is_wrapped; /* by the mutator's --run-under, which may change an execution's exit status */
};

/* Returns APS_CARRY_ON, or an exit status. Wrong usage withdraws the reports. */
int aps_read_run_options(struct aps_arena *arena, int argc, char **argv,
                         struct aps_options *options);

/* Only the mode, the format and the reports, in silence and past any fault. */
struct aps_options aps_skim_run_options(struct aps_arena *arena, int argc, char **argv);

/* Reads K/N. Returns NULL, or what the text should be. */
const char *aps_read_shard(const char *text, size_t *shard, size_t *shards);

/* Removes the files of --report, which an earlier run wrote. */
void aps_withdraw_reports(const struct aps_options *options);

#endif
