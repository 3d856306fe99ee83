#include "protocol/reason.h"

#include <string.h>

static const struct {
    const char *name;
    enum aps_status status;
} REASONS[APS_REASON_COUNT] = {
    [APS_NO_REASON] = {"", APS_ERROR},
    [APS_ASSERTION] = {"assertion", APS_KILLED},
    [APS_CRASH] = {"crash", APS_KILLED},
    [APS_EXIT] = {"exit", APS_KILLED},
    [APS_INVALID_VALUE] = {"invalid-value", APS_KILLED},
    [APS_UNDEFINED_STEP] = {"undefined-step", APS_KILLED},
    [APS_UNUSED_COLUMN] = {"unused-column", APS_SURVIVED},
    [APS_UNREAD] = {"unread", APS_SURVIVED},
    [APS_NO_EFFECT] = {"no-effect", APS_SURVIVED},
    [APS_LOOSE] = {"loose", APS_SURVIVED},
    [APS_VACUOUS] = {"vacuous", APS_SURVIVED},
    [APS_UNREACHED] = {"unreached", APS_SURVIVED},
    [APS_SAME_VALUE] = {"same-value", APS_SURVIVED},
    [APS_UNNOTICED] = {"unnoticed", APS_SURVIVED},
    [APS_BASELINE] = {"baseline", APS_ERROR},
    [APS_CONTROL] = {"control", APS_ERROR},
    [APS_UNRELATED] = {"unrelated", APS_ERROR},
    [APS_IO] = {"io", APS_ERROR},
    [APS_COMPILE] = {"compile", APS_ERROR},
    [APS_START] = {"start", APS_ERROR},
    [APS_TIMEOUT] = {"timeout", APS_ERROR},
    [APS_INTERRUPTED] = {"interrupted", APS_ERROR},
    [APS_WORKER] = {"worker", APS_ERROR},
    [APS_FLAKY] = {"flaky", APS_ERROR},
    [APS_SKIPPED] = {"skipped", APS_ERROR},
    [APS_CONFINED] = {"confined", APS_ERROR},
};

const char *aps_status_name(enum aps_status status)
{
    static const char *const names[APS_STATUS_COUNT] = {
        [APS_KILLED] = "killed",
        [APS_SURVIVED] = "survived",
        [APS_ERROR] = "error",
    };
    return names[status];
}

const char *aps_reason_name(enum aps_reason reason)
{
    return REASONS[reason].name;
}

enum aps_status aps_status_of(enum aps_reason reason)
{
    return REASONS[reason].status;
}

bool aps_is_refusal(enum aps_reason reason)
{
    return reason == APS_INVALID_VALUE || reason == APS_UNDEFINED_STEP;
}

enum aps_reason aps_reason_named(const char *name, enum aps_status status)
{
    if (status == APS_KILLED && strcmp(name, REASONS[APS_TIMEOUT].name) == 0)
        return APS_TIMEOUT;
    for (enum aps_reason reason = 0; reason < APS_REASON_COUNT; reason++)
        if (REASONS[reason].status == status && strcmp(REASONS[reason].name, name) == 0)
            return reason;
    return APS_NO_REASON;
}
