/* --dry-run: every step that would not find its one handler, each listed once. */
#include <string.h>

#include "base/map.h"
#include "os/usage.h"
#include "runtime/match/snippet.h"
#include "runtime/program/program.h"

struct dry_run {
    const struct aps_program *program;
    struct aps_arena arena;
    struct aps_map listed; /* by step and status */
    bool *is_used;         /* by the ID of each definition */
};

static void list_once(struct dry_run *run, const struct aps_feature *feature,
                      const struct aps_binding *binding)
{
    char *key = aps_format(&run->arena, "%p %d", (const void *)binding->step, binding->status);
    if (!aps_map_add(&run->arena, &run->listed, key))
        return;
    struct aps_diagnostics diagnostics = {
        .path = feature->source ? feature->source : run->program->options.program,
        .out = run->program->out,
    };
    aps_error(&diagnostics, binding->step->at, "%s", binding->problem);
}

static bool binds(struct dry_run *run, const struct aps_execution *execution)
{
    struct aps_arena scratch = {0};
    bool bound = true;
    for (size_t i = 0; aps_execution_step(execution, i); i++) {
        struct aps_binding binding = aps_bind(&scratch, &run->program->registry, execution, i);
        if (binding.handler) {
            run->is_used[binding.handler->id] = true;
        } else {
            list_once(run, execution->feature, &binding);
            bound = false;
        }
    }
    aps_arena_release(&scratch);
    return bound;
}

/* A project takes these as a set, and cannot delete those that it has no use for. */
static bool is_ready_made(const struct aps_definition *handler)
{
    return strstr(handler->file, "share/acceptance/steps/");
}

static void warn_of_unused(const struct dry_run *run, struct aps_definitions handlers)
{
    for (size_t i = 0; i < handlers.count; i++) {
        const struct aps_definition *handler = &handlers.items[i];
        if (!run->is_used[handler->id] && !is_ready_made(handler))
            aps_warn(&(struct aps_diagnostics){.path = handler->file},
                     (struct aps_position){handler->line, 0}, "no feature uses the handler \"%s\"",
                     handler->text);
    }
}

int aps_dry_run(const struct aps_program *program, struct aps_executions executions)
{
    const struct aps_registry *registry = &program->registry;
    const struct aps_options *options = &program->options;
    struct dry_run run = {.program = program};
    run.is_used = APS_NEW(&run.arena, bool, registry->by_id.count + 1);
    struct aps_snippets snippets = {0};
    size_t unbound = 0;

    for (size_t i = 0; i < executions.count; i++) {
        if (!binds(&run, &executions.items[i])) {
            unbound++;
            aps_snippets_collect(&snippets, registry, &executions.items[i]);
        }
    }
    aps_snippets_write(&snippets, registry, program->out);
    fflush(program->out);
    if (options->lists_unused && !options->tags && options->only.count == 0) {
        warn_of_unused(&run, registry->exact);
        warn_of_unused(&run, registry->patterns);
    }
    size_t bound = executions.count - unbound;
    fprintf(program->out, "dry run: %zu execution%s bound, %zu not\n", bound, aps_plural(bound),
            unbound);
    aps_snippets_release(&snippets);
    aps_arena_release(&run.arena);
    return unbound ? APS_EXIT_FAILURE : APS_EXIT_SUCCESS;
}
