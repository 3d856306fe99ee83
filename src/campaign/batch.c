#include "campaign/batch.h"

enum control_rule batch_next(struct batch *batch, const struct inquiry *inquiry)
{
    if (!inquiry)
        return controls_next(&batch->controls, NO_MUTANT);
    struct experiment control = {.scope = inquiry->work->scope,
                                 .needs_fresh_worker = inquiry->work->trial->needs_fresh_worker};
    if (!batch->controls.has_batch)
        batch->control = control;
    bool is_same = compare_scopes(&control.scope, &batch->control.scope) == 0 &&
                   control.needs_fresh_worker == batch->control.needs_fresh_worker;
    return controls_next(&batch->controls, is_same ? ON_SAME_EXECUTIONS : ON_OTHER_EXECUTIONS);
}

bool batch_add_mutant(struct batch *batch, struct campaign *campaign, struct inquiry *inquiry)
{
    const struct settings *settings = campaign->settings;
    struct work *work = inquiry->work;
    struct trial *trial = work->trial;
    struct aps_answer *answer = &trial->answer;
    if (rerun_if_crowded(trial)) {
        controls_note_mutant(&batch->controls, answer->status, answer->reason);
        return false;
    }

    struct circumstances circumstances = {settings->kill_on_timeout, trial->needs_fresh_worker,
                                          &trial->subject->feature};
    judge_run(&trial->arena, &trial->job, circumstances, answer);
    controls_note_mutant(&batch->controls, answer->status, answer->reason);
    if (!settle_run(&campaign->track_record, &work->repeats, settings->confirmations,
                    deciding_failure(&trial->job, answer), answer)) {
        trial_rewind(trial);
        return false;
    }
    *APS_APPEND(&batch->arena, batch->records) =
        (struct mutant_record){.inquiry = inquiry, .key = work->key, .answer = *answer};
    aps_arena_adopt(&batch->arena, &trial->arena);
    return true;
}

void batch_add_control(struct batch *batch, struct campaign *campaign,
                       const struct aps_answer *answer)
{
    bool passed = answer->status == APS_SURVIVED;
    controls_note_control(&batch->controls, passed);
    if (!passed && !batch->control_output)
        batch->control_output = aps_format(campaign->arena, "%s%s%s", answer->output, answer->error,
                                           *answer->error ? "\n" : "");
    note_control(&campaign->track_record, answer);
    batch->controlled = batch->records.count;
}

static bool is_kill(const struct mutant_record *record)
{
    return record->answer.status == APS_KILLED && !record->is_dropped;
}

/* A probe's kill no longer counts once its value has become an error. */
static bool decides_result(const struct mutant_record *record)
{
    const struct inquiry *inquiry = record->inquiry;
    return is_kill(record) && !(inquiry->is_finished && inquiry->result->status == APS_ERROR);
}

struct inquiry *batch_drop_uncontrolled(struct batch *batch)
{
    struct inquiry *inquiry = NULL;
    for (size_t i = batch->records.count; i-- > batch->controlled;) {
        struct mutant_record *record = &batch->records.items[i];
        if (!inquiry && decides_result(record))
            inquiry = record->inquiry;
        if (is_kill(record) && (record->inquiry == inquiry || !decides_result(record)))
            record->is_dropped = true;
    }
    return inquiry;
}

bool batch_has_kill(const struct batch *batch)
{
    for (size_t i = 0; i < batch->records.count; i++)
        if (decides_result(&batch->records.items[i]))
            return true;
    return false;
}

/* A run that is cut short may end a batch with no last control, so each kill is checked for one. */
static void store_answers(const struct batch *batch, struct reuse *reuse)
{
    for (size_t i = 0; i < batch->records.count; i++) {
        struct mutant_record *record = &batch->records.items[i];
        bool is_confirmed_kill = is_kill(record) && i < batch->controlled;
        if (is_confirmed_kill || record->answer.status == APS_SURVIVED)
            reuse_add(reuse, &record->key, &record->answer);
    }
}

static void clear(struct batch *batch)
{
    aps_arena_release(&batch->arena);
    *batch = (struct batch){.controls = batch->controls, .control = batch->control};
}

void batch_abandon(struct batch *batch, struct inquiry_context *context, struct objection objection)
{
    for (size_t i = 0; i < batch->records.count; i++)
        if (is_kill(&batch->records.items[i]))
            inquiry_object(context, batch->records.items[i].inquiry, objection);
    clear(batch);
}

void batch_end(struct batch *batch, struct inquiry_context *context)
{
    if (batch->controls.has_failed) {
        struct objection failed = FAILED_CONTROL;
        failed.output = batch->control_output;
        batch_abandon(batch, context, failed);
        return;
    }
    store_answers(batch, &context->campaign->reuse);
    clear(batch);
}
