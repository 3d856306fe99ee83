#include "runtime/program.h"

#include <stdlib.h>

#include "base/escape.h"
#include "base/events.h"
#include "base/output.h"
#include "base/random.h"
#include "base/usage.h"
#include "ir/ir.h"
#include "runtime/tally.h"

static int list_names(struct aps_program *program, struct aps_executions executions,
                      struct aps_printer *printer)
{
    for (size_t i = 0; i < executions.count; i++) {
        aps_put_visible(printer->out, aps_execution_name(&program->arena, &executions.items[i]));
        putc('\n', printer->out);
    }
    printer->tally.passed += executions.count;
    return APS_EXIT_SUCCESS;
}

static int run_mode(struct aps_program *program, struct aps_executions executions,
                    struct aps_printer *printer)
{
    const struct aps_options *options = &program->options;
    if (options->shuffle)
        aps_shuffle(options->seed, executions.items, executions.count, sizeof *executions.items);
    if (options->mode == APS_LIST_NAMES)
        return list_names(program, executions, printer);
    if (options->mode == APS_DRY_RUN)
        return aps_dry_run(program, executions, printer);
    return aps_run_executions(program, executions, printer);
}

static int run_alone(struct aps_program *program, struct aps_executions executions)
{
    const struct aps_options *options = &program->options;
    for (size_t i = 0; i < options->only.count; i++) {
        struct aps_strings name = {&options->only.items[i], 1};
        if (aps_select(&program->arena, program->feature, name, NULL).count == 0) {
            aps_complain(options->program, "no execution matches '%s'; see --list", name.items[0]);
            return APS_EXIT_USAGE;
        }
    }
    if (executions.count == 0 && (options->only.count || options->tags)) {
        aps_complain(options->program, "no execution matches the selection; see --list");
        return APS_EXIT_USAGE;
    }
    struct aps_printer printer = aps_stdout_printer();
    aps_open_run(options, &printer);
    int status = run_mode(program, executions, &printer);
    if (status != APS_EXIT_CANNOT_RUN)
        aps_close_run(options, &printer);
    return status;
}

/* Here an empty selection is no fault, since another program may have a match. */
static int run_in_suite(struct aps_program *program, struct aps_executions executions,
                        const char *tally_path)
{
    struct aps_printer printer = aps_stdout_printer();
    tally_path = aps_copy(&program->arena, aps_span_of(tally_path));
    unsetenv(APS_TALLY_VARIABLE);

    bool counted = aps_tally_read(tally_path, APS_FROM_SUITE, &printer.tally);
    printer.earlier = printer.tally;
    int status =
        counted && executions.count ? run_mode(program, executions, &printer) : APS_EXIT_SUCCESS;
    if (counted && aps_tally_write(tally_path, APS_FROM_PROGRAM, printer.tally))
        return status;
    aps_complain(tally_path, "cannot keep the suite's totals");
    return APS_EXIT_CANNOT_RUN;
}

static const struct aps_feature *read_embedded(struct aps_program *program, const char *ir)
{
    if (program->registry->scenarios.count) {
        aps_definition_fault(&program->registry->scenarios.items[0],
                             "an APS_SCENARIO belongs in a program of its own, and would never run "
                             "in a feature's; keep it apart from the step handlers");
        return NULL;
    }
    return aps_ir_read(&program->arena, ir,
                       &(struct aps_diagnostics){.path = program->options.program});
}

static int start(struct aps_program *program, const char *ir)
{
    program->registry = aps_registry_open();
    if (!program->registry)
        return APS_EXIT_CANNOT_RUN;
    program->written_in_c = !ir;
    program->feature = ir ? read_embedded(program, ir) : aps_feature_of_c_scenarios(program);
    if (!program->feature)
        return APS_EXIT_CANNOT_RUN;
    if (program->options.mode == APS_SERVE)
        return aps_serve(program);

    struct aps_executions executions =
        aps_select(&program->arena, program->feature, program->options.only, program->options.tags);
    const char *tally_path = getenv(APS_TALLY_VARIABLE);
    int status =
        tally_path ? run_in_suite(program, executions, tally_path) : run_alone(program, executions);
    return aps_flush_stdout(program->options.program) ? status : APS_EXIT_CANNOT_RUN;
}

int aps_run_feature(int argc, char **argv, const char *ir)
{
    struct aps_program program = {0};
    int status = aps_read_run_options(&program.arena, argc, argv, &program.options);
    if (status == APS_CARRY_ON)
        status = start(&program, ir);
    aps_arena_release(&program.arena);
    aps_obey_stop_signal();
    return status;
}

int aps_run_scenarios(int argc, char **argv)
{
    return aps_run_feature(argc, argv, NULL);
}
