/*
 * Probing decides each value of a suite by several directed changes, called probes. An input must
 * matter, an expectation must be exact, and a scenario must be able to fail.
 *
 * list_probed_values() finds the values and their roles in what the baselines observed. Each value
 * is then decided on its own, in any order and on any shard:
 *
 *     struct probing *probing = probing_start(value);
 *     for (const struct probe *probe; (probe = probing_next(probing));)
 *         probing_record(probing, run(probe));
 *     struct probed_result result = probing_finish(probing, arena);
 *
 * Nothing here runs a test or does any I/O. docs/probes.md states the rules.
 */
#ifndef APS_PROBE_PROBING_H
#define APS_PROBE_PROBING_H

#include "mutate/mutation.h"
#include "probe/changes.h"

enum role { ROLE_INPUT, ROLE_EXPECTATION, ROLE_SCENARIO, ROLE_COUNT };

/* "input", "expectation" or "scenario" */
const char *role_name(enum role role);

struct value_list {
    const struct probed_value **items;
    size_t count;
};

struct probed_value {
    /*
     * `mutated` is "" and `patch` is NULL, since only a run shows which probe decides. `original`
     * is a whole doc string, a table's rows as lines of `| a | b |`, or a scenario's name.
     */
    struct mutation mutation;
    enum role role;
    bool is_selected; /* by the tags; a header never is */

    /*
     * The handler that reads it, or else the one whose step holds it; for an expectation, that of a
     * Then step. For a scenario, that of its first Then step. NULL if there is none.
     */
    const struct aps_handler_place *handler;
    const char *name; /* the handler's name for it: a column, "$1", "$doc" or "$table"; or NULL */

    /* Private to src/mutate. */
    unsigned exempt;                           /* a set of probe kinds */
    struct table_layout layout;                /* for a table's rows */
    const struct aps_strings *peers;           /* in byte order, with its own text; or NULL */
    struct value_list parts, background_parts; /* for a scenario: whose probes it may borrow */
};

/* An `equivalent:` line whose text is in a step, but is no argument of the step's handler. */
struct idle_exemption {
    const char *source;
    struct aps_position at;
    const char *text;
};

/* Item i has the ID i + 1. */
struct probed_values {
    struct probed_value *items;
    size_t count;
    APS_LIST(struct idle_exemption) idle_exemptions; /* each is an error */
};

/*
 * IDs depend on the features and on the arguments in their surveys, but not on `tags`, which may be
 * NULL. Peers come from all the traces, so every shard must pass the same ones. The result borrows
 * the features and the traces.
 */
struct probed_values list_probed_values(struct aps_arena *arena,
                                        const struct observed_feature *features, size_t count,
                                        const char *tags);

/* One run. */
struct probe {
    const char *name;  /* "higher", "other", "zero", "omitted", ... */
    const char *value; /* as reports show it; for "omitted", the step that is left out */

    /* The members of the same names in struct aps_job. */
    struct aps_site site;
    const char *patch; /* NULL for a table's rows, and for a step that is left out */
    const struct aps_table *table_patch;
    const char *original; /* the site's whole text, unchanged; NULL where `patch` is */
    bool then_only, until_failure;

    /*
     * What to run, as a job's `only`: NULL for the whole feature. It is the same for all the probes
     * of a value, except that a scenario's may run just one of its rows.
     */
    const struct aps_site *scope;
};

struct probe_outcome {
    const char *name, *value;
    enum aps_status status;
    enum aps_reason reason;
};

struct probe_outcomes {
    struct probe_outcome *items;
    size_t count;
};

struct probed_result {
    enum aps_status status;
    enum aps_reason reason;
    const char *mutated;          /* the deciding probe's value; "" if no probe ran */
    const char *output, *error;   /* of the deciding probe */
    int64_t duration;             /* of all the runs */
    struct probe_outcomes probes; /* in order, less the runs that only looked for the edge */
    const char *edge;             /* the last value that still passes, or NULL */
    bool edge_is_tested;          /* a row of the column holds that value */
};

/* The state of one value that is selected and not skipped. probing_finish() frees it. */
struct probing *probing_start(const struct probed_value *value);

/* NULL once the value is decided. It gives the same probe until that has been recorded. */
const struct probe *probing_next(struct probing *probing);

/*
 * Takes the answer to the probe from probing_next(), and copies what it needs. A timeout that is to
 * count as a kill has the status APS_KILLED. Any error but a timeout, a skip or confinement ends
 * the value. If confined probes leave it without a verdict, its reason is APS_CONFINED.
 */
void probing_record(struct probing *probing, const struct aps_answer *answer);

/* A value that is not yet decided becomes an error, APS_INTERRUPTED. */
struct probed_result probing_finish(struct probing *probing, struct aps_arena *arena);

/* The probes that the value starts with, for --list. A scenario's are the steps to leave out. */
struct probe_outcomes planned_probes(struct aps_arena *arena, const struct probed_value *value);

/* Whether a kill only shows that the value was turned away: by an accessor, or by the patterns. */
bool is_refusal(enum aps_reason reason);

#endif
