#include "runtime/job.h"

#include <sys/mman.h>

#include "base/capture.h"
#include "base/clock.h"
#include "ir/ir.h"
#include "ir/placeholder.h"
#include "runtime/snippet.h"

struct work {
    struct aps_arena *arena;
    const struct aps_program *program;
    const struct aps_isolation *isolation;
    const struct aps_job *job;
    const struct aps_feature *feature;
    struct aps_watch watch;
    int64_t deadline;

    struct aps_answer answer;
    struct aps_tally tally;
    bool read_mutant, reached_mutant;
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
    return job->mutated && job->site.scenario == execution->scenario_index &&
           (job->site.kind != APS_SITE_CELL || job->site.row == execution->example_index);
}

static void keep_output(struct work *work, const struct aps_execution *execution,
                        const struct aps_outcome *outcome)
{
    struct aps_capture *kept = outcome->failure ? &work->failures : &work->passes;
    aps_capture_add(kept, aps_span_of(outcome->output));
    if (*outcome->output && !aps_ends_with(outcome->output, "\n"))
        aps_capture_add(kept, aps_span_of("\n"));
    if (!outcome->failure && !holds_mutant(work->job, execution))
        return;

    struct aps_arena arena = {0};
    struct aps_builder text;
    aps_pretty_format.result(&(struct aps_printer){.out = aps_builder_open(&text)}, execution,
                             outcome);
    aps_capture_add(kept, aps_span_of(aps_builder_close(&text, &arena)));
    aps_arena_release(&arena);
}

/* The first failure decides, unless the run itself then breaks down. */
static void weigh(struct work *work, const struct aps_execution *execution,
                  const struct aps_outcome *outcome)
{
    struct aps_answer *answer = &work->answer;
    /* Only a run of the whole feature is meant to carry a value into later executions. */
    work->reached_mutant = outcome->reached_mutant || (work->reached_mutant && !work->job->only);
    work->read_mutant = work->read_mutant || outcome->read_mutant;
    if (!outcome->failure)
        return;

    if (aps_status_of(outcome->failure) == APS_ERROR) {
        answer->reason = outcome->failure;
        answer->error = aps_format(work->arena, "%s: %s",
                                   aps_execution_name(work->arena, execution), outcome->message);
    } else if (!answer->reason && work->job->mutated && !work->reached_mutant) {
        answer->reason = APS_UNRELATED;
        answer->error =
            aps_format(work->arena, "%s failed before the mutated value was read; %s",
                       aps_execution_name(work->arena, execution), APS_SHARED_STATE_HINT);
    } else if (!answer->reason) {
        answer->reason = outcome->failure;
    }
}

static bool has_broken_down(const struct work *work)
{
    enum aps_reason reason = work->answer.reason;
    return reason && reason != APS_UNRELATED && aps_status_of(reason) == APS_ERROR;
}

static struct aps_outcome run_execution(const struct work *work, struct aps_arena *arena,
                                        const struct aps_execution *execution, bool *used_header)
{
    struct aps_task task = {
        .registry = work->program->registry,
        .execution = *execution,
        .watch = work->watch,
        .patch = work->job->patch,
    };
    task.used_header = used_header;
    int64_t limit = work->job->timeout ? work->job->timeout : work->program->options.timeout;
    int64_t deadline = work->job->timeout ? work->deadline : aps_time_sum(aps_now(), limit);
    return aps_run_isolated(arena, work->isolation, &task, deadline, limit);
}

static int64_t run_and_weigh(struct work *work, const struct aps_execution *execution,
                             bool *used_header)
{
    struct aps_arena arena = {0};
    struct aps_outcome outcome = run_execution(work, &arena, execution, used_header);
    work->tally.passed += !outcome.failure;
    work->tally.failed += !!outcome.failure;
    keep_output(work, execution, &outcome);
    weigh(work, execution, &outcome);
    if (outcome.failure == APS_UNDEFINED_STEP && !work->job->mutated)
        aps_snippets_collect(&work->snippets, work->program->registry, execution);
    aps_arena_release(&arena);
    return outcome.duration;
}

static void run_baseline_scenario(struct work *work, size_t index, bool *used_header)
{
    size_t rows = aps_execution_count(&work->feature->scenarios.items[index]);
    for (size_t row = 0; row < rows && !has_broken_down(work); row++) {
        struct aps_execution execution = aps_execution_at(work->feature, index, row);
        int64_t duration = 0;
        if (aps_execution_matches(&execution, work->job->tags))
            duration = run_and_weigh(work, &execution, used_header);
        *APS_APPEND(work->arena, work->answer.durations) = duration;
    }
}

static void run_baseline(struct work *work)
{
    for (size_t i = 0; i < work->feature->scenarios.count; i++) {
        struct aps_execution first = aps_execution_at(work->feature, i, 0);
        size_t size = sizeof(bool) * (first.scenario->steps.count + 1);
        bool *used_header = aps_allocated(aps_shared_memory(size));
        run_baseline_scenario(work, i, used_header);
        if (work->job->wants_survey)
            aps_survey_scenario(work->arena, work->program->registry, &first, used_header,
                                &work->answer.survey);
        munmap(used_header, size);
    }
}

static void run_selection(struct work *work)
{
    const char *only = work->job->only;
    struct aps_executions selected = aps_select(
        work->arena, work->feature, (struct aps_strings){&only, only != NULL}, work->job->tags);
    for (size_t i = 0; i < selected.count && !has_broken_down(work); i++)
        run_and_weigh(work, &selected.items[i], NULL);
    if (selected.count == 0 && (only || work->job->tags))
        work->answer = aps_refuse_job(work->job, APS_WORKER, "no execution matches the job");
}

static enum aps_reason why_it_survived(const struct work *work)
{
    const struct aps_site *site = &work->job->site;
    if (work->read_mutant)
        return APS_NO_EFFECT;
    if (site->kind != APS_SITE_CELL)
        return APS_UNREAD;
    struct aps_execution execution = aps_execution_at(work->feature, site->scenario, site->row);
    const struct aps_cell *value = aps_example_value(execution.example, aps_span_of(site->key));
    return aps_steps_name(&execution, value) ? APS_UNREAD : APS_UNUSED_COLUMN;
}

static void conclude(struct work *work)
{
    struct aps_answer *answer = &work->answer;
    answer->status = answer->reason ? aps_status_of(answer->reason) : APS_SURVIVED;
    if (answer->status == APS_SURVIVED && work->job->mutated)
        answer->reason = why_it_survived(work);

    struct aps_builder ending;
    struct aps_printer printer = {.out = aps_builder_open(&ending), .tally = work->tally};
    aps_snippets_write(&work->snippets, work->program->registry, printer.out);
    aps_pretty_format.close(&printer);

    struct aps_capture *kept = work->tally.failed ? &work->failures : &work->passes;
    aps_capture_add(kept, aps_span_of(aps_builder_close(&ending, work->arena)));
    answer->output = aps_capture_take(kept, work->arena);
    aps_capture_release(&work->passes);
    aps_snippets_release(&work->snippets);
}

struct aps_answer aps_do_job(struct aps_arena *arena, const struct aps_program *program,
                             const struct aps_isolation *isolation, const struct aps_job *job)
{
    int64_t start = aps_now();
    struct aps_diagnostics diagnostics = {.path = job->feature_json, .keeper = arena};
    struct work work = {
        .arena = arena,
        .program = program,
        .isolation = isolation,
        .job = job,
        .feature = job->feature_json ? aps_ir_load(arena, &diagnostics) : program->feature,
        .deadline = aps_time_sum(start, job->timeout),
        .answer = {.id = job->id, .error = ""},
    };
    if (!work.feature)
        return aps_refuse_job(job, APS_IO,
                              aps_format(arena, "%s: %s", job->feature_json, diagnostics.cause));
    if (job->mutated)
        work.watch = (struct aps_watch){aps_site_text(work.feature, &job->site), job->site.start,
                                        job->site.length};
    if (job->mutated && !work.watch.text)
        return aps_refuse_job(job, APS_WORKER, "the feature has no value at the mutated path");

    if (job->is_baseline)
        run_baseline(&work);
    else
        run_selection(&work);
    conclude(&work);
    work.answer.duration = aps_now() - start;
    return work.answer;
}
