/* The command line of both mutators. */
#ifndef APS_CLI_MUTATOR_OPTIONS_H
#define APS_CLI_MUTATOR_OPTIONS_H

#include "cli/mutator_main.h"

struct report_file {
    const char *path;
    void (*write)(FILE *, const struct results *);
    bool needs_sources;
};

struct mutator_options {
    struct aps_arena *arena;
    const struct mutator_command *command;
    struct settings run;
    bool json;
    double min_score;
    APS_LIST(struct report_file) reports;
    bool merge;
    struct aps_strings shard_reports;
    struct aps_strings replayed;          /* the options that a replay of one mutation needs too */
    struct aps_strings replayed_to_build; /* and these, unless there is a --program */
    const char *run_option;               /* one that --merge has no use for */

    /* For make and CMake, and in no help. */
    const char *built;
    bool only_discards_reports;
};

/* Returns APS_CARRY_ON, or an exit status. */
int read_mutator_options(struct aps_arena *arena, const struct mutator_command *command, int argc,
                         char **argv, struct mutator_options *options);

/* The rest is in mutator_usage.c. */

/* NULL, or why the options cannot be used together. */
const char *find_conflict(const struct mutator_options *options);

void fill_in_defaults(struct mutator_options *options);

/* This run as a shell command, with the compiler's variables and without any selection by ID. */
const char *replay_command(const struct mutator_options *options);

#endif
