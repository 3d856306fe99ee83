#include "runtime/program/job.h"

#include <string.h>

#include "ir/ir.h"
#include "os/capture.h"
#include "os/clock.h"
#include "os/input.h"
#include "runtime/match/snippet.h"
#include "runtime/program/selection.h"
#include "runtime/program/survey.h"

/* A baseline goes on after a hang, to lose only that one's values; but each costs its limit. */
enum { MOST_HANGS_IN_BASELINE = 3 };

struct work {
    struct aps_arena *arena;
    const struct aps_program *program;
    const struct aps_job *job;
    const struct aps_feature *feature;
    struct aps_task task;
    struct aps_surveyor surveyor;

    struct aps_answer answer;
    bool is_over;
    size_t hangs;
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

struct aps_failed_run aps_describe_failure(struct aps_arena *arena,
                                           const struct aps_outcome *outcome)
{
    const struct aps_part *part = outcome->culprit;
    const struct aps_cause *cause = &outcome->cause;
    return (struct aps_failed_run){
        .status = outcome->status,
        .message = aps_copy_text(arena, outcome->message),
        .step = "",
        .handler = part && part->definition ? part->definition->id : 0,
        .cause = {aps_copy_text(arena, cause->file ? cause->file : ""),
                  cause->line,
                  cause->step,
                  {0}},
        .reached = outcome->reached_mutant,
    };
}

static bool has_failure_like(const struct aps_answer *answer, enum aps_test_status status)
{
    for (size_t i = 0; i < answer->failures.count; i++)
        if (answer->failures.items[i].status == status)
            return true;
    return false;
}

/* Thousands of rows may fail on one assertion, and their messages would swell the answer. */
static bool repeats_last_failure(const struct aps_answer *answer,
                                 const struct aps_execution *execution,
                                 const struct aps_outcome *outcome)
{
    if (answer->failures.count == 0)
        return false;
    const struct aps_failed_run *last = &answer->failures.items[answer->failures.count - 1];
    return last->scenario == execution->scenario_index && last->status == outcome->status &&
           last->cause.line == outcome->cause.line;
}

static bool ends_job(struct work *work, enum aps_test_status status)
{
    if (!work->job->is_baseline)
        return aps_test_broke_down(status) ||
               (work->job->until_failure && !aps_is_refusal(aps_test_reason(status)));
    if (status == APS_TEST_TIMED_OUT)
        return ++work->hangs == MOST_HANGS_IN_BASELINE;
    return aps_test_broke_down(status) && status != APS_TEST_PENDING;
}

/* The first failure sums up the job, unless the run then breaks down. */
static void take_failure(struct work *work, const struct aps_execution *execution,
                         const struct aps_outcome *outcome)
{
    struct aps_answer *answer = &work->answer;
    enum aps_test_status status =
        is_reworded(work, execution, outcome) ? APS_TEST_LOST : outcome->status;
    work->is_over = ends_job(work, status);
    if (!work->job->is_baseline && has_failure_like(answer, status))
        return;

    struct aps_outcome told = *outcome;
    if (repeats_last_failure(answer, execution, outcome))
        told.message = "";
    struct aps_failed_run failure = aps_describe_failure(work->arena, &told);
    const struct aps_feature_step *step = aps_failed_step(execution, outcome);
    failure.status = status;
    failure.scenario = execution->scenario_index;
    failure.row = execution->example_index;
    failure.follows_change = answer->reached_mutant && !holds_mutant(work->job, execution);
    const struct aps_part *part =
        step && outcome->culprit->kind == APS_PART_STEP ? outcome->culprit : NULL;
    failure.in_then = part && aps_step_role(execution, part->step) == APS_KEYWORD_THEN;
    if (work->job->is_baseline) {
        failure.step = part ? aps_format(work->arena, "%s%s", part->keyword, part->text) : "";
        failure.step_line = step ? step->at.line : execution->scenario->at.line;
    }
    struct aps_operands operands = outcome->cause.operands;
    if (work->job->wants_operands && operands.type)
        failure.cause.operands =
            (struct aps_operands){operands.type, aps_copy_text(work->arena, operands.left),
                                  aps_copy_text(work->arena, operands.right)};
    *APS_APPEND(work->arena, answer->failures) = failure;

    if (aps_test_broke_down(status))
        answer->error = aps_format(work->arena, "%s: %s",
                                   aps_execution_name(work->arena, execution), outcome->message);
    if (aps_test_broke_down(status) || !answer->reason)
        answer->reason = aps_test_reason(status);
}

static void count_passes(struct work *work, const struct aps_outcome *outcome)
{
    aps_count_passes(work->arena, &work->answer.passes, 0, 1);
    for (size_t i = 0; i < outcome->parts.count; i++)
        if (outcome->parts.items[i].definition)
            aps_count_passes(work->arena, &work->answer.passes,
                             outcome->parts.items[i].definition->id, 1);
}

static bool take_outcome(void *context, const struct aps_execution *execution,
                         const struct aps_outcome *outcome, struct aps_spool_range unused)
{
    (void)unused;
    struct work *work = context;
    const struct aps_job *job = work->job;
    bool passed = outcome->status == APS_TEST_PASSED, skipped = outcome->status == APS_TEST_SKIPPED;
    bool is_changed = job->changes.count > 0;
    work->tally.passed += passed;
    work->tally.skipped += skipped;
    work->tally.failed += aps_test_fails(outcome->status);
    work->passes_with_mutant += passed && (!is_changed || holds_mutant(job, execution));
    keep_output(work, execution, outcome);
    if (job->is_baseline)
        aps_survey_execution(&work->surveyor, execution, outcome);
    if (outcome->status == APS_TEST_UNDEFINED && !is_changed)
        aps_snippets_collect(&work->snippets, &work->program->registry, execution);
    if (passed && !is_changed)
        count_passes(work, outcome);

    if (aps_test_fails(outcome->status)) {
        take_failure(work, execution, outcome);
    } else if (job->is_baseline && outcome->is_incomplete && job->wants_traces) {
        work->answer = aps_refuse_job(job, APS_IO, "an execution uses too many values to trace");
        work->is_over = true;
    }
    work->answer.reached_mutant |= outcome->reached_mutant;
    work->answer.read_mutant |= outcome->read_mutant;
    return !work->is_over;
}

static void conclude(struct work *work)
{
    struct aps_answer *answer = &work->answer;
    if (!answer->reason && work->tally.skipped && !work->passes_with_mutant &&
        !work->job->is_baseline) {
        answer->reason = APS_SKIPPED;
        answer->error = "the execution skipped itself, and so checked nothing";
    }
    answer->status = answer->reason ? aps_status_of(answer->reason) : APS_SURVIVED;
    answer->ran_all = work->job->is_baseline && answer->failures.count && !work->is_over;

    struct aps_builder ending;
    struct aps_printer printer = {.out = aps_builder_open(&ending), .tally = &work->tally};
    aps_snippets_write(&work->snippets, &work->program->registry, printer.out);
    aps_pretty_format.close(&printer, NULL);
    aps_arena_release(&printer.arena);

    struct aps_capture *kept = work->tally.failed ? &work->failures : &work->passes;
    aps_capture_add(kept, aps_span_of(aps_builder_close(&ending, work->arena)));
    answer->output = aps_capture_take(kept, work->arena);
    aps_capture_release(&work->passes);
    aps_snippets_release(&work->snippets);
}

static struct aps_executions select_executions(const struct work *work)
{
    const struct aps_job *job = work->job;
    struct aps_executions all =
        aps_select_for_job(work->arena, work->feature, job->only, job->tags);
    size_t kept = 0, left_out = 0;
    for (size_t i = 0; i < all.count; i++) {
        if (left_out < job->left_out.count &&
            aps_site_touches(&job->left_out.items[left_out], &all.items[i]))
            left_out++;
        else
            all.items[kept++] = all.items[i];
    }
    return (struct aps_executions){all.items, kept};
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
        work->feature = aps_ir_read(
            work->arena, aps_read_text(work->arena, &diagnostics, APS_IR_LIMIT_MIB), &diagnostics);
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

struct aps_answer aps_do_job(struct aps_arena *arena, struct aps_loop *loop,
                             const struct aps_job *job)
{
    int64_t start = aps_now();
    const struct aps_program *program = loop->settings.program;
    struct work work = {
        .arena = arena, .program = program, .job = job, .answer = {.id = job->id, .error = ""}};
    enum aps_reason reason;
    const char *fault = describe_task(&work, &reason);
    if (fault)
        return aps_refuse_job(job, reason, fault);
    if (job->is_for_hooks)
        return (struct aps_answer){
            .id = job->id, .status = APS_SURVIVED, .output = "", .error = ""};

    struct aps_agenda agenda = {
        .executions = select_executions(&work),
        .task = work.task,
        .limit = job->timeout ? job->timeout : program->options.timeout,
        .limit_is_shared = job->timeout,
        .done = take_outcome,
        .context = &work,
    };
    if (agenda.executions.count == 0 && !job->is_baseline && (job->only || job->tags))
        return aps_refuse_job(job, APS_WORKER, "no execution matches the job");

    work.surveyor =
        (struct aps_surveyor){arena, &program->registry, work.feature, job, .answer = &work.answer};
    if (job->is_baseline)
        aps_survey_begin(&work.surveyor);
    aps_loop_run(loop, &agenda);
    size_t heard = work.tally.passed + work.tally.failed + work.tally.skipped;
    if (heard < agenda.executions.count && !work.is_over)
        work.answer = aps_refuse_job(job, APS_INTERRUPTED, "the job was cut short");
    if (job->is_baseline)
        aps_survey_end(&work.surveyor);
    conclude(&work);
    work.answer.duration = aps_now() - start;
    return work.answer;
}
