/* The ordinary run: every selected execution, reported to stdout and to the files of --report. */
#include <string.h>

#include "base/escape.h"
#include "os/events.h"
#include "os/usage.h"
#include "runtime/execute/libraries.h"
#include "runtime/match/expand.h"
#include "runtime/match/snippet.h"
#include "runtime/program/failed.h"
#include "runtime/program/loop.h"
#include "runtime/program/reports.h"

enum { MOST_FAILURES_LISTED = 20 };

struct run {
    struct aps_program *program;
    struct aps_reports reports;
    struct aps_tally tally;
    struct aps_executions passed, failed;
    const struct aps_feature *open_feature;
    struct aps_snippets snippets;
    const char *error; /* why the tests cannot all be run */
};

static void stop_with(struct run *run, const char *error)
{
    if (run->error)
        return;
    run->error = aps_copy_text(&run->program->arena, error);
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

static void count(struct run *run, const struct aps_execution *execution,
                  const struct aps_outcome *outcome)
{
    struct aps_tally *tally = &run->tally;
    if (outcome->will_retry)
        return;
    tally->not_run--;
    tally->flaky += aps_is_flaky(outcome);
    if (outcome->status == APS_TEST_PASSED) {
        tally->passed++;
        *APS_APPEND(&run->program->arena, run->passed) = *execution;
    } else if (outcome->status == APS_TEST_SKIPPED) {
        tally->skipped++;
    } else {
        tally->failed++;
        *APS_APPEND(&run->program->arena, run->failed) = *execution;
    }
}

static bool done(void *context, const struct aps_execution *execution,
                 const struct aps_outcome *outcome, struct aps_spool_range output)
{
    struct run *run = context;
    aps_spool_replay(output, run->program->out);
    count(run, execution, outcome);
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

/* Only a report needs a copy of what the global hooks print. */
static FILE *hooks_out(const struct run *run)
{
    const struct aps_options *options = &run->program->options;
    if (!options->format->is_for_people)
        return stderr;
    return options->reports.count ? run->program->out : NULL;
}

static void run_all(struct run *run, struct aps_executions executions)
{
    const struct aps_options *options = &run->program->options;
    size_t slots = options->jobs < executions.count ? options->jobs : executions.count;
    struct aps_loop loop;
    const char *fault = aps_loop_open(&loop, (struct aps_loop_settings){
                                                 .program = run->program,
                                                 .slots = slots,
                                                 .route = choose_route(run, slots),
                                                 .hooks_out = hooks_out(run),
                                                 .job_pipe = -1,
                                                 .answer_pipe = -1,
                                                 .hooks_done = hooks_done,
                                                 .context = run,
                                             });
    if (fault)
        stop_with(run, fault);
    else if (aps_loop_set_up(&loop))
        aps_loop_run(&loop, &(struct aps_agenda){.executions = executions,
                                                 .limit = options->timeout,
                                                 .retries = options->retries,
                                                 .fail_fast = options->fail_fast,
                                                 .is_next = is_next,
                                                 .done = done,
                                                 .context = run});
    change_feature(run, NULL);
    fflush(run->program->out);
    aps_loop_close(&loop);
    if (aps_stop_signal() && !run->error)
        run->error = "the run was interrupted";
}

/* What --only takes for this execution: its place where that is known, or else its name. */
static const char *selector_of(struct aps_program *program, const struct aps_execution *execution)
{
    const struct aps_definition *in_c = aps_c_scenario_of(program, execution);
    int line = execution->example->line ? execution->example->line : execution->scenario->at.line;
    if (in_c)
        return aps_format(&program->arena, "%s:%d", in_c->file, in_c->line);
    if (execution->feature->source && line)
        return aps_format(&program->arena, "%s:%d", execution->feature->source, line);
    return aps_execution_name(&program->arena, execution);
}

static const char *for_shell(struct aps_arena *arena, const char *text)
{
    struct aps_builder word;
    aps_put_shell_word(aps_builder_open(&word), text);
    return aps_builder_close(&word, arena);
}

static const char *for_make(struct aps_arena *arena, const char *text)
{
    for (size_t i = 0; text[i]; i++)
        if (text[i] == '$')
            text = aps_splice(arena, text, (struct aps_span){text + i++, 1}, "$$");
    return text;
}

static const char *rerun_command(struct aps_program *program, const struct aps_execution *execution)
{
    struct aps_arena *arena = &program->arena;
    const char *make = program->options.rerun_with;
    const char *selector = selector_of(program, execution), *word = for_shell(arena, selector);
    if (!make)
        return aps_format(arena, "%s --only %s", for_shell(arena, program->options.path), word);
    /* FEATURES builds less, but cannot hold a scenario in C, or a path with a space. */
    if (execution->feature != program->c_feature && strcmp(word, selector) == 0)
        return aps_format(arena, "%s FEATURES=%s", make, word);
    const char *flags = for_make(arena, aps_format(arena, "--only=%s", word));
    return aps_format(arena, "%s ACCEPTANCE_FLAGS=%s", make, for_shell(arena, flags));
}

/* At the end, so that one failure among many passes is not buried. */
static void list_failures(struct run *run, FILE *out)
{
    if (run->failed.count == 0)
        return;
    fputs("Failures, each with the command that runs it again:\n", out);
    for (size_t i = 0; i < run->failed.count && i < MOST_FAILURES_LISTED; i++) {
        fputs("  ", out);
        aps_put_visible(out, aps_shown_name(&run->program->arena, &run->failed.items[i]));
        fputs("\n    ", out);
        aps_put_visible(out, rerun_command(run->program, &run->failed.items[i]));
        putc('\n', out);
    }
    if (run->failed.count > MOST_FAILURES_LISTED)
        fprintf(out, "  and %zu more; --failed runs them all again\n",
                run->failed.count - MOST_FAILURES_LISTED);
    putc('\n', out);
}

int aps_run_executions(struct aps_program *program, struct aps_executions executions)
{
    struct run run = {.program = program, .tally.not_run = executions.count};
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
    if (!run.error)
        list_failures(&run, for_people);
    fflush(program->out);
    aps_record_failed(program->options.path, run.passed, run.failed);
    if (run.tally.skipped && run.tally.skipped == executions.count)
        fputs("every execution was skipped, so nothing was tested\n", stderr);

    if (!aps_reports_close(&run.reports, run.error) || run.error)
        return APS_EXIT_CANNOT_RUN;
    return run.tally.failed ? APS_EXIT_FAILURE : APS_EXIT_SUCCESS;
}
