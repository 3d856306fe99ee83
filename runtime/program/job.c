#include "runtime/program/job.h"

#include <string.h>

#include "ir/ir.h"
#include "ir/placeholder.h"
#include "os/capture.h"
#include "os/clock.h"
#include "runtime/match/snippet.h"
#include "runtime/program/selection.h"
#include "runtime/program/survey.h"

struct work {
    struct aps_arena *arena;
    const struct aps_program *program;
    const struct aps_job *job;
    const struct aps_feature *feature;
    struct aps_task task;
    struct aps_surveyor surveyor;

    struct aps_answer answer;
    struct aps_evidence evidence; /* of the execution that decides, and of all before it */
    struct aps_tally tally;
    size_t passes_with_mutant;
    struct aps_capture passes, failures; /* what is said of each; the failures matter more */
    struct aps_snippets snippets;
};

struct aps_answer aps_refuse_job(const struct aps_job *job, enum aps_reason reason,
                                 const char *error)
{
    return (struct aps_answer){
        .id = job->id, .status = APS_ERROR, .reason = reason, .output = "", .error = error};
}

static bool holds_mutant(const struct aps_job *job, const struct aps_execution *execution)
{
    return job->changes.count && aps_change_touches(job->changes.items, execution);
}

static void keep_output(struct work *work, const struct aps_execution *execution,
                        const struct aps_outcome *outcome)
{
    bool failed = aps_test_fails(outcome->status);
    struct aps_capture *kept = failed ? &work->failures : &work->passes;
    aps_capture_add(kept, aps_span_of(outcome->output));
    if (*outcome->output && !aps_ends_with(outcome->output, "\n"))
        aps_capture_add(kept, aps_span_of("\n"));
    if (outcome->status == APS_TEST_PASSED && !holds_mutant(work->job, execution))
        return;

    struct aps_builder text;
    struct aps_printer printer = {.out = aps_builder_open(&text), .changes = work->task.changes};
    aps_pretty_format.result(&printer, execution, outcome);
    aps_capture_add(kept, aps_span_of(aps_builder_close(&text, &printer.arena)));
    aps_arena_release(&printer.arena);
}

static bool has_step_with_text(const struct aps_feature *feature, const char *text)
{
    for (size_t i = 0; i < feature->scenarios.count; i++) {
        struct aps_execution first = aps_execution_at(feature, i, 0);
        const struct aps_feature_step *step;
        for (size_t j = 0; (step = aps_execution_step(&first, j)); j++)
            if (strcmp(step->text, text) == 0)
                return true;
    }
    return false;
}

/* Another mutator may reword the steps in the IR that it sends, and would count this as a kill. */
static bool is_reworded(const struct work *work, const struct aps_execution *execution,
                        const struct aps_outcome *outcome)
{
    const struct aps_feature_step *step = aps_failed_step(execution, outcome);
    if (!work->job->feature_json || outcome->status != APS_TEST_UNDEFINED || !step)
        return false;
    for (size_t i = 0; i < work->program->features.count; i++)
        if (has_step_with_text(work->program->features.items[i], step->text))
            return false;
    return true;
}

static const char *explain_error(const struct work *work, const struct aps_execution *execution,
                                 const struct aps_outcome *outcome, enum aps_reason reason)
{
    const char *name = aps_execution_name(work->arena, execution);
    if (reason == APS_UNRELATED)
        return aps_format(work->arena, "%s failed before the mutated value was read; %s", name,
                          APS_SHARED_STATE_HINT);
    return aps_format(work->arena, "%s: %s", name, outcome->message);
}

static void describe_failure(struct work *work, const struct aps_execution *execution,
                             const struct aps_outcome *outcome)
{
    const struct aps_feature_step *step = aps_failed_step(execution, outcome);
    const struct aps_part *part = outcome->culprit;
    bool in_step = step && part->kind == APS_PART_STEP;
    work->answer.then_failed = in_step && aps_step_role(execution, part->step) == APS_KEYWORD_THEN;
    if (!work->job->changes.count)
        work->answer.failure = (struct aps_first_failure){
            .message = aps_copy(work->arena, aps_span_of(outcome->message)),
            .step = in_step ? aps_format(work->arena, "%s%s", part->keyword, part->text) : "",
            .line = step ? step->at.line : execution->scenario->at.line,
        };
}

static bool is_breakdown(enum aps_reason reason)
{
    return reason && reason != APS_UNRELATED && aps_status_of(reason) == APS_ERROR;
}

/* The first failure decides, unless the run then breaks down, or the job asks for a better one. */
static void take_failure(struct work *work, const struct aps_execution *execution,
                         const struct aps_outcome *outcome, bool reached)
{
    struct aps_evidence evidence = {outcome->status, work->job->changes.count, .reached = reached};
    enum aps_reason reason = aps_classify(evidence);
    if (is_reworded(work, execution, outcome))
        reason = APS_WORKER;
    bool betters_refusal = work->job->until_failure && aps_test_refused(work->evidence.status) &&
                           work->answer.reason != APS_UNRELATED;
    if (work->answer.reason && !is_breakdown(reason) && !betters_refusal)
        return;

    work->evidence.status = outcome->status;
    work->answer.reason = reason;
    work->answer.reached_mutant = reached;
    work->answer.error =
        aps_status_of(reason) == APS_ERROR ? explain_error(work, execution, outcome, reason) : "";
    describe_failure(work, execution, outcome);
}

static bool is_decided(const struct work *work)
{
    enum aps_reason reason = work->answer.reason;
    return is_breakdown(reason) ||
           (reason && work->job->until_failure && !aps_test_refused(work->evidence.status));
}

static bool take_outcome(void *context, const struct aps_execution *execution,
                         const struct aps_outcome *outcome, struct aps_spool_range unused)
{
    (void)unused;
    struct work *work = context;
    const struct aps_job *job = work->job;
    bool passed = outcome->status == APS_TEST_PASSED, skipped = outcome->status == APS_TEST_SKIPPED;
    work->tally.passed += passed;
    work->tally.skipped += skipped;
    work->tally.failed += aps_test_fails(outcome->status);
    work->answer.started_program |= outcome->started_program;
    keep_output(work, execution, outcome);
    if (job->is_baseline)
        aps_survey_execution(&work->surveyor, execution, outcome);
    if (outcome->status == APS_TEST_UNDEFINED && !job->changes.count)
        aps_snippets_collect(&work->snippets, &work->program->registry, execution);

    /* Only a run of the whole feature is meant to carry a value into executions that lack it. */
    bool reached = outcome->reached_mutant ||
                   (work->evidence.reached && !job->only && !holds_mutant(job, execution));
    work->evidence.reached |= outcome->reached_mutant;
    work->evidence.read |= outcome->read_mutant;
    work->passes_with_mutant += passed && (!job->changes.count || holds_mutant(job, execution));
    if (aps_test_fails(outcome->status))
        take_failure(work, execution, outcome, reached);
    else if (job->is_baseline && outcome->is_incomplete && job->wants_traces)
        work->answer = aps_refuse_job(job, APS_IO, "an execution uses too many values to trace");
    return !is_decided(work);
}

static bool is_named_by_step(const struct work *work)
{
    const struct aps_site *site = work->job->changes.count ? &work->job->changes.items->site : NULL;
    if (!site || site->kind != APS_SITE_CELL)
        return true;
    struct aps_execution execution = aps_execution_at(work->feature, site->scenario, site->row);
    return aps_steps_name(&execution, aps_example_value(execution.example, aps_span_of(site->key)));
}

/* Executions that skip are no evidence. If nothing else ran, only a baseline has done its job. */
static void classify_pass(struct work *work)
{
    struct aps_evidence evidence = work->evidence;
    evidence.is_mutant = work->job->changes.count;
    evidence.is_named = evidence.read || is_named_by_step(work);
    if (work->tally.skipped && !work->passes_with_mutant && !work->job->is_baseline) {
        evidence.status = APS_TEST_SKIPPED;
        work->answer.error = "the execution skipped itself, and so checked nothing";
    }
    work->answer.reason = aps_classify(evidence);
    work->answer.reached_mutant = evidence.reached;
}

static void conclude(struct work *work)
{
    struct aps_answer *answer = &work->answer;
    if (!answer->reason)
        classify_pass(work);
    answer->status = answer->reason ? aps_status_of(answer->reason) : APS_SURVIVED;

    struct aps_builder ending;
    struct aps_printer printer = {.out = aps_builder_open(&ending), .tally = &work->tally};
    aps_snippets_write(&work->snippets, &work->program->registry, printer.out);
    aps_pretty_format.close(&printer, NULL);

    struct aps_capture *kept = work->tally.failed ? &work->failures : &work->passes;
    aps_capture_add(kept, aps_span_of(aps_builder_close(&ending, work->arena)));
    answer->output = aps_capture_take(kept, work->arena);
    aps_capture_release(&work->passes);
    aps_snippets_release(&work->snippets);
}

static bool has_site(const struct aps_feature *feature, const struct aps_site *site)
{
    bool is_no_text = site->kind == APS_SITE_STEP || site->kind == APS_SITE_TABLE;
    return is_no_text ? aps_site_step(feature, site) != NULL : aps_site_text(feature, site) != NULL;
}

/* Returns NULL, or why the job cannot be done. */
static const char *describe_task(struct work *work, enum aps_reason *reason)
{
    static size_t files_loaded;
    const struct aps_job *job = work->job;
    struct aps_features built_in = work->program->features;
    *reason = APS_WORKER;
    if (job->feature_json) {
        struct aps_diagnostics diagnostics = {.path = job->feature_json, .keeper = work->arena};
        work->feature = aps_ir_load(work->arena, &diagnostics);
        work->task.ir_file = (struct aps_ir_file){job->feature_json, ++files_loaded};
        if (!work->feature) {
            *reason = APS_IO;
            return aps_format(work->arena, "%s: %s", job->feature_json, diagnostics.cause);
        }
    } else if (job->feature < built_in.count) {
        work->feature = built_in.items[job->feature];
    } else {
        return "the program has no such feature";
    }
    for (size_t i = 0; i < job->changes.count; i++)
        if (job->changes.items[i].kind != APS_CHANGE_SOURCE &&
            !has_site(work->feature, &job->changes.items[i].site))
            return "the feature has no value at the mutated path";

    work->task.wants_trace = job->wants_traces;
    work->task.changes = job->changes;
    return NULL;
}

struct aps_answer aps_do_job(struct aps_arena *arena, struct aps_runner *runner,
                             const struct aps_job *job)
{
    int64_t start = aps_now();
    const struct aps_program *program = runner->settings.program;
    struct work work = {
        .arena = arena, .program = program, .job = job, .answer = {.id = job->id, .error = ""}};
    enum aps_reason reason;
    const char *fault = describe_task(&work, &reason);
    if (fault)
        return aps_refuse_job(job, reason, fault);

    struct aps_batch batch = {
        .executions = aps_select_for_job(arena, work.feature, job->only, job->tags),
        .task = work.task,
        .limit = job->timeout ? job->timeout : program->options.timeout,
        .limit_is_shared = job->timeout,
        .done = take_outcome,
        .context = &work,
    };
    if (batch.executions.count == 0 && !job->is_baseline && (job->only || job->tags))
        return aps_refuse_job(job, APS_WORKER, "no execution matches the job");

    work.surveyor =
        (struct aps_surveyor){arena, &program->registry, work.feature, job, .answer = &work.answer};
    if (job->is_baseline)
        aps_survey_begin(&work.surveyor);
    aps_runner_run(runner, &batch);
    size_t heard = work.tally.passed + work.tally.failed + work.tally.skipped;
    if (heard < batch.executions.count && !is_decided(&work))
        work.answer = aps_refuse_job(job, APS_INTERRUPTED, "the job was cut short");
    if (job->is_baseline)
        aps_survey_end(&work.surveyor);
    conclude(&work);
    work.answer.duration = aps_now() - start;
    return work.answer;
}
