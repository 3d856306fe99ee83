/* What a mutation run was asked to do. */
#ifndef APS_CAMPAIGN_SETTINGS_H
#define APS_CAMPAIGN_SETTINGS_H

#include "runner/runner.h"

struct settings {
    struct aps_strings features;
    enum aps_dialect dialect;
    bool strict;
    bool scope_all;

    struct aps_strings only; /* IDs */
    const char *tags;
    size_t shard, shards; /* 0: not sharded */

    struct runner_settings runner;
    size_t workers; /* 0: tests one at a time, and compiling on every core */
    bool whole_feature;
    bool list;
    int64_t timeout;
    int64_t mutation_timeout; /* 0: from the unmutated time */
};

#define MUTATOR "gherkin-mutator"

#endif
