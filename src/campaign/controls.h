/*
 * The rules for controls, as they hold in one worker. They run nothing themselves.
 *
 * A control is a mutant's job without the mutation. Mutants that a worker runs one after the other
 * on the same executions form a batch, and a batch's kills stand only if all its controls pass.
 * One control ends each batch. Another goes wherever state may have been left that the next mutant
 * could fail on and then clear: after a mutant that may have skipped its cleanups, and at the start
 * of a batch if the batch before had a control that failed.
 */
#ifndef APS_CAMPAIGN_CONTROLS_H
#define APS_CAMPAIGN_CONTROLS_H

#include "campaign/scope.h"
#include "protocol/reason.h"

/* A zeroed struct is that of a worker which has run no mutant. */
struct controls {
    bool has_batch;
    struct scope scope; /* of the batch */
    bool is_owed;       /* a mutant has run since the last control */
    bool is_urgent;     /* a control must come before the next mutant */
    bool has_failed;    /* in this batch, or in the one that has just ended */
};

enum control_rule {
    MUTANT_MAY_RUN,
    CONTROL_MUST_RUN, /* on `scope` */
    BATCH_HAS_ENDED,  /* `has_failed` decides its kills; then ask again */
    NOTHING_IS_LEFT,
};

/* What comes next, if the worker's next mutant would run on `wanted`. NULL: it has none. */
enum control_rule controls_next(struct controls *controls, const struct scope *wanted);

void controls_note_mutant(struct controls *controls, enum aps_status status,
                          enum aps_reason reason);
void controls_note_control(struct controls *controls, bool passed);

/* Brings forward the control that is owed, if one is. */
void controls_hurry(struct controls *controls);

/* Does without the control that is owed, when no kill depends on it. */
void controls_waive(struct controls *controls);

#endif
