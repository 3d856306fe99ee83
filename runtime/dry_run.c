/* --dry-run: every step that would not find its one handler, each listed once. */
#include "base/usage.h"
#include "runtime/program.h"
#include "runtime/snippet.h"

struct problem {
    const struct aps_feature_step *step;
    enum aps_reason reason;
    bool undefined;
};

struct dry_run {
    const struct aps_program *program;
    struct aps_arena arena;
    APS_LIST(struct problem) listed;
    struct aps_diagnostics diagnostics;
};

static void list_once(struct dry_run *run, const struct aps_binding *binding)
{
    for (size_t i = 0; i < run->listed.count; i++) {
        const struct problem *known = &run->listed.items[i];
        if (known->step == binding->step && known->reason == binding->reason &&
            known->undefined == binding->undefined)
            return;
    }
    *APS_APPEND(&run->arena, run->listed) =
        (struct problem){binding->step, binding->reason, binding->undefined};
    aps_error(&run->diagnostics, binding->step->at, "%s", binding->problem);
}

static bool binds(struct dry_run *run, const struct aps_execution *execution)
{
    struct aps_arena scratch = {0};
    bool bound = true;
    for (size_t i = 0; aps_execution_step(execution, i); i++) {
        struct aps_binding binding = aps_bind(&scratch, run->program->registry, execution, i);
        if (binding.problem) {
            list_once(run, &binding);
            bound = false;
        }
    }
    aps_arena_release(&scratch);
    return bound;
}

int aps_dry_run(const struct aps_program *program, struct aps_executions executions,
                struct aps_printer *printer)
{
    const char *source = program->feature->source;
    struct dry_run run = {
        .program = program,
        .diagnostics = {.path = source ? source : program->options.program, .out = printer->out},
    };
    struct aps_snippets snippets = {0};

    for (size_t i = 0; i < executions.count; i++) {
        if (binds(&run, &executions.items[i])) {
            printer->tally.passed++;
        } else {
            printer->tally.failed++;
            aps_snippets_collect(&snippets, program->registry, &executions.items[i]);
        }
    }
    aps_snippets_write(&snippets, program->registry, printer->out);
    aps_snippets_release(&snippets);
    aps_arena_release(&run.arena);
    return run.diagnostics.errors ? APS_EXIT_FAILURE : APS_EXIT_SUCCESS;
}
