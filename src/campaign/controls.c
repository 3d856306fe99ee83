#include "campaign/controls.h"

enum control_rule controls_next(struct controls *controls, const struct scope *wanted)
{
    if (!controls->has_batch && !wanted)
        return NOTHING_IS_LEFT;
    if (!controls->has_batch)
        *controls = (struct controls){
            .has_batch = true, .scope = *wanted, .is_urgent = controls->has_failed};

    bool goes_on = wanted && compare_scopes(wanted, &controls->scope) == 0;
    if (controls->is_urgent || (controls->is_owed && !goes_on))
        return CONTROL_MUST_RUN;
    if (goes_on)
        return MUTANT_MAY_RUN;
    controls->has_batch = false;
    return BATCH_HAS_ENDED;
}

void controls_note_mutant(struct controls *controls, enum aps_status status, enum aps_reason reason)
{
    bool may_have_skipped_cleanups =
        status == APS_ERROR || reason == APS_CRASH || reason == APS_EXIT || reason == APS_TIMEOUT;
    controls->is_owed = true;
    controls->is_urgent = may_have_skipped_cleanups;
}

void controls_note_control(struct controls *controls, bool passed)
{
    controls->is_owed = false;
    controls->is_urgent = false;
    controls->has_failed = controls->has_failed || !passed;
}

void controls_hurry(struct controls *controls)
{
    controls->is_urgent = controls->is_urgent || controls->is_owed;
}

void controls_waive(struct controls *controls)
{
    controls->is_owed = false;
    controls->is_urgent = false;
}
