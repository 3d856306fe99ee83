#include "campaign/inquiry.h"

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

void inquiry_context_init(struct inquiry_context *context, struct campaign *campaign,
                          const struct mutant_source *source)
{
    struct subjects features = campaign->features;
    *context = (struct inquiry_context){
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
static size_t *unreused_beside(const struct inquiry_context *context, const struct result *result)
{
    if (!context->source->home)
        return NULL;
    struct scope home = context->source->home(context->source->context, result);
    if (home.is_whole || home.site.kind == APS_SITE_RULE)
        return NULL;
    return &context->unreused[home.subject][home.site.scenario];
}

void inquiry_init(const struct inquiry_context *context, struct inquiry *inquiry,
                  struct result *result)
{
    *inquiry = (struct inquiry){.result = result};
    size_t *unreused = unreused_beside(context, result);
    if (unreused)
        ++*unreused;
}

/* Another implementation's worker runs the whole feature, and may ignore the tags. */
static struct aps_digest key_of(struct inquiry_context *context, const struct work *work)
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
static struct objection end_work(struct inquiry_context *context, struct inquiry *inquiry)
{
    struct work *work = inquiry->work;
    if (!work)
        return (struct objection){0};
    if (work->trial)
        trial_files_remove(&work->trial->files);
    trial_free(work->trial);

    struct aps_arena scratch = {0};
    context->source->finish(work->state, inquiry->result, &scratch);
    results_keep_output(context->campaign->arena, context->campaign->results, inquiry->result);
    aps_arena_release(&scratch);

    struct objection objection = work->objection;
    free(work);
    inquiry->work = NULL;
    return objection;
}

static void count_as_finished(struct inquiry_context *context, struct inquiry *inquiry)
{
    struct progress *progress = &context->campaign->progress;
    inquiry->is_finished = true;
    progress->counts[inquiry->result->status]++;
    if (!inquiry->result->reused)
        return;
    size_t *unreused = unreused_beside(context, inquiry->result);
    progress->reused++;
    progress->reused_scenarios += unreused && --*unreused == 0;
}

static void finish(struct inquiry_context *context, struct inquiry *inquiry)
{
    struct result *result = inquiry->result;
    bool is_reused = inquiry->work->answers > 0 && !inquiry->work->has_run;
    struct objection objection = end_work(context, inquiry);
    result->reused = is_reused;
    if (result->status == APS_KILLED && context->source->runs_once)
        trial_files_trim(&context->campaign->runner, &inquiry->kept);
    else if (result->status == APS_KILLED)
        trial_files_remove(&inquiry->kept);
    overrule(result, objection);
    count_as_finished(context, inquiry);
}

static void take_answer(struct inquiry_context *context, struct inquiry *inquiry)
{
    struct work *work = inquiry->work;
    struct trial *trial = work->trial;
    if (context->source->runs_once || (trial->answer.status != APS_KILLED && !inquiry->kept.ir))
        inquiry->kept = trial->files;
    else
        trial_files_remove(&trial->files);
    context->source->record(work->state, &trial->answer);
    inquiry->trusted |= work->repeats.trusted;
    work->answers++;
    trial_free(trial);
    work->trial = NULL;
}

/*
 * --whole-feature keeps the site in the scope, so that a batch still ends with its row, and a
 * failed control or an interruption costs no more kills than that row's.
 */
static void set_up(struct inquiry_context *context, struct inquiry *inquiry,
                   struct experiment experiment)
{
    struct work *work = inquiry->work;
    experiment.scope.is_whole |= context->campaign->settings->whole_feature;
    struct trial *trial = work->trial = trial_for(context->campaign, &experiment);
    trial->job.id = mutation_id(&trial->arena, inquiry->result->mutation);
    if (!context->source->runs_once)
        trial->job.id = aps_format(&trial->arena, "%s-%zu", trial->job.id, work->answers + 1);
    work->scope = experiment.scope;
    work->key = key_of(context, work);
    work->repeats = (struct repeats){.is_of_code = context->campaign->results->of_source};
}

static void advance(struct inquiry_context *context, struct inquiry *inquiry)
{
    struct campaign *campaign = context->campaign;
    struct work *work = inquiry->work;
    for (;;) {
        struct experiment experiment = {0};
        if (!context->source->next(work->state, &experiment)) {
            finish(context, inquiry);
            return;
        }
        if (baseline_rules_out(campaign, &experiment.scope)) {
            inquiry_give_up(context, inquiry, FAILED_BASELINE);
            return;
        }
        set_up(context, inquiry, experiment);
        if (!reuse_find(&campaign->reuse, &work->key, &work->trial->arena, &work->trial->answer)) {
            work->has_run = true;
            runner_prepare(&campaign->runner, work->trial);
            return;
        }
        take_answer(context, inquiry);
    }
}

void inquiry_start(struct inquiry_context *context, struct inquiry *inquiry)
{
    inquiry->work = aps_allocated(calloc(1, sizeof *inquiry->work));
    inquiry->work->state = context->source->start(context->source->context, inquiry->result);
    advance(context, inquiry);
}

void inquiry_record(struct inquiry_context *context, struct inquiry *inquiry)
{
    take_answer(context, inquiry);
    advance(context, inquiry);
}

void inquiry_reset(struct inquiry_context *context, struct inquiry *inquiry)
{
    if (inquiry->is_finished)
        context->campaign->progress.counts[inquiry->result->status]--;
    end_work(context, inquiry);
    result_reset(inquiry->result);
    trial_files_remove(&inquiry->kept);
    *inquiry = (struct inquiry){.result = inquiry->result, .was_restarted = inquiry->was_restarted};
}

void inquiry_object(struct inquiry_context *context, struct inquiry *inquiry,
                    struct objection objection)
{
    if (inquiry->work && !inquiry->work->objection.reason)
        inquiry->work->objection = objection;
    if (!inquiry->is_finished)
        return;
    size_t *counts = context->campaign->progress.counts;
    counts[inquiry->result->status]--;
    overrule(inquiry->result, objection);
    counts[inquiry->result->status]++;
}

void inquiry_give_up(struct inquiry_context *context, struct inquiry *inquiry,
                     struct objection objection)
{
    if (inquiry->is_finished)
        return;
    struct objection earlier = end_work(context, inquiry);
    result_reset(inquiry->result);
    overrule(inquiry->result, earlier.reason ? earlier : objection);
    count_as_finished(context, inquiry);
}
