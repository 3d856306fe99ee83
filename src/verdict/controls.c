#include "verdict/controls.h"

/* A batch's answers wait in memory, and one failed control voids all its kills. */
enum { LARGEST_BATCH = 100 };

enum control_rule controls_next(struct controls *controls, enum next_mutant next)
{
    if (!controls->has_batch && next == NO_MUTANT)
        return NOTHING_IS_LEFT;
    bool goes_on =
        !controls->has_batch || (next == ON_SAME_EXECUTIONS && controls->mutants < LARGEST_BATCH);
    if (!controls->has_batch)
        *controls = (struct controls){.has_batch = true, .is_urgent = controls->has_failed};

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

    /* Changed code passes on many executions, and a control for each would double its cost. */
    controls->is_owed |= reason != APS_UNNOTICED && reason != APS_SAME_VALUE;
    controls->mutants++;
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
