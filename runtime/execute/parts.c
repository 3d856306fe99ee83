/* Beginning each part of an execution: a hook, a step, or the cleanups. */
#include "os/clock.h"
#include "runtime/execute/run.h"

enum { LONGEST_LOGGED_STEP = 1000 };

void aps_begin_part(struct aps_run *run, struct aps_event event)
{
    char shortened[LONGEST_LOGGED_STEP + sizeof "..."];
    if (event.text.length > LONGEST_LOGGED_STEP) {
        snprintf(shortened, sizeof shortened, "%.*s...", LONGEST_LOGGED_STEP, event.text.start);
        event.text = aps_span_of(shortened);
    }
    event.kind = APS_PART_BEGAN;
    event.time = aps_now();
    run->log->table_row = 0;
    aps_log_add(run->log, &event);
}

void aps_set_current(struct aps_run *run, struct aps_current current)
{
    aps_port_lock();
    run->current = current;
    aps_port_unlock();
}

void aps_run_body(struct aps_run *run, const struct aps_definition *definition, size_t step,
                  const char *sentence)
{
    aps_set_current(run, (struct aps_current){.step_index = APS_NO_STEP, .sentence = sentence});
    aps_begin_part(run, (struct aps_event){.part = {APS_PART_HOOK, definition->id, step}});
    run->called = definition;
    aps_call(run, definition->body);
}

void aps_run_hook(struct aps_run *run, const struct aps_definition *hook, size_t step,
                  const char *sentence)
{
    if (!run->task || aps_execution_matches(&run->task->execution, hook->tags))
        aps_run_body(run, hook, step, sentence);
}
