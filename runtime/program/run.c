/* The ordinary run: every selected execution, reported to stdout and to the files of --report. */
#include "os/events.h"
#include "os/usage.h"
#include "runtime/adapters/libraries.h"
#include "runtime/match/snippet.h"
#include "runtime/program/reports.h"
#include "runtime/program/runner.h"

struct run {
    struct aps_program *program;
    struct aps_reports reports;
    struct aps_tally tally;
    const struct aps_feature *open_feature;
    struct aps_snippets snippets;
    const char *error; /* why the tests cannot all be run */
};

static void stop_with(struct run *run, const char *error)
{
    if (run->error)
        return;
    run->error = aps_copy(&run->program->arena, aps_span_of(error));
    aps_complain(run->program->options.program, "the tests cannot be run: %s", error);
}

static void change_feature(struct run *run, const struct aps_feature *feature)
{
    if (feature == run->open_feature)
        return;
    for (size_t i = 0; i < run->reports.printers.count; i++) {
        struct aps_printer *printer = &run->reports.printers.items[i];
        if (run->open_feature && printer->format->end_feature)
            printer->format->end_feature(printer, run->open_feature);
        if (feature && printer->format->begin_feature)
            printer->format->begin_feature(printer, feature);
    }
    run->open_feature = feature;
}

static void is_next(void *context, const struct aps_execution *execution)
{
    struct run *run = context;
    change_feature(run, execution->feature);
    fflush(run->program->out);
}

static void count(struct aps_tally *tally, const struct aps_outcome *outcome)
{
    if (outcome->will_retry)
        return;
    tally->passed += outcome->status == APS_TEST_PASSED;
    tally->skipped += outcome->status == APS_TEST_SKIPPED;
    tally->failed += aps_test_fails(outcome->status);
    tally->flaky += aps_is_flaky(outcome);
}

static bool done(void *context, const struct aps_execution *execution,
                 const struct aps_outcome *outcome, struct aps_spool_range output)
{
    struct run *run = context;
    aps_replay_output(output, run->program->out);
    count(&run->tally, outcome);
    for (size_t i = 0; i < run->reports.printers.count; i++)
        run->reports.printers.items[i].format->result(&run->reports.printers.items[i], execution,
                                                      outcome);
    if (outcome->status == APS_TEST_UNDEFINED)
        aps_snippets_collect(&run->snippets, &run->program->registry, execution);
    if (outcome->status == APS_TEST_IO_ERROR || outcome->status == APS_TEST_NOT_STARTED)
        stop_with(run, outcome->message);
    return !run->error;
}

static void hooks_done(void *context, enum aps_global_hooks which,
                       const struct aps_outcome *outcome)
{
    struct run *run = context;
    change_feature(run, NULL);
    run->tally.failed += aps_test_fails(outcome->status);
    for (size_t i = 0; i < run->reports.printers.count; i++)
        run->reports.printers.items[i].format->hooks(&run->reports.printers.items[i], which,
                                                     outcome);
}

static enum aps_output_route choose_route(const struct run *run, size_t slots)
{
    const struct aps_options *options = &run->program->options;
    if (options->no_fork)
        return APS_PASS_OUTPUT_ON;
    if (!options->format->is_for_people)
        return APS_CAPTURE_OUTPUT;
    bool needs_copy = slots > 1 || options->reports.count || aps_has_assertion_library();
    return needs_copy ? APS_SPOOL_OUTPUT : APS_PASS_OUTPUT_ON;
}

static void run_all(struct run *run, struct aps_executions executions)
{
    const struct aps_options *options = &run->program->options;
    size_t slots = options->jobs < executions.count ? options->jobs : executions.count;
    struct aps_runner runner;
    const char *fault = aps_runner_open(&runner, (struct aps_runner_settings){
                                                     .program = run->program,
                                                     .slots = slots,
                                                     .route = choose_route(run, slots),
                                                     .job_pipe = -1,
                                                     .answer_pipe = -1,
                                                     .hooks_done = hooks_done,
                                                     .context = run,
                                                 });
    if (fault)
        stop_with(run, fault);
    else if (aps_runner_set_up(&runner))
        aps_runner_run(&runner, &(struct aps_batch){.executions = executions,
                                                    .limit = options->timeout,
                                                    .retries = options->retries,
                                                    .is_next = is_next,
                                                    .done = done,
                                                    .context = run});
    change_feature(run, NULL);
    fflush(run->program->out);
    aps_runner_close(&runner);
    if (aps_stop_signal() && !run->error)
        run->error = "the run was interrupted";
}

int aps_run_executions(struct aps_program *program, struct aps_executions executions)
{
    struct run run = {.program = program};
    const struct aps_printer model = {.out = program->out,
                                      .registry = &program->registry,
                                      .c_feature = program->c_feature,
                                      .executions = executions,
                                      .tally = &run.tally,
                                      .error_details = ""};
    if (aps_reports_open(&run.reports, &program->options, model))
        run_all(&run, executions);
    else
        run.error = "a report cannot be written";

    FILE *for_people = program->options.format->is_for_people ? program->out : stderr;
    aps_snippets_write(&run.snippets, &program->registry, for_people);
    aps_snippets_release(&run.snippets);
    fflush(program->out);
    if (run.tally.skipped && run.tally.skipped == executions.count)
        fputs("every execution was skipped, so nothing was tested\n", stderr);

    if (!aps_reports_close(&run.reports, run.error) || run.error)
        return APS_EXIT_CANNOT_RUN;
    return run.tally.failed ? APS_EXIT_FAILURE : APS_EXIT_SUCCESS;
}
