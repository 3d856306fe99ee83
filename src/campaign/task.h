/*
 * A task works out one result. It asks its source for one experiment after another, and takes each
 * answer from the store if it may, and otherwise from a trial.
 */
#ifndef APS_CAMPAIGN_TASK_H
#define APS_CAMPAIGN_TASK_H

#include "campaign/state.h"
#include "verdict/judge.h"

/* What a task holds only from its start to its end. */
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

struct task {
    struct result *result;
    struct task *next; /* for the worker that has it */
    struct work *work;
    struct trial_files kept; /* its one trial's, or those of the first that did not fail */
    uint64_t trusted;        /* the marks of the assertions on whose good record its kills stand */
    bool is_finished, was_restarted;
};

/* What the tasks of a run share. */
struct task_context {
    struct campaign *campaign;
    const struct mutant_source *source;
    const char *options; /* that decide verdicts, as text for the keys */

    /* Neighbouring tasks run the same executions, so the last digest is kept. */
    bool has_digest;
    struct scope digested;
    struct aps_digest digest;

    size_t **unreused; /* for each subject and scenario: how many of its results */
};

void task_context_init(struct task_context *context, struct campaign *campaign,
                       const struct mutant_source *source);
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

#endif
