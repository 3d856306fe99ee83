#include "runtime/steps.h"

#include <unistd.h>

/* A process that the code under test forked must not go on to run the rest of the scenario. */
static void stop_stray_child(const aps_step *step)
{
    if (getpid() != step->process)
        _exit(0);
}

static void run_body(aps_step *step, const struct aps_definition *definition)
{
    definition->body(step);
    stop_stray_child(step);
}

static void run_outside_steps(aps_step *step, const struct aps_definition *definition)
{
    step->current =
        (struct aps_current){.sentence = aps_execution_name(&step->arena, &step->task->execution)};
    aps_note_place(step, definition->file, definition->line, NULL, NULL);
    run_body(step, definition);
}

static void run_hook(aps_step *step, const struct aps_definition *hook)
{
    if (aps_execution_matches(&step->task->execution, hook->tags))
        run_outside_steps(step, hook);
}

static bool matches_mutant(const struct aps_binding *binding, const struct aps_watch *watch)
{
    const struct aps_expansion *expansion = &binding->expansion;
    return (binding->tried_patterns || expansion->template == watch->text) &&
           aps_expansion_shows(expansion, aps_span_of(expansion->text), watch);
}

static void run_step(aps_step *step, size_t index)
{
    const struct aps_task *task = step->task;
    const struct aps_binding binding =
        aps_bind(&step->arena, task->registry, &task->execution, index);
    const struct aps_definition *handler = binding.handler;

    step->current = (struct aps_current){.binding = binding};
    aps_note_place(step, handler ? handler->file : NULL, handler ? handler->line : 0,
                   binding.step->written_keyword, binding.expansion.text);
    if (matches_mutant(&binding, &task->watch))
        step->record->progress.matched_mutant = true;
    if (!handler)
        aps_fail(step, binding.reason, "%s", binding.problem);

    run_body(step, handler);
    if (binding.step->table.count && !step->current.asked_for_table)
        aps_fail(step, APS_ASSERTION, "the handler never asked about this step's data table");
    if (binding.step->doc_string.text && !step->current.asked_for_doc_string)
        aps_fail(step, APS_ASSERTION, "the handler never asked about this step's doc string");
}

/* Another process or thread can fail the execution without leaving the handler for us. */
static bool has_failed(const aps_step *step)
{
    return step->record->progress.failure != APS_NO_REASON;
}

void aps_run_scenario(aps_step *step)
{
    const struct aps_task *task = step->task;
    for (size_t i = 0; i < task->registry->before.count && !has_failed(step); i++)
        run_hook(step, &task->registry->before.items[i]);
    if (task->c_scenario && !has_failed(step))
        run_outside_steps(step, task->c_scenario);
    for (size_t i = 0; aps_execution_step(&task->execution, i) && !has_failed(step); i++)
        run_step(step, i);
}

void aps_run_teardown(aps_step *step)
{
    while (step->after_hooks_left > 0)
        run_hook(step, &step->task->registry->after.items[--step->after_hooks_left]);

    step->current = (struct aps_current){.sentence = ""};
    aps_note_place(step, NULL, 0, NULL, NULL);
    while (step->cleanups.count > 0) {
        struct aps_cleanup cleanup = step->cleanups.items[--step->cleanups.count];
        cleanup.run(cleanup.argument);
        stop_stray_child(step);
    }
}

bool aps_teardown_is_done(const aps_step *step)
{
    return step->after_hooks_left == 0 && step->cleanups.count == 0;
}
