/*
 * The rules for controls, as they hold in one worker. They run nothing themselves.
 *
 * A control is a mutant's job without the mutation. Mutants that a worker runs one after the other
 * on the same executions form a batch, and a batch's kills stand only if all its controls pass.
 * One control ends each batch. Another goes wherever state may have been left that the next mutant
 * could fail on and then clear: after a mutant that may have skipped its cleanups, and at the start
 * of a batch if the batch before had a control that failed.
 */
#ifndef APS_VERDICT_CONTROLS_H
#define APS_VERDICT_CONTROLS_H

#include <stddef.h>

#include "protocol/reason.h"

/* A zeroed struct is that of a worker which has run no mutant. */
struct controls {
    bool has_batch;
    size_t mutants;  /* in the batch */
    bool is_owed;    /* a mutant has run since the last control */
    bool is_urgent;  /* a control must come before the next mutant */
    bool has_failed; /* in this batch, or in the one that has just ended */
};

enum control_rule {
    MUTANT_MAY_RUN,
    CONTROL_MUST_RUN, /* on the executions of the batch */
    BATCH_HAS_ENDED,  /* `has_failed` decides its kills; then ask again */
    NOTHING_IS_LEFT,
};

/* The worker's next mutant, as compared with the batch, if there is one. */
enum next_mutant { NO_MUTANT, ON_SAME_EXECUTIONS, ON_OTHER_EXECUTIONS };

enum control_rule controls_next(struct controls *controls, enum next_mutant next);

void controls_note_mutant(struct controls *controls, enum aps_status status,
                          enum aps_reason reason);
void controls_note_control(struct controls *controls, bool passed);

/* Brings forward the control that is owed, if one is. */
void controls_hurry(struct controls *controls);

/* Does without the control that is owed, when no kill depends on it. */
void controls_waive(struct controls *controls);

#endif
