/*
 * A task works out the result of one value: a default mutant needs one answer, and a probed value
 * asks for one after another. Each comes from the store if it may, and otherwise from a trial.
 */
#ifndef APS_CAMPAIGN_TASK_H
#define APS_CAMPAIGN_TASK_H

#include "campaign/state.h"

struct task {
    struct result *result;
    struct scope home; /* the executions that hold the value */
    struct task *next; /* for the worker that has it */

    /* The change that is being tried. `trial` is NULL before the start and after the end. */
    struct trial *trial;
    struct scope scope;
    struct aps_digest key;
    size_t kills; /* so far, for --confirm */

    struct probing *probing;
    size_t trials_made;
    struct trial_files kept; /* its mutant's, or those of the first probe that did not fail */
    bool is_finished, was_restarted;
    struct objection objection;
};

/* What the tasks of a run share. */
struct task_context {
    struct campaign *campaign;
    const char *options; /* that decide verdicts, as text for the keys */

    /* Neighbouring tasks run the same executions, so the last digest is kept. */
    bool has_digest;
    struct scope digested;
    struct aps_digest digest;

    size_t **unreused; /* for each subject and scenario: how many of its results */
};

void task_context_init(struct task_context *context, struct campaign *campaign);
void task_init(const struct task_context *context, struct task *task, struct result *result);

/* Afterwards the task has a trial that is prepared, or is finished. So too after task_record(). */
void task_start(struct task_context *context, struct task *task);

/* Takes the final answer to its trial. */
void task_record(struct task_context *context, struct task *task);

/* Forgets all that it has learnt, so that it can be started again. */
void task_reset(struct task_context *context, struct task *task);

/* Makes its result an error: now if it is finished, and else once it is. */
void task_object(struct task_context *context, struct task *task, struct objection objection);

/* Finishes it as an error, unless it is finished. */
void task_give_up(struct task_context *context, struct task *task, struct objection objection);

/* The job and time limit that a mutant and its control have in common. */
struct trial *trial_for_scope(struct campaign *campaign, enum trial_kind kind,
                              const struct scope *scope);

#endif
