/*
 * What an execution tells its runner, through memory that they share. It outlives a crash, and
 * needs no disk. Its pointers are to things that existed before the fork.
 */
#ifndef APS_RUNTIME_RECORD_H
#define APS_RUNTIME_RECORD_H

#include <limits.h>
#include <signal.h>

#include "ir/feature.h"
#include "ir/verdict.h"

enum aps_stage {
    APS_STARTING,
    APS_TESTING,
    APS_BACK_IN_CHECK, /* the test's body has ended, and Check has yet to return */
    APS_FINISHED,
};

/* Frozen by the first failure, but for the stage. */
struct aps_progress {
    enum aps_stage stage;
    enum aps_reason failure;
    volatile sig_atomic_t signalled_from_outside;
    bool matched_mutant, read_mutant;
    bool has_scratch_dir;

    bool in_step; /* not in a hook or a cleanup */
    const struct aps_feature_step *step;
    size_t table_row;
    const char *file; /* of the handler, hook or call that is running */
    int line;
    size_t transcript_length;
};

struct aps_world_type {
    const char *spelling;
    size_t size;
    const char *file;
    int line;
};

struct aps_record {
    struct aps_progress progress;
    char transcript[32 * 1024]; /* the steps that began, each ended by a NUL */
    char message[9 * 1024];
    char scratch_dir[PATH_MAX];

    /* Kept from one execution to the next. */
    size_t world_type_count;
    struct aps_world_type world_types[1024];
};

#endif
