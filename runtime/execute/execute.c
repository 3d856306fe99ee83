#include "runtime/execute/execute.h"

#include "runtime/execute/c_steps.h"
#include "runtime/execute/call.h"
#include "runtime/execute/libraries.h"
#include "runtime/execute/uses.h"

enum action {
    SET_UP_LIBRARY,
    RUN_HOOK,
    RUN_TEARDOWN_HOOK,
    RUN_BEFORE_ALL_HOOK,
    BIND_STEP,
    RUN_BEFORE_STEP_HOOK,
    RUN_STEP,
    RUN_AFTER_STEP_HOOK,
    RUN_C_SCENARIO,
    END_C_SCENARIO,
    CLEAN_UP,
    TEAR_DOWN_LIBRARY,
};

struct move {
    enum action action;
    const struct aps_definition *definition;
    size_t step; /* or the index of a library's adapter */
};

struct changed_text {
    const struct aps_change *change;
    const char **place, *changed, *unchanged;
};

/*
 * All that is to run, as a list with a cursor. cmocka jumps out of a failed handler to its own
 * runner, and the list is then taken up again where it was left.
 */
struct sequence {
    struct aps_executor *run;
    APS_LIST(struct move) moves;
    size_t next;
    const char *name; /* of the execution, for its hooks */

    struct aps_binding binding;
    size_t bound_step; /* or APS_NO_STEP */
    enum aps_keyword
        role; /* of the latest step, since aps_step_role() would search back for each */
    APS_LIST(struct changed_text) texts;
};

static bool is_shown_to(const struct aps_change *change, size_t step, enum aps_keyword role)
{
    for (size_t i = 0; i < change->hidden_from.count; i++)
        if (change->hidden_from.items[i] == step)
            return false;
    return !change->then_only || (step != APS_NO_STEP && role == APS_KEYWORD_THEN);
}

/* A change for Then steps alone is put in and taken out as the steps go by. */
static void show_changes(struct sequence *sequence, size_t step)
{
    struct aps_executor *run = sequence->run;
    for (size_t i = 0; i < sequence->texts.count; i++) {
        const struct changed_text *text = &sequence->texts.items[i];
        bool shown = is_shown_to(text->change, step, sequence->role);
        aps_port_lock();
        *text->place = shown ? text->changed : text->unchanged;
        if (text->change == run->task->changes.items)
            run->watch.text = shown ? text->place : NULL;
        aps_port_unlock();
    }
}

/* NULL for a cell of another row, which a forked execution does not have. */
static const char **changed_place(const struct aps_execution *execution,
                                  const struct aps_site *site)
{
    if (site->kind != APS_SITE_CELL)
        return aps_site_text(execution->feature, site);
    if (!aps_site_touches(site, execution))
        return NULL;
    return &aps_example_value(execution->example, aps_span_of(site->key))->text;
}

static void change_value(struct sequence *sequence, const struct aps_change *change)
{
    struct aps_executor *run = sequence->run;
    const struct aps_feature *feature = run->task->execution.feature;
    bool is_watched = change == run->task->changes.items;
    if (change->site.kind == APS_SITE_TABLE) {
        struct aps_feature_step *step = aps_site_step(feature, &change->site);
        if (change->table)
            step->table = *change->table;
        if (is_watched)
            run->watched_table = step;
        return;
    }
    const char **place = changed_place(&run->task->execution, &change->site);
    if (!place)
        return;
    *APS_APPEND(&run->arena, sequence->texts) =
        (struct changed_text){change, place, change->text ? change->text : *place,
                              change->original ? change->original : *place};
    if (is_watched)
        run->watch = (struct aps_watch){NULL, change->site.kind == APS_SITE_ARGUMENT,
                                        change->site.start, change->site.length};
}

static bool is_left_out(const struct aps_task *task, size_t step)
{
    for (size_t i = 0; i < task->changes.count; i++)
        if (task->changes.items[i].kind == APS_CHANGE_OMISSION &&
            aps_site_step(task->execution.feature, &task->changes.items[i].site) ==
                aps_execution_step(&task->execution, step))
            return true;
    return false;
}

static void begin_step(struct sequence *sequence, size_t step)
{
    struct aps_executor *run = sequence->run;
    const struct aps_binding *binding = &sequence->binding;
    aps_set_current(run, (struct aps_current){.binding = *binding, .step_index = step});
    aps_begin_part(run,
                   (struct aps_event){
                       .part = {APS_PART_STEP, binding->handler ? binding->handler->id : 0, step},
                       .name = aps_span_of(binding->step->written_keyword),
                       .text = aps_span_of(binding->expansion.text),
                   });
    aps_port_lock();
    aps_note_binding(run);
    aps_port_unlock();
}

static void bind_step(struct sequence *sequence, size_t step)
{
    struct aps_executor *run = sequence->run;
    const struct aps_execution *execution = &run->task->execution;
    enum aps_keyword keyword = aps_execution_step(execution, step)->keyword;
    if (keyword != APS_KEYWORD_AND)
        sequence->role = keyword;
    if (is_left_out(run->task, step)) {
        aps_note_mutant_read(run);
        return;
    }
    show_changes(sequence, step);
    aps_port_lock();
    sequence->binding = aps_bind(&run->arena, run->host->registry, execution, step);
    aps_port_unlock();
    if (sequence->binding.handler) {
        sequence->bound_step = step;
        return;
    }
    begin_step(sequence, step);
    aps_note_stop(run, (struct aps_stop){.status = sequence->binding.status,
                                         .message = sequence->binding.problem});
}

static void run_step(struct sequence *sequence, size_t step)
{
    struct aps_executor *run = sequence->run;
    const struct aps_feature_step *written = sequence->binding.step;
    begin_step(sequence, step);
    run->called = sequence->binding.handler;
    aps_call(run, run->called->body);

    /* A change may keep a handler from asking, as a count of 0 does. That is no check failing. */
    if (run->task->changes.count)
        return;
    const char *neglect = NULL;
    if (written->table.count && !run->current.asked_for_table)
        neglect = "the handler never asked about this step's data table";
    else if (written->doc_string.text && !run->current.asked_for_doc_string)
        neglect = "the handler never asked about this step's doc string";
    if (neglect && !run->log->has_stopped)
        aps_note_stop(run, (struct aps_stop){.status = APS_TEST_FAILED, .message = neglect});
}

static void run_c_scenario(struct sequence *sequence, const struct aps_definition *scenario)
{
    struct aps_executor *run = sequence->run;
    run->is_in_c_scenario = true;
    aps_run_body(run, scenario, APS_NO_STEP, sequence->name);
}

/* It stays the next move until no cleanup is left, so that one that fails spares the others. */
static void clean_up(struct sequence *sequence)
{
    struct aps_executor *run = sequence->run;
    sequence->next--;
    aps_set_current(run, (struct aps_current){.step_index = APS_NO_STEP, .sentence = ""});
    aps_begin_part(run, (struct aps_event){.part = {APS_PART_CLEANUPS, 0, APS_NO_STEP}});
    while (aps_has_cleanups(&run->step))
        aps_call(run, aps_run_next_cleanup);
    sequence->next++;
}

static bool tears_down(enum action action)
{
    return action == RUN_AFTER_STEP_HOOK || action == END_C_SCENARIO ||
           action == RUN_TEARDOWN_HOOK || action == CLEAN_UP || action == TEAR_DOWN_LIBRARY;
}

static bool is_due(const struct sequence *sequence, const struct move *move)
{
    const struct aps_log *log = sequence->run->log;
    if (sequence->run->is_cut_short)
        return false;
    switch (move->action) {
    case RUN_BEFORE_ALL_HOOK: /* each after-all hook will run, and may count on its partner */
        return !log->has_stopped || log->has_failed;
    case RUN_AFTER_STEP_HOOK:
        return sequence->bound_step == move->step;
    case RUN_BEFORE_STEP_HOOK:
    case RUN_STEP:
        return sequence->bound_step == move->step && !log->has_stopped;
    default:
        return !log->has_stopped || tears_down(move->action);
    }
}

static void make_move(struct sequence *sequence, const struct move *move)
{
    struct aps_executor *run = sequence->run;
    run->is_tearing_down = tears_down(move->action);
    switch (move->action) {
    case SET_UP_LIBRARY:
        aps_call(run, aps_adapter(move->step)->set_up);
        break;
    case BIND_STEP:
        bind_step(sequence, move->step);
        break;
    case RUN_STEP:
        run_step(sequence, move->step);
        break;
    case RUN_BEFORE_STEP_HOOK:
    case RUN_AFTER_STEP_HOOK:
        aps_run_hook(run, move->definition, move->step, sequence->binding.expansion.text);
        break;
    case RUN_C_SCENARIO:
        run_c_scenario(sequence, move->definition);
        break;
    case END_C_SCENARIO:
        run->is_in_c_scenario = false;
        aps_end_c_step(run);
        break;
    case CLEAN_UP:
        clean_up(sequence);
        break;
    case TEAR_DOWN_LIBRARY:
        aps_call(run, aps_adapter(move->step)->tear_down);
        break;
    default:
        show_changes(sequence, APS_NO_STEP);
        aps_run_hook(run, move->definition, APS_NO_STEP, sequence->name);
    }
}

static void make_moves(void *context)
{
    struct sequence *sequence = context;
    while (sequence->next < sequence->moves.count) {
        const struct move *move = &sequence->moves.items[sequence->next++];
        if (is_due(sequence, move))
            make_move(sequence, move);
    }
}

static void run_sequence(struct sequence *sequence)
{
    struct aps_executor *run = sequence->run;
    run->log->stage = APS_RUNNING;
    if (sequence->moves.count)
        aps_run_under_libraries(make_moves, sequence);
    run->log->stage = APS_FINISHED;
}

static void add_move(struct sequence *sequence, enum action action,
                     const struct aps_definition *definition, size_t step)
{
    *APS_APPEND(&sequence->run->arena, sequence->moves) = (struct move){action, definition, step};
}

static void add_hooks(struct sequence *sequence, enum action action, struct aps_definitions hooks,
                      size_t step)
{
    bool in_reverse = action == RUN_TEARDOWN_HOOK || action == RUN_AFTER_STEP_HOOK;
    for (size_t i = 0; i < hooks.count; i++)
        add_move(sequence, action, &hooks.items[in_reverse ? hooks.count - 1 - i : i], step);
}

void aps_execute(struct aps_executor *run)
{
    const struct aps_task *task = run->task;
    const struct aps_registry *registry = run->host->registry;
    struct sequence sequence = {.run = run, .bound_step = APS_NO_STEP};
    aps_run_open(run);
    if (registry->before.count || registry->after.count || task->c_scenario)
        sequence.name = aps_execution_name(&run->arena, &task->execution);
    for (size_t i = 0; i < task->changes.count; i++)
        if (task->changes.items[i].kind == APS_CHANGE_VALUE)
            change_value(&sequence, &task->changes.items[i]);
    show_changes(&sequence, APS_NO_STEP);

    for (size_t i = 0; aps_adapter(i); i++)
        if (aps_adapter(i)->set_up)
            add_move(&sequence, SET_UP_LIBRARY, NULL, i);
    add_hooks(&sequence, RUN_HOOK, registry->before, APS_NO_STEP);
    if (task->c_scenario) {
        add_move(&sequence, RUN_C_SCENARIO, task->c_scenario, APS_NO_STEP);
        add_move(&sequence, END_C_SCENARIO, NULL, APS_NO_STEP);
    }
    for (size_t step = 0; aps_execution_step(&task->execution, step); step++) {
        add_move(&sequence, BIND_STEP, NULL, step);
        add_hooks(&sequence, RUN_BEFORE_STEP_HOOK, registry->before_step, step);
        add_move(&sequence, RUN_STEP, NULL, step);
        add_hooks(&sequence, RUN_AFTER_STEP_HOOK, registry->after_step, step);
    }
    add_hooks(&sequence, RUN_TEARDOWN_HOOK, registry->after, APS_NO_STEP);
    add_move(&sequence, CLEAN_UP, NULL, APS_NO_STEP);
    for (size_t i = 0; aps_adapter(i); i++)
        if (aps_adapter(i)->tear_down)
            add_move(&sequence, TEAR_DOWN_LIBRARY, NULL, i);

    run_sequence(&sequence);
    aps_run_close(run);
}

void aps_run_before_all(struct aps_executor *run)
{
    struct sequence sequence = {.run = run, .name = ""};
    aps_run_open(run);
    add_hooks(&sequence, RUN_BEFORE_ALL_HOOK, run->host->registry->before_all, APS_NO_STEP);
    run_sequence(&sequence);
}

void aps_run_after_all(struct aps_executor *run)
{
    struct sequence sequence = {.run = run, .name = ""};
    aps_run_open(run);
    add_hooks(&sequence, RUN_TEARDOWN_HOOK, run->host->registry->after_all, APS_NO_STEP);
    if (sequence.moves.count || aps_has_cleanups(&run->step))
        add_move(&sequence, CLEAN_UP, NULL, APS_NO_STEP);
    run_sequence(&sequence);
    aps_run_close(run);
}
