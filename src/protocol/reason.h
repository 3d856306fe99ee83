/*
 * The words for how a run ended. A worker uses those that say what happened, and src/verdict adds
 * those that say what it means. docs/verdicts.md says what each one promises.
 */
#ifndef APS_PROTOCOL_REASON_H
#define APS_PROTOCOL_REASON_H

#include <stdbool.h>

enum aps_status { APS_KILLED, APS_SURVIVED, APS_ERROR, APS_STATUS_COUNT };

enum aps_reason {
    APS_NO_REASON,

    APS_ASSERTION,
    APS_CRASH,
    APS_EXIT,
    APS_INVALID_VALUE,
    APS_UNDEFINED_STEP,

    APS_UNUSED_COLUMN,
    APS_UNREAD,
    APS_NO_EFFECT,
    APS_LOOSE,
    APS_VACUOUS,
    APS_UNREACHED,
    APS_SAME_VALUE,
    APS_UNNOTICED,

    APS_BASELINE,
    APS_CONTROL,
    APS_UNRELATED,
    APS_IO,
    APS_COMPILE,
    APS_START,
    APS_TIMEOUT,
    APS_INTERRUPTED,
    APS_WORKER,
    APS_FLAKY,
    APS_SKIPPED,
    APS_CONFINED, /* it was refused a call, or stopped at a limit */

    APS_REASON_COUNT
};

const char *aps_status_name(enum aps_status status);
const char *aps_reason_name(enum aps_reason reason);

/* The status that a reason other than APS_NO_REASON belongs to. */
enum aps_status aps_status_of(enum aps_reason reason);

/* Whether an accessor or the patterns turned the value away, before it could have an effect. */
bool aps_is_refusal(enum aps_reason reason);

/* APS_NO_REASON unless `name` is a reason for that status. A timeout may also be a kill. */
enum aps_reason aps_reason_named(const char *name, enum aps_status status);

#endif
