#include "campaign/task.h"

#include <inttypes.h>

#include "engine/files.h"
#include "reuse/key.h"

#define SHORTEST_MUTATION_LIMIT (10 * APS_SECOND)

/* In whole seconds, so that a report's "timed out after" seldom differs between runs. */
static int64_t default_limit(int64_t unmutated)
{
    int64_t limit = aps_time_sum(aps_time_times(unmutated, 10), APS_SECOND - 1);
    return aps_later(SHORTEST_MUTATION_LIMIT, limit / APS_SECOND * APS_SECOND);
}

struct trial *trial_for_scope(struct campaign *campaign, enum trial_kind kind,
                              const struct scope *scope)
{
    const struct settings *settings = campaign->settings;
    struct trial *trial = trial_new(kind, &campaign->plan.subjects.items[scope->subject]);
    trial->time_limit = settings->mutation_timeout ? settings->mutation_timeout
                                                   : default_limit(unmutated_time(campaign, scope));
    trial->job.timeout = trial->time_limit;
    trial->job.tags = settings->tags;
    trial->job.only = scope->is_whole ? NULL : aps_site_path(&trial->arena, &scope->site);
    return trial;
}

/* NULL for a value in a background. */
static size_t *unreused_beside(const struct task_context *context, const struct mutation *mutation)
{
    if (mutation->site.section != APS_IN_SCENARIO)
        return NULL;
    size_t subject = plan_subject_index(&context->campaign->plan, mutation);
    return &context->unreused[subject][mutation->site.scenario];
}

/* Stored keys hold this text, so an option that is not given adds nothing to it. */
static const char *options_in_words(struct aps_arena *arena, const struct settings *settings)
{
    const struct runner_settings *runner = &settings->runner;
    const char *text =
        aps_format(arena, "%zu %d %" PRId64 " %s", settings->kill_rules.confirmations,
                   settings->kill_rules.kill_on_timeout, settings->mutation_timeout,
                   runner->worker && settings->tags ? settings->tags : "");
    if (runner->unconfined || runner->mutation_memory || runner->mutation_disk)
        text = aps_format(arena, "%s\n%d %" PRIu64 " %" PRIu64, text, runner->unconfined,
                          runner->mutation_memory, runner->mutation_disk);
    return text;
}

void task_context_init(struct task_context *context, struct campaign *campaign)
{
    struct subjects subjects = campaign->plan.subjects;
    *context = (struct task_context){
        .campaign = campaign,
        .options = options_in_words(campaign->arena, campaign->settings),
        .unreused = APS_NEW(campaign->arena, size_t *, subjects.count),
    };
    for (size_t i = 0; i < subjects.count; i++)
        context->unreused[i] =
            APS_NEW(campaign->arena, size_t, subjects.items[i].feature.scenarios.count);
}

/*
 * `site` is NULL for a whole feature. --whole-feature keeps the site, so that a batch still ends
 * with its row, and a failed control or an interruption costs no more kills than that row's.
 */
static struct scope scope_to_run(const struct campaign *campaign, size_t subject,
                                 const struct aps_site *site)
{
    if (!site)
        return (struct scope){.subject = subject, .is_whole = true};
    struct scope scope = scope_around(subject, site);
    scope.is_whole |= campaign->settings->whole_feature;
    return scope;
}

void task_init(const struct task_context *context, struct task *task, struct result *result)
{
    const struct campaign *campaign = context->campaign;
    const struct mutation *mutation = result->mutation;
    *task = (struct task){
        .result = result,
        .home = scope_around(plan_subject_index(&campaign->plan, mutation), &mutation->site),
    };
    size_t *unreused = unreused_beside(context, mutation);
    if (unreused)
        ++*unreused;
}

/* Another implementation's worker runs the whole feature, and may ignore the tags. */
static struct aps_digest key_of(struct task_context *context, const struct task *task)
{
    const struct settings *settings = context->campaign->settings;
    struct scope scope = task->scope;
    if (scope.is_whole || settings->runner.worker)
        scope = (struct scope){.subject = scope.subject, .is_whole = true};
    const struct aps_site *site = scope.is_whole ? NULL : &scope.site;
    if (!context->has_digest || compare_scopes(&scope, &context->digested) != 0) {
        context->digest = digest_executions(&task->trial->subject->feature, site,
                                            settings->runner.worker ? NULL : settings->tags);
        context->digested = scope;
        context->has_digest = true;
    }
    return key_of_change(&context->digest, site, &task->trial->job, context->options);
}

static void ask_for_mutant(struct campaign *campaign, struct task *task)
{
    const struct mutation *mutation = task->result->mutation;
    task->scope = scope_to_run(campaign, task->home.subject, &mutation->site);
    struct trial *trial = task->trial = trial_for_scope(campaign, TRIAL_MUTANT, &task->scope);
    trial->job.id = mutation_id(&trial->arena, mutation);
    *APS_APPEND(&trial->arena, trial->job.changes) =
        (struct aps_change){.site = mutation->site, .text = mutation->patch};
}

static void ask_for_probe(struct campaign *campaign, struct task *task, const struct probe *probe)
{
    task->scope = scope_to_run(campaign, task->home.subject, probe->scope);
    struct trial *trial = task->trial = trial_for_scope(campaign, TRIAL_MUTANT, &task->scope);
    trial->job.id =
        aps_format(&trial->arena, "p%zu-%zu", task->result->mutation->id, task->trials_made + 1);
    *APS_APPEND(&trial->arena, trial->job.changes) = (struct aps_change){
        .kind = probe->site.kind == APS_SITE_STEP ? APS_CHANGE_OMISSION : APS_CHANGE_VALUE,
        .site = probe->site,
        .text = probe->patch,
        .table = probe->table_patch,
        .then_only = probe->then_only,
        .original = probe->original};
    trial->job.until_failure = probe->until_failure;
}

static void drop_trial(struct task *task)
{
    trial_free(task->trial);
    task->trial = NULL;
}

static void take_probed_result(struct campaign *campaign, struct task *task)
{
    struct result *result = task->result;
    struct probed_result probed = probing_finish(task->probing, campaign->arena);
    task->probing = NULL;
    campaign->plan.mutations.items[result->mutation->id - 1].mutated = probed.mutated;
    result->status = probed.status;
    result->reason = probed.reason;
    result->output = probed.output;
    result->error = probed.error;
    result->duration = probed.duration;
    result->probes = probed.probes;
    result->edge = probed.edge;
    result->edge_is_tested = probed.edge_is_tested;
    if (probed.status == APS_KILLED)
        trial_files_remove(&task->kept);
}

static void finish(struct task_context *context, struct task *task)
{
    struct progress *progress = &context->campaign->progress;
    struct result *result = task->result;
    judge_overrule(result, task->objection);
    task->is_finished = true;
    progress->counts[result->status]++;
    if (!result->reused)
        return;
    size_t *unreused = unreused_beside(context, result->mutation);
    progress->reused++;
    progress->reused_scenarios += unreused && --*unreused == 0;
}

static void take_mutants_answer(struct campaign *campaign, struct task *task)
{
    struct result *result = task->result;
    const struct aps_answer *answer = &task->trial->answer;
    result->status = answer->status;
    result->reason = answer->reason;
    result->output = campaign_keep(campaign, answer->output);
    result->error = campaign_keep(campaign, answer->error);
    result->duration = answer->duration;
    task->kept = task->trial->files;
    if (answer->status == APS_KILLED)
        trial_files_trim(&campaign->runner, &task->kept);
}

static void take_probes_answer(struct task *task)
{
    const struct trial *trial = task->trial;
    if (trial->answer.status != APS_KILLED && !task->kept.ir)
        task->kept = trial->files;
    else
        trial_files_remove(&trial->files);
    probing_record(task->probing, &trial->answer);
}

static void take_answer(struct campaign *campaign, struct task *task)
{
    if (task->probing)
        take_probes_answer(task);
    else
        take_mutants_answer(campaign, task);
    task->trials_made++;
    drop_trial(task);
}

/* Tells whether there is another change to try. */
static bool ask_for_next(struct campaign *campaign, struct task *task)
{
    const struct probe *probe = task->probing ? probing_next(task->probing) : NULL;
    if (probe)
        ask_for_probe(campaign, task, probe);
    else if (!task->probing && task->trials_made == 0)
        ask_for_mutant(campaign, task);
    return task->trial;
}

static void advance(struct task_context *context, struct task *task)
{
    struct campaign *campaign = context->campaign;
    while (ask_for_next(campaign, task)) {
        struct trial *trial = task->trial;
        task->key = key_of(context, task);
        task->kills = 0;
        if (!reuse_find(&campaign->reuse, &task->key, &trial->arena, &trial->answer)) {
            task->result->reused = false;
            runner_prepare(&campaign->runner, trial);
            return;
        }
        take_answer(campaign, task);
    }
    task->result->reused = task->result->reused && task->trials_made > 0;
    if (task->probing)
        take_probed_result(campaign, task);
    finish(context, task);
}

void task_start(struct task_context *context, struct task *task)
{
    const struct mutation *mutation = task->result->mutation;
    if (mutation->is_probed)
        task->probing = probing_start(&context->campaign->plan.values.items[mutation->id - 1]);
    task->result->reused = true; /* until an answer has to be fetched */
    advance(context, task);
}

void task_record(struct task_context *context, struct task *task)
{
    take_answer(context->campaign, task);
    advance(context, task);
}

/* What is left reads as unfinished. */
static void stop_working(struct campaign *campaign, struct task *task)
{
    if (task->trial)
        trial_files_remove(&task->trial->files);
    drop_trial(task);
    if (task->probing)
        take_probed_result(campaign, task);
    task->result->status = APS_ERROR;
    task->result->reason = APS_NO_REASON;
    task->result->reused = false;
}

void task_reset(struct task_context *context, struct task *task)
{
    if (task->is_finished)
        context->campaign->progress.counts[task->result->status]--;
    stop_working(context->campaign, task);
    trial_files_remove(&task->kept);
    task->kept = (struct trial_files){0};
    task->is_finished = false;
    task->trials_made = 0;
}

void task_object(struct task_context *context, struct task *task, struct objection objection)
{
    if (!task->objection.reason)
        task->objection = objection;
    if (!task->is_finished)
        return;
    size_t *counts = context->campaign->progress.counts;
    counts[task->result->status]--;
    judge_overrule(task->result, objection);
    counts[task->result->status]++;
}

void task_give_up(struct task_context *context, struct task *task, struct objection objection)
{
    if (task->is_finished)
        return;
    stop_working(context->campaign, task);
    task_object(context, task, objection);
    finish(context, task);
}
