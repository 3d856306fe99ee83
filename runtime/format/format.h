/*
 * What a test program reports. A format is told of each outcome in the order of a serial run, and
 * several may be written at once, each by a printer of its own. Each format is a file.
 */
#ifndef APS_RUNTIME_FORMAT_FORMAT_H
#define APS_RUNTIME_FORMAT_FORMAT_H

#include "runtime/execute/outcome.h"

/* A global hook that fails counts as a failure too. A flaky execution has also passed. */
struct aps_tally {
    size_t passed, failed, skipped, flaky, not_run;
};

struct aps_printer {
    const struct aps_format *format;
    FILE *out;
    bool colour;
    bool is_file; /* so it must hold the tests' output and errors, which a terminal gets anyway */

    const struct aps_registry *registry;
    const struct aps_feature *c_feature; /* of the scenarios in C, or NULL */
    struct aps_executions executions;    /* all that are to run, in order */
    const struct aps_tally *tally;       /* it has counted an outcome by the time that is printed */
    const char *error_details;           /* more on the error that `close` is told of, or "" */
    struct aps_changes changes;          /* that a worker has made */

    struct aps_arena arena; /* released after `close` */
    void *state;            /* the format's own */
};

enum aps_global_hooks { APS_BEFORE_ALL_HOOKS, APS_AFTER_ALL_HOOKS };

/* `open`, `begin_feature` and `end_feature` may be NULL. */
struct aps_format {
    const char *name;
    bool is_for_people; /* so it can share stdout with what the tests print */
    void (*open)(struct aps_printer *);
    /* Once for each worker that has such hooks, and never inside a feature. */
    void (*hooks)(struct aps_printer *, enum aps_global_hooks, const struct aps_outcome *);
    void (*begin_feature)(struct aps_printer *, const struct aps_feature *);
    /* Once for each attempt. The execution is one of the printer's own list. */
    void (*result)(struct aps_printer *, const struct aps_execution *, const struct aps_outcome *);
    void (*end_feature)(struct aps_printer *, const struct aps_feature *);
    /* `error` says why the tests could not all be run, or is NULL. */
    void (*close)(struct aps_printer *, const char *error);
};

extern const struct aps_format aps_pretty_format, aps_tap_format, aps_junit_format,
    aps_message_format;

/* NULL if there is none. */
const struct aps_format *aps_format_named(struct aps_span name);
#define APS_FORMAT_NAMES "pretty, tap, junit or message"

/* On a terminal, unless NO_COLOR is set. */
bool aps_wants_colour(FILE *out);

/* describe.c: what several formats say alike. */

const char *aps_hooks_name(enum aps_global_hooks hooks);

/* The failed step's place, the example's values and the message, a line each. */
const char *aps_failure_details(struct aps_arena *arena, const struct aps_printer *printer,
                                const struct aps_execution *execution,
                                const struct aps_outcome *outcome);

/* The feature's step that the outcome's status comes from, or NULL. */
const struct aps_feature_step *aps_failed_step(const struct aps_execution *execution,
                                               const struct aps_outcome *outcome);

bool aps_is_flaky(const struct aps_outcome *outcome);
bool aps_attachment_is_text(const struct aps_attachment *attachment);

/* A line for each, followed by the last lines of its content if that is text. */
void aps_put_attachments(FILE *out, const char *prefix, const struct aps_outcome *outcome);
void aps_put_base64(FILE *out, struct aps_span bytes);

#endif
