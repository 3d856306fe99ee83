#include "campaign/task.h"

#include <inttypes.h>
#include <stdlib.h>

#include "engine/files.h"
#include "reuse/key.h"

/* Stored keys hold this text, so an option that is not given adds nothing to it. */
static const char *options_in_words(struct aps_arena *arena, const struct settings *settings)
{
    const struct runner_settings *runner = &settings->runner;
    const char *text = aps_format(arena, "%zu %d %" PRId64 " %s", settings->confirmations,
                                  settings->kill_on_timeout, settings->mutation_timeout,
                                  runner->worker && settings->tags ? settings->tags : "");
    if (runner->unconfined || runner->mutation_memory || runner->mutation_disk)
        text = aps_format(arena, "%s\n%d %" PRIu64 " %" PRIu64, text, runner->unconfined,
                          runner->mutation_memory, runner->mutation_disk);
    return text;
}

void task_context_init(struct task_context *context, struct campaign *campaign,
                       const struct mutant_source *source)
{
    struct subjects features = campaign->features;
    *context = (struct task_context){
        .campaign = campaign,
        .source = source,
        .options = options_in_words(campaign->arena, campaign->settings),
        .unreused = APS_NEW(campaign->arena, size_t *, features.count),
    };
    for (size_t i = 0; i < features.count; i++)
        context->unreused[i] =
            APS_NEW(campaign->arena, size_t, features.items[i].feature.scenarios.count);
}

/* NULL for a result that belongs to no one scenario. */
static size_t *unreused_beside(const struct task_context *context, const struct result *result)
{
    if (!context->source->home)
        return NULL;
    struct scope home = context->source->home(context->source->context, result);
    if (home.is_whole || home.site.kind == APS_SITE_RULE)
        return NULL;
    return &context->unreused[home.subject][home.site.scenario];
}

void task_init(const struct task_context *context, struct task *task, struct result *result)
{
    *task = (struct task){.result = result};
    size_t *unreused = unreused_beside(context, result);
    if (unreused)
        ++*unreused;
}

/* Another implementation's worker runs the whole feature, and may ignore the tags. */
static struct aps_digest key_of(struct task_context *context, const struct work *work)
{
    const struct settings *settings = context->campaign->settings;
    struct trial *trial = work->trial;
    struct scope scope = work->scope;
    if (scope.is_whole || settings->runner.worker)
        scope = (struct scope){.subject = scope.subject, .is_whole = true};
    const struct aps_site *site = scope.is_whole ? NULL : &scope.site;
    if (!context->has_digest || compare_scopes(&scope, &context->digested) != 0) {
        context->digest = digest_executions(&trial->subject->feature, site,
                                            settings->runner.worker ? NULL : settings->tags);
        context->digested = scope;
        context->has_digest = true;
    }
    if (!trial->needs_fresh_worker && !scope.is_empty && trial->job.left_out.count == 0)
        return key_of_change(&context->digest, site, &trial->job, context->options);

    struct aps_builder options;
    FILE *out = aps_builder_open(&options);
    fprintf(out, "%s\n%d %d", context->options, trial->needs_fresh_worker, scope.is_empty);
    for (size_t i = 0; i < trial->job.left_out.count; i++)
        fprintf(out, " %zu.%zu", trial->job.left_out.items[i].scenario,
                trial->job.left_out.items[i].row);
    return key_of_change(&context->digest, site, &trial->job,
                         aps_builder_close(&options, &trial->arena));
}

static void overrule(struct result *result, struct objection objection)
{
    if (!objection.reason || !yields_to_objection(result->status, result->reason))
        return;
    result->status = APS_ERROR;
    result->reason = objection.reason;
    result->error = objection.error;
    result->edge = NULL;
    result->killed_by = NULL;
    result->reused = false;
    if (objection.output)
        result->output = objection.output;
}

/* Takes what the source has of the result so far. Returns the objection that awaited it. */
static struct objection end_work(struct task_context *context, struct task *task)
{
    struct work *work = task->work;
    if (!work)
        return (struct objection){0};
    if (work->trial)
        trial_files_remove(&work->trial->files);
    trial_free(work->trial);

    struct aps_arena scratch = {0};
    context->source->finish(work->state, task->result, &scratch);
    results_keep_output(context->campaign->arena, context->campaign->results, task->result);
    aps_arena_release(&scratch);

    struct objection objection = work->objection;
    free(work);
    task->work = NULL;
    return objection;
}

static void count_as_finished(struct task_context *context, struct task *task)
{
    struct progress *progress = &context->campaign->progress;
    task->is_finished = true;
    progress->counts[task->result->status]++;
    if (!task->result->reused)
        return;
    size_t *unreused = unreused_beside(context, task->result);
    progress->reused++;
    progress->reused_scenarios += unreused && --*unreused == 0;
}

static void finish(struct task_context *context, struct task *task)
{
    struct result *result = task->result;
    bool is_reused = task->work->answers > 0 && !task->work->has_run;
    struct objection objection = end_work(context, task);
    result->reused = is_reused;
    if (result->status == APS_KILLED && context->source->runs_once)
        trial_files_trim(&context->campaign->runner, &task->kept);
    else if (result->status == APS_KILLED)
        trial_files_remove(&task->kept);
    overrule(result, objection);
    count_as_finished(context, task);
}

static void take_answer(struct task_context *context, struct task *task)
{
    struct work *work = task->work;
    struct trial *trial = work->trial;
    if (context->source->runs_once || (trial->answer.status != APS_KILLED && !task->kept.ir))
        task->kept = trial->files;
    else
        trial_files_remove(&trial->files);
    context->source->record(work->state, &trial->answer);
    task->trusted |= work->repeats.trusted;
    work->answers++;
    trial_free(trial);
    work->trial = NULL;
}

/*
 * --whole-feature keeps the site in the scope, so that a batch still ends with its row, and a
 * failed control or an interruption costs no more kills than that row's.
 */
static void set_up(struct task_context *context, struct task *task, struct experiment experiment)
{
    struct work *work = task->work;
    experiment.scope.is_whole |= context->campaign->settings->whole_feature;
    struct trial *trial = work->trial = trial_for(context->campaign, &experiment);
    trial->job.id = mutation_id(&trial->arena, task->result->mutation);
    if (!context->source->runs_once)
        trial->job.id = aps_format(&trial->arena, "%s-%zu", trial->job.id, work->answers + 1);
    work->scope = experiment.scope;
    work->key = key_of(context, work);
    work->repeats = (struct repeats){.is_of_code = context->campaign->results->of_source};
}

static void advance(struct task_context *context, struct task *task)
{
    struct campaign *campaign = context->campaign;
    struct work *work = task->work;
    for (;;) {
        struct experiment experiment = {0};
        if (!context->source->next(work->state, &experiment)) {
            finish(context, task);
            return;
        }
        if (baseline_rules_out(campaign, &experiment.scope)) {
            task_give_up(context, task, FAILED_BASELINE);
            return;
        }
        set_up(context, task, experiment);
        if (!reuse_find(&campaign->reuse, &work->key, &work->trial->arena, &work->trial->answer)) {
            work->has_run = true;
            runner_prepare(&campaign->runner, work->trial);
            return;
        }
        take_answer(context, task);
    }
}

void task_start(struct task_context *context, struct task *task)
{
    task->work = aps_allocated(calloc(1, sizeof *task->work));
    task->work->state = context->source->start(context->source->context, task->result);
    advance(context, task);
}

void task_record(struct task_context *context, struct task *task)
{
    take_answer(context, task);
    advance(context, task);
}

void task_reset(struct task_context *context, struct task *task)
{
    if (task->is_finished)
        context->campaign->progress.counts[task->result->status]--;
    end_work(context, task);
    result_reset(task->result);
    trial_files_remove(&task->kept);
    *task = (struct task){.result = task->result, .was_restarted = task->was_restarted};
}

void task_object(struct task_context *context, struct task *task, struct objection objection)
{
    if (task->work && !task->work->objection.reason)
        task->work->objection = objection;
    if (!task->is_finished)
        return;
    size_t *counts = context->campaign->progress.counts;
    counts[task->result->status]--;
    overrule(task->result, objection);
    counts[task->result->status]++;
}

void task_give_up(struct task_context *context, struct task *task, struct objection objection)
{
    if (task->is_finished)
        return;
    struct objection earlier = end_work(context, task);
    result_reset(task->result);
    overrule(task->result, earlier.reason ? earlier : objection);
    count_as_finished(context, task);
}
