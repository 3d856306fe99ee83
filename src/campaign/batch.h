/*
 * The mutants that one worker has run on the same executions. Their kills wait here for the
 * controls, and then either stand and are stored for reuse, or are overruled.
 */
#ifndef APS_CAMPAIGN_BATCH_H
#define APS_CAMPAIGN_BATCH_H

#include "campaign/inquiry.h"
#include "verdict/controls.h"

struct mutant_record {
    struct inquiry *inquiry;
    struct aps_digest key;
    struct aps_answer answer;
    bool is_dropped; /* a kill whose worker went before a control could follow it */
};

/* A zeroed struct is that of a worker which has run no mutant. */
struct batch {
    struct controls controls;
    struct experiment control; /* the executions, with no change */
    struct aps_arena arena;
    APS_LIST(struct mutant_record) records;
    size_t controlled;          /* how many of those a control has followed */
    const char *control_output; /* of the first control that failed */
};

/* What must come before the inquiry's trial, or NULL if the worker has no more. */
enum control_rule batch_next(struct batch *batch, const struct inquiry *inquiry);

/* Judges the answer to the inquiry's trial. Returns false if that trial is to run again. */
bool batch_add_mutant(struct batch *batch, struct campaign *campaign, struct inquiry *inquiry);

void batch_add_control(struct batch *batch, struct campaign *campaign,
                       const struct aps_answer *answer);

/*
 * For a worker that has gone, since a control in the next one says nothing about what the last held
 * in its memory. Drops the kills of one inquiry that no control has followed, the latest first, and
 * returns that inquiry. NULL when there is none.
 */
struct inquiry *batch_drop_uncontrolled(struct batch *batch);

/* Whether any result still depends on the batch's controls. */
bool batch_has_kill(const struct batch *batch);

/* When the controls say that it has ended. It is then empty, and ready for the next. */
void batch_end(struct batch *batch, struct inquiry_context *context);

/* Ends it early. Its kills become errors. */
void batch_abandon(struct batch *batch, struct inquiry_context *context,
                   struct objection objection);

#endif
