/* The ordinary run: every selected execution, one after the other. */
#include "base/clock.h"
#include "base/events.h"
#include "base/usage.h"
#include "runtime/program.h"
#include "runtime/snippet.h"

static int run_one(const struct aps_program *program, const struct aps_isolation *isolation,
                   const struct aps_execution *execution, struct aps_printer *printer,
                   struct aps_snippets *snippets)
{
    const struct aps_options *options = &program->options;
    struct aps_task task = {.registry = program->registry, .execution = *execution};
    if (program->written_in_c)
        task.c_scenario = &program->registry->scenarios.items[execution->scenario_index];

    struct aps_arena arena = {0};
    int64_t deadline = aps_time_sum(aps_now(), options->timeout);
    struct aps_outcome outcome =
        aps_run_isolated(&arena, isolation, &task, deadline, options->timeout);
    printer->tally.passed += !outcome.failure;
    printer->tally.failed += !!outcome.failure;
    options->format->result(printer, execution, &outcome);
    if (outcome.failure == APS_UNDEFINED_STEP)
        aps_snippets_collect(snippets, program->registry, execution);

    int status = outcome.failure ? APS_EXIT_FAILURE : APS_EXIT_SUCCESS;
    if (outcome.failure == APS_IO || outcome.failure == APS_START) {
        aps_complain(options->program, "the tests cannot be run: %s", outcome.message);
        status = APS_EXIT_CANNOT_RUN;
    }
    aps_arena_release(&arena);
    return aps_stop_signal() ? APS_EXIT_CANNOT_RUN : status;
}

int aps_run_executions(struct aps_program *program, struct aps_executions executions,
                       struct aps_printer *printer)
{
    const struct aps_format *format = program->options.format;
    struct aps_isolation isolation = {
        .no_fork = program->options.no_fork,
        .capture = !format->is_for_people,
        .job_pipe = -1,
        .answer_pipe = -1,
    };
    if (!aps_isolation_init(&isolation, &program->arena, program->options.program))
        return APS_EXIT_CANNOT_RUN;

    struct aps_snippets snippets = {0};
    int worst = APS_EXIT_SUCCESS;
    format->begin_feature(printer, program->feature);
    for (size_t i = 0; i < executions.count && worst != APS_EXIT_CANNOT_RUN; i++) {
        int status = run_one(program, &isolation, &executions.items[i], printer, &snippets);
        worst = status > worst ? status : worst;
    }
    if (format->end_feature)
        format->end_feature(printer, program->feature);

    aps_snippets_write(&snippets, program->registry, format->is_for_people ? printer->out : stderr);
    aps_snippets_release(&snippets);
    aps_isolation_release(&isolation);
    return worst;
}
