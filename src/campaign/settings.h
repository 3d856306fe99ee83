/* What a mutation run was asked to do. */
#ifndef APS_CAMPAIGN_SETTINGS_H
#define APS_CAMPAIGN_SETTINGS_H

#include "engine/runner.h"
#include "reuse/reuse.h"

struct settings {
    const char *command;         /* its name, for messages */
    struct aps_strings features; /* none: those of --program, or else the default one */
    bool has_no_features;        /* the suite is made of scenarios in C alone */
    enum aps_dialect dialect;
    bool dialect_is_given;
    bool strict;
    bool scope_all, probe;

    struct aps_strings only; /* IDs */
    const char *tags;
    size_t shard, shards; /* 0: not sharded */

    struct runner_settings runner;
    struct reuse_settings reuse;
    size_t confirmations; /* the least that each kill is repeated */
    bool kill_on_timeout;
    size_t workers; /* 0: tests one at a time, and compiling on every core between them */
    bool whole_feature;
    bool list;
    int64_t timeout;
    int64_t mutation_timeout; /* 0: from the unmutated time */
    int64_t status_interval;  /* 0: not given; APS_NEVER: no progress at all */
};

#define DEFAULT_FEATURE "features/a-feature.feature"

#endif
