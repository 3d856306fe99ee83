#include "runtime/program/program.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/escape.h"
#include "ir/ir.h"
#include "os/events.h"
#include "os/files.h"
#include "os/output.h"
#include "os/usage.h"
#include "runtime/core/core.h"
#include "runtime/match/catalog.h"
#include "runtime/match/expand.h"
#include "runtime/program/preparation.h"
#include "runtime/program/reports.h"
#include "runtime/program/selection.h"

/* Filled before main(). */
static struct aps_arena linked_arena;
static struct aps_strings linked_irs;
static pid_t unstarted_suite;

/* The code under test may bring a main() of its own, which the linker then takes for ours. */
static void refuse_exit_before_tests(void)
{
    if (getpid() != unstarted_suite)
        return;
    fputs("error: the program ended before it ran its features; does the code under test have a "
          "main(), or call exit() from a constructor?\n",
          stderr);
    fflush(NULL);
    _exit(APS_EXIT_CANNOT_RUN);
}

void aps_add_feature_(const char *ir)
{
    if (!unstarted_suite && atexit(refuse_exit_before_tests) == 0)
        unstarted_suite = getpid();
    aps_strings_add(&linked_arena, &linked_irs, ir);
}

struct linked_feature {
    const struct aps_feature *feature;
    const char *ir;
};

/* The order of registration depends on the linker, so it decides nothing. */
static int by_source(const void *left, const void *right)
{
    const struct linked_feature *a = left, *b = right;
    int order = strcmp(a->feature->source ? a->feature->source : "",
                       b->feature->source ? b->feature->source : "");
    return order ? order : strcmp(a->ir, b->ir);
}

/* These return NULL, or a fault that they have reported on stderr. */
static const char *read_features(struct aps_program *program)
{
    struct aps_arena *arena = &program->arena;
    struct linked_feature *linked = APS_NEW(arena, struct linked_feature, linked_irs.count);
    for (size_t i = 0; i < linked_irs.count; i++) {
        struct aps_diagnostics diagnostics = {.path = program->options.program};
        linked[i].ir = linked_irs.items[i];
        linked[i].feature = aps_ir_read_apart(arena, program->rows, linked[i].ir, &diagnostics);
        if (!linked[i].feature)
            return "a feature's IR cannot be read";
    }
    aps_sort(linked, linked_irs.count, sizeof *linked, by_source);
    for (size_t i = 0; i < linked_irs.count; i++)
        *APS_APPEND(arena, program->features) = linked[i].feature;
    return NULL;
}

static const char *open_registry(struct aps_program *program)
{
    const struct aps_options *options = &program->options;
    const struct aps_entry_ *entries = aps_entries();
    const char *command = getenv(APS_DEVICE_VARIABLE), *fault = NULL;
    if (command && *command) {
        program->device.command = aps_copy_text(&program->arena, command);
        if (options->mode != APS_LIST_NAMES)
            fault = aps_fetch_entries(&program->device, &program->arena, options->timeout);
        entries = program->device.entries;
    }
    if (fault)
        aps_complain(options->program, "%s", fault);
    else if (!aps_registry_open(&program->registry, &program->arena, entries))
        fault = program->registry.first_fault;
    return fault;
}

static const char *load(struct aps_program *program)
{
    const char *fault = open_registry(program);
    if (!fault)
        fault = aps_gather_c_scenarios(program);
    if (!fault)
        fault = read_features(program);
    if (fault || program->features.count || program->c_feature)
        return fault;
    fault = "nothing to run: link a generated test, or files with an APS_SCENARIO";
    aps_complain(program->options.program, "%s", fault);
    return fault;
}

/* Only a convenience for editors, so a failure is reported and the run goes on. */
static void write_catalog(struct aps_program *program)
{
    struct aps_strings sources = {0};
    for (size_t i = 0; i < program->features.count; i++)
        if (program->features.items[i]->source)
            aps_strings_add(&program->arena, &sources, program->features.items[i]->source);
    const char *folder = aps_real_path(&program->arena, ".");
    struct aps_output output;
    if (folder && aps_output_open(&output, program->options.catalog)) {
        aps_catalog_write(output.out, &program->registry, folder, sources);
        aps_output_commit(&output);
    }
}

static int list_names(struct aps_program *program, struct aps_executions executions)
{
    for (size_t i = 0; i < executions.count; i++) {
        aps_put_visible(program->out, aps_shown_name(&program->arena, &executions.items[i]));
        putc('\n', program->out);
    }
    return APS_EXIT_SUCCESS;
}

static int give_up(struct aps_program *program, const char *fault, int status)
{
    aps_report_no_run(&program->options, program->out, fault, "");
    return status;
}

static int run_mode(struct aps_program *program)
{
    const struct aps_options *options = &program->options;
    const char *fault = load(program);
    if (fault)
        return give_up(program, fault, APS_EXIT_CANNOT_RUN);
    if (options->mode == APS_SERVE)
        return aps_serve(program);
    if (options->catalog)
        write_catalog(program);

    struct aps_executions executions = {0};
    fault = aps_select_for_run(program, &executions);
    if (fault) {
        aps_complain(options->program, "%s", fault);
        return give_up(program, fault, APS_EXIT_USAGE);
    }
    if (options->shuffle)
        fprintf(options->mode == APS_RUN && options->format->is_for_people ? program->out : stderr,
                "Shuffled with seed %" PRIu64 "; replay with --shuffle=%" PRIu64 "\n",
                options->seed, options->seed);
    switch (options->mode) {
    case APS_LIST_NAMES:
        return list_names(program, executions);
    case APS_DRY_RUN:
        return aps_dry_run(program, executions);
    default:
        return aps_run_executions(program, executions);
    }
}

static bool leave_receipt(const char *path)
{
    FILE *receipt = fopen(path, "w");
    return (receipt && aps_close_written(receipt)) ||
           aps_complain(path, "cannot write: %s", strerror(errno));
}

static int run_with_stdout(struct aps_program *program)
{
    const struct aps_options *options = &program->options;
    bool is_for_machines = options->mode == APS_SERVE || !options->format->is_for_people;
    program->out =
        is_for_machines || aps_has_claimed_stdout() ? fdopen(aps_claim_stdout(), "w") : stdout;
    if (!program->out) {
        aps_complain(options->program, "cannot write to standard output: %s", strerror(errno));
        return APS_EXIT_CANNOT_RUN;
    }
    int status = run_mode(program);
    errno = EIO;
    if (fflush(program->out) != 0 || ferror(program->out)) {
        aps_complain(options->program, "cannot write to standard output: %s", strerror(errno));
        return APS_EXIT_CANNOT_RUN;
    }
    return !options->receipt || leave_receipt(options->receipt) ? status : APS_EXIT_CANNOT_RUN;
}

int aps_run_program(int argc, char **argv, const char *ir)
{
    /* Static, so that a leak check in a fork finds all that this holds. */
    static struct aps_program program;
    program = (struct aps_program){.is_suite = !ir};
    if (ir)
        aps_strings_add(&linked_arena, &linked_irs, ir);
    unstarted_suite = 0;
    program.rows = APS_NEW(&program.arena, struct aps_arena, 1);
    int status = aps_read_run_options(&program.arena, argc, argv, &program.options);
    if (status == APS_CARRY_ON)
        status = run_with_stdout(&program);

    aps_registry_close(&program.registry);
    aps_arena_release(program.rows);
    aps_arena_release(&program.arena);
    aps_arena_release(&linked_arena);
    linked_irs = (struct aps_strings){0};
    aps_obey_stop_signal();
    return status;
}
