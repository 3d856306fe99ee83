/*
 * What a run of the mutator found. The campaign fills this in, or --merge reads it back from the
 * shards' reports, and the reports only read it. A zeroed member always means "nothing to say".
 */
#ifndef APS_CAMPAIGN_RESULTS_H
#define APS_CAMPAIGN_RESULTS_H

#include "mutate/mutation.h"

enum role { ROLE_NONE, ROLE_INPUT, ROLE_EXPECTATION, ROLE_SCENARIO, ROLE_COUNT };

struct probe_result {
    const struct probe *probe;
    enum aps_status status; /* killed: the execution failed with it */
    enum aps_reason reason;
};

struct result {
    const struct mutation *mutation; /* with --probe, its `mutated` is the deciding probe */
    enum aps_status status;
    enum aps_reason reason;
    const char *output, *error;
    int64_t duration;
    const char *program; /* the mutant's own, while the run lasts */
    bool reused;

    /* The rest is for --probe. */
    enum role role;
    APS_LIST(struct probe_result) probes; /* those that ran, in order; with --list, all */
    const char *edge;                     /* the last value that still passes, or NULL */
    bool edge_is_in_column;               /* some row of the column holds that value */

    /*
     * The handler that is to blame if the value survives: the one that read it, or else was given
     * it. For an expectation that is a Then step's, and for a scenario its last Then step's.
     */
    struct aps_handler_place handler;
    const char *handler_name; /* what that handler calls the value, as in struct aps_use */
};

/* A feature file. */
struct source {
    const char *path;
    const char *text;   /* NULL in a report that was read back */
    const char *digest; /* of the text; only in a report that was read back */
};

struct shard {
    size_t index, count; /* 0: the run was not sharded */
    size_t selected;     /* by all the shards together */
    const char *fingerprint;
};

/* Why a value has no result. */
enum skip_cause {
    SKIP_EQUIVALENT, /* an `equivalent:` line */
    SKIP_EXEMPT,     /* aps_exempt() */
    SKIP_LABEL,      /* only its scenario's title names the column */
    SKIP_EXECUTION,  /* aps_skip() */
    SKIP_NO_PROBE,   /* no probe applies to it */
    SKIP_CAUSE_COUNT
};

enum breakage_kind {
    BROKEN_BUILD, /* the tests could not be built or started */
    BROKEN_FEATURE,
    BROKEN_BEFORE_ALL,
    BROKEN_AFTER_ALL,
    BREAKAGE_KIND_COUNT
};

/* A failure with nothing mutated. Whatever is not known is NULL or 0. */
struct breakage {
    enum breakage_kind kind;
    const char *source; /* the feature file's path */
    int line;           /* of the step that failed */
    const char *step, *message;
    const char *output; /* of the tests, or of the compiler */
};

/* What made the run cover less than the features that it was given. */
struct narrowing {
    const char *tags;
    bool by_id;   /* --only */
    bool by_line; /* path:LINE */
};

/* In order of ID. */
struct results {
    struct result *items;
    size_t count;
    APS_LIST(struct source) sources;
    enum aps_dialect dialect;
    bool probing;
    bool may_reuse;     /* --level is hard or soft */
    const char *replay; /* this run as a shell command that lacks --only */

    size_t skipped; /* see results_skip() */
    size_t skipped_for[SKIP_CAUSE_COUNT];
    struct narrowing narrowing;
    struct shard shard;

    /* A baseline or an after-all hook did not pass. The next two members say why. */
    bool incomplete;
    APS_LIST(struct breakage) breakages;
    enum aps_reason stop; /* APS_TIMEOUT or APS_INTERRUPTED, whenever the run was cut short */
};

struct totals {
    size_t all;
    size_t of[APS_STATUS_COUNT];
    size_t reused;
};

/* Of one feature, or of all if `source` is NULL. */
struct totals results_totals(const struct results *results, const struct source *source);
bool result_is_from(const struct result *result, const struct source *source);

/* Counts a value that gets no result. Of a run's shards, only the first reports these. */
void results_skip(struct results *results, enum skip_cause cause);

/* "m17", or "p17" for a result of probing. */
const char *result_id(struct aps_arena *arena, const struct result *result);

/* "" for ROLE_NONE. */
const char *role_name(enum role role);

/* How many of the selected mutations come before shard `index`. */
size_t shard_start(struct shard shard, size_t index);

#endif
