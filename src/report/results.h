/* What a mutation run found: all that the reports need. */
#ifndef APS_REPORT_RESULTS_H
#define APS_REPORT_RESULTS_H

#include "mutate/mutation.h"

struct result {
    const struct mutation *mutation;
    enum aps_status status;
    enum aps_reason reason;
    const char *output, *error;
    int64_t duration;
    const char *program; /* the mutant's own, while the run lasts */
};

/* A feature file. */
struct source {
    const char *path;
    const char *text; /* NULL in a report that was read back */
};

struct shard {
    size_t index, count; /* 0: the run was not sharded */
    size_t selected;     /* by all the shards together */
    const char *fingerprint;
};

/* In order of ID. */
struct results {
    struct result *items;
    size_t count;
    size_t skipped;  /* by `equivalent:` lines */
    bool incomplete; /* a baseline did not pass, whether or not its feature had mutations */
    APS_LIST(struct source) sources;
    struct shard shard;
};

struct totals {
    size_t all;
    size_t of[APS_STATUS_COUNT];
};

/* Of one feature, or of all if `source` is NULL. */
struct totals results_totals(const struct results *results, const struct source *source);
bool result_is_from(const struct result *result, const struct source *source);

/* How many of the selected mutations come before shard `index`. */
size_t shard_start(struct shard shard, size_t index);

#endif
