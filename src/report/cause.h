/*
 * Tells what is wrong with a check from which probes it let through. Each kind of weak check has a
 * signature: `>=` passes the lower neighbour and fails the higher, a tolerance passes both, and
 * strstr() passes a text that is cut at either end.
 */
#ifndef APS_REPORT_CAUSE_H
#define APS_REPORT_CAUSE_H

#include "campaign/results.h"

enum cause {
    CAUSE_UNKNOWN,
    CAUSE_NOT_COMPARED,
    CAUSE_ONLY_VALIDATED,
    CAUSE_TRUE_OF_BOTH,
    CAUSE_TRUE_OF_BOTH_OR_VALIDATED,

    CAUSE_ONE_SIDED,
    CAUSE_ONE_SIDED_OR_FRACTION,
    CAUSE_ONE_SIDED_OR_TOLERANCE,
    CAUSE_TOLERANCE,
    CAUSE_PRECISION,
    CAUSE_SOME_FIELDS,
    CAUSE_SIGN,
    CAUSE_TRUNCATION,

    CAUSE_PREFIX,
    CAUSE_SUFFIX,
    CAUSE_SUBSTRING,
    CAUSE_PART,
    CAUSE_CASE,
    CAUSE_SPACE,
    CAUSE_LENGTH_ONLY,
    CAUSE_ORDER,
    CAUSE_FIRST_LINE,
    CAUSE_SUBSET,
    CAUSE_SUBSET_OF_ROWS,
    CAUSE_EXTRA_ROWS,

    CAUSE_COUNT
};

struct diagnosis {
    enum cause cause;
    const char *advice;                          /* the cause as a question, and its remedy */
    const struct probe_outcome *passed, *failed; /* the two that show it best; either may be NULL */
};

/* For an expectation that survived. */
struct diagnosis diagnose(const struct result *result);

#endif
