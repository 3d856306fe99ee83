/* What a test program writes to stdout. Each format is a file. */
#ifndef APS_RUNTIME_FORMAT_H
#define APS_RUNTIME_FORMAT_H

#include "runtime/outcome.h"

struct aps_tally {
    size_t passed, failed;
};

struct aps_printer {
    FILE *out;
    bool colour;
    struct aps_tally tally;   /* in a suite, it carries on from the programs before */
    struct aps_tally earlier; /* the part of it that they counted */
    struct aps_builder held;  /* for a format that must give the counts first */
    int64_t duration;
};

/* A suite opens and closes once, around the features of all its programs. Any may be NULL. */
struct aps_format {
    const char *name;
    bool is_for_people; /* so it can share stdout with what the tests print */
    void (*open)(struct aps_printer *);
    void (*begin_feature)(struct aps_printer *, const struct aps_feature *);
    /* Called after the tally has counted it. */
    void (*result)(struct aps_printer *, const struct aps_execution *, const struct aps_outcome *);
    void (*end_feature)(struct aps_printer *, const struct aps_feature *);
    void (*close)(struct aps_printer *);
};

extern const struct aps_format aps_pretty_format, aps_tap_format, aps_junit_format;

/* For stdout: in colour on a terminal, unless NO_COLOR is set. */
struct aps_printer aps_stdout_printer(void);

#endif
