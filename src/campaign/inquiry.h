/*
 * An inquiry works out one result. It asks its source for one experiment after another, and takes
 * each answer from the store if it may, and otherwise from a trial.
 */
#ifndef APS_CAMPAIGN_INQUIRY_H
#define APS_CAMPAIGN_INQUIRY_H

#include "campaign/state.h"
#include "verdict/judge.h"

/* What an inquiry holds only from its start to its end. */
struct work {
    void *state; /* its source's */
    size_t answers;
    bool has_run;               /* not all of them came from the store */
    struct objection objection; /* that awaits its end */

    /* The experiment that is being tried. */
    struct trial *trial;
    struct scope scope;
    struct aps_digest key;
    struct repeats repeats;
};

struct inquiry {
    struct result *result;
    struct inquiry *next; /* for the worker that has it */
    struct work *work;
    struct trial_files kept; /* its one trial's, or those of the first that did not fail */
    uint64_t trusted;        /* the marks of the assertions on whose good record its kills stand */
    bool is_finished, was_restarted;
};

/* What the inquiries of a run share. */
struct inquiry_context {
    struct campaign *campaign;
    const struct mutant_source *source;
    const char *options; /* that decide verdicts, as text for the keys */

    /* Neighbouring inquiries run the same executions, so the last digest is kept. */
    bool has_digest;
    struct scope digested;
    struct aps_digest digest;

    size_t **unreused; /* for each subject and scenario: how many of its results */
};

void inquiry_context_init(struct inquiry_context *context, struct campaign *campaign,
                          const struct mutant_source *source);
void inquiry_init(const struct inquiry_context *context, struct inquiry *inquiry,
                  struct result *result);

/* Afterwards the inquiry has a trial that is prepared, or is finished. So too after
 * inquiry_record(). */
void inquiry_start(struct inquiry_context *context, struct inquiry *inquiry);

/* Takes the final answer to its trial. */
void inquiry_record(struct inquiry_context *context, struct inquiry *inquiry);

/* Forgets all that it has learnt, so that it can be started again. */
void inquiry_reset(struct inquiry_context *context, struct inquiry *inquiry);

/* Makes its result an error: now if it is finished, and else once it is. */
void inquiry_object(struct inquiry_context *context, struct inquiry *inquiry,
                    struct objection objection);

/* Finishes it as an error, unless it is finished. */
void inquiry_give_up(struct inquiry_context *context, struct inquiry *inquiry,
                     struct objection objection);

#endif
