/*
 * What a run of the mutator found. The campaign fills this in, or --merge reads it back from the
 * shards' reports, and the reports only read it. A zeroed member always means "nothing to say".
 */
#ifndef APS_CAMPAIGN_RESULTS_H
#define APS_CAMPAIGN_RESULTS_H

#include "probe/probing.h"

struct execution_name {
    const char *source; /* the feature file's path */
    int line;           /* of its row, or else of its scenario */
    const char *name;   /* as in "Title/example_2" */
};

struct result {
    const struct mutation *mutation; /* with --probe, its `mutated` is the deciding probe */
    enum aps_status status;
    enum aps_reason reason;
    const char *output; /* NULL if it is in the spool; read it with result_output() */
    uint64_t spooled_at;
    uint32_t spooled_length;
    const char *error;
    int64_t duration;
    bool reused;

    /* For a mutation that `is_probed`; probe/probing.h describes each member. */
    enum role role;
    struct probe_outcomes probes; /* with --list, those that are planned */
    const char *edge;
    bool edge_is_tested;
    const struct aps_handler_place *handler;
    const char *handler_name;

    /* For a source mutant. */
    const struct execution_name *killed_by;
    APS_LIST(const struct execution_name *) reached_by; /* a survivor's nearest few, in order */
    size_t reached_count;                               /* all that reach it */
    bool function_is_reached;
};

/* A feature file, or a C file that was mutated. */
struct source {
    const char *path;
    const char *text;   /* NULL in a report that was read back */
    const char *digest; /* of the text; only in a report that was read back */
    bool is_code;
};

struct shard {
    size_t index, count; /* 0: the run was not sharded */
    size_t selected;     /* by all the shards together */
    size_t left_out;     /* of this shard's part, by what only its own run showed */
    const char *fingerprint;
    const char *code; /* a digest that is the same wherever these sources are built; or NULL */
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
    int row_line;       /* of the first examples row that failed */
    const char *step, *message;
    const char *output; /* of the tests, or of the compiler */
};

/* What made the run cover less than the features that it was given. */
struct narrowing {
    const char *tags;
    bool by_id;     /* --only */
    bool by_line;   /* path:LINE */
    bool by_source; /* --source */
    const char *changed_since;
};

/* Something to tell the user about a place. */
struct notice {
    const char *source;
    struct aps_position at;
    const char *id, *text;
};

struct notices {
    struct notice *items;
    size_t count;
};

/* In order of ID. */
struct results {
    struct result *items;
    size_t count;
    APS_LIST(struct source) sources;
    enum aps_dialect dialect;
    bool probing;
    bool of_source;       /* the mutants are of C code, whose files come first among `sources` */
    bool may_reuse;       /* --level is hard or soft */
    const char *work_dir; /* NULL under --merge and --list */
    const char *replay;   /* this run as a shell command that lacks --only */

    size_t skipped; /* see results_skip() */
    size_t skipped_for[SKIP_CAUSE_COUNT];
    struct notices confined; /* each skipped value, with a text such as "tried to remove a/b" */
    struct notices flaky;    /* each assertion that failed at random, with its message and no ID */
    struct narrowing narrowing;
    struct shard shard;

    /* A baseline or an after-all hook did not pass. The next two members say why. */
    bool incomplete;
    APS_LIST(struct breakage) breakages;
    enum aps_reason stop; /* APS_TIMEOUT or APS_INTERRUPTED, whenever the run was cut short */

    FILE *spool; /* a file with no name, which keeps outputs out of memory; or NULL */
    uint64_t spooled;
};

struct totals {
    size_t all;
    size_t of[APS_STATUS_COUNT];
    size_t reused;
};

struct totals results_totals(const struct results *results);

/* Makes it undecided: an error with no reason. */
void result_reset(struct result *result);
bool result_is_undecided(const struct result *result);

/* Makes `result->output` last as long as the results. */
void results_keep_output(struct aps_arena *arena, struct results *results, struct result *result);
void results_close(struct results *results);

/* What the deciding run printed. */
const char *result_output(struct aps_arena *arena, const struct results *results,
                          const struct result *result);

/* Counts a value that gets no result. Of a run's shards, just one may count it. */
void results_skip(struct results *results, enum skip cause);

/* How many of the selected mutations come before shard `index`. */
size_t shard_start(struct shard shard, size_t index);

#endif
