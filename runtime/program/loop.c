#include "runtime/program/loop.h"

#include <signal.h>
#include <string.h>

#include "os/clock.h"
#include "os/events.h"
#include "os/platform.h"
#include "runtime/program/preparation.h"

struct attempt {
    struct aps_outcome outcome;
    struct aps_spool_range output;
};

/* An execution of the agenda, until its outcomes have been handed on. */
struct entry {
    struct aps_arena arena;
    APS_LIST(struct attempt) attempts;
    size_t handed_on;
    bool is_over;
};

struct progress {
    struct aps_loop *loop;
    const struct aps_agenda *agenda;
    int64_t deadline; /* if the limit is shared */
    struct entry *entries;
    size_t *entry_in_slot;
    size_t started, first_open;
    bool has_failed, is_stopping, is_unheard;
    bool runs_serial; /* the one that was started last has @serial */
};

static void forward_pause(int signal, void *context)
{
    const struct aps_loop *loop = context;
    for (size_t i = 0; i < loop->settings.slots; i++)
        aps_slot_signal(&loop->slots[i], signal == SIGTSTP ? SIGSTOP : signal);
}

const char *aps_loop_open(struct aps_loop *loop, struct aps_loop_settings settings)
{
    const struct aps_program *program = settings.program;
    size_t slots = settings.slots;
    *loop = (struct aps_loop){.settings = settings};
    loop->settings.slots = 0;
    loop->slots = APS_NEW(&loop->arena, struct aps_slot, slots);
    loop->watched = APS_NEW(&loop->arena, struct pollfd, slots * APS_SLOT_WATCHES + 2);

    struct aps_host host = {.registry = &program->registry,
                            .rows = program->rows,
                            .device = program->device.command ? &program->device : NULL};
    const char *fault = aps_prepare_process(&loop->arena, program->options.no_fork, &host);
    for (size_t i = 0; !fault && i < slots; i++) {
        host.worker = settings.first_worker + (int)i;
        loop->settings.slots++;
        if (!aps_slot_init(&loop->slots[i], host, settings.route, program->options.no_fork))
            fault = aps_cannot_set_up(&loop->arena);
        loop->slots[i].hooks_out = settings.hooks_out;
        loop->slots[i].forker.answers_early =
            program->options.mode == APS_SERVE && !program->options.is_wrapped;
    }
    if (!fault && !program->options.no_fork)
        aps_events_on_pause(forward_pause, loop);
    return fault;
}

static void wait_for_slots(struct aps_loop *loop)
{
    size_t slots = loop->settings.slots, count = slots * APS_SLOT_WATCHES;
    int64_t deadline = APS_NEVER;
    for (size_t i = 0; i < slots; i++)
        deadline = aps_earlier(
            deadline, aps_slot_watch(&loop->slots[i], &loop->watched[i * APS_SLOT_WATCHES]));
    loop->watched[count] = (struct pollfd){.fd = loop->settings.answer_pipe};
    aps_events_wait(loop->watched, count + 1, deadline);
    if (loop->watched[count].revents) {
        loop->settings.answer_pipe = -1;
        loop->is_deserted = true;
    }
    for (size_t i = 0; i < slots; i++)
        aps_slot_check(&loop->slots[i], &loop->watched[i * APS_SLOT_WATCHES]);
}

static void interrupt_all(struct aps_loop *loop)
{
    for (size_t i = 0; i < loop->settings.slots; i++)
        aps_slot_interrupt(&loop->slots[i]);
}

/* The same spelling with two sizes means two types, whose users would overwrite each other. */
static void check_worlds(struct aps_loop *loop, struct aps_arena *arena,
                         struct aps_outcome *outcome)
{
    for (size_t i = 0; i < outcome->worlds.count; i++) {
        struct aps_world_type made = outcome->worlds.items[i];
        const struct aps_world_type *known = loop->worlds.items;
        size_t left = loop->worlds.count;
        for (; left && strcmp(known->spelling, made.spelling) != 0; left--)
            known++;
        if (!left) {
            made.spelling = aps_copy_text(&loop->arena, made.spelling);
            made.file = aps_copy_text(&loop->arena, made.file);
            *APS_APPEND(&loop->arena, loop->worlds) = made;
        } else if (known->size != made.size) {
            outcome->status = APS_TEST_NOT_STARTED;
            outcome->message = aps_format(
                arena, "the world '%s' has two sizes: %zu bytes at %s:%d, and %zu at %s:%d",
                known->spelling, known->size, known->file, known->line, made.size, made.file,
                made.line);
        }
    }
}

/* Waits for the slot's global hooks, and passes on how they went. */
static struct aps_outcome finish_hooks(struct aps_loop *loop, struct aps_slot *slot,
                                       struct aps_arena *arena)
{
    enum aps_global_hooks which =
        slot->state == APS_SLOT_OPENING ? APS_BEFORE_ALL_HOOKS : APS_AFTER_ALL_HOOKS;
    while (!slot->has_ended) {
        if (aps_stop_signal() || loop->is_deserted)
            interrupt_all(loop);
        wait_for_slots(loop);
    }
    struct aps_outcome outcome = aps_slot_finish(slot, arena);
    if (outcome.parts.count || aps_test_fails(outcome.status))
        loop->settings.hooks_done(loop->settings.context, which, &outcome);
    return outcome;
}

static void leave_behind(void *context)
{
    struct aps_loop *loop = context;
    for (size_t i = 0; i < loop->settings.slots; i++)
        aps_slot_leave_behind(&loop->slots[i]);
    aps_close(&loop->settings.job_pipe);
    aps_leave_stdout_behind();
}

bool aps_loop_set_up(struct aps_loop *loop)
{
    for (size_t i = 0; i < loop->settings.slots && !loop->set_up_failed; i++)
        if (loop->slots[i].state == APS_SLOT_CLOSED)
            aps_slot_open(&loop->slots[i], loop->settings.program->options.timeout, leave_behind,
                          loop);

    for (size_t i = 0; i < loop->settings.slots; i++) {
        if (loop->slots[i].state != APS_SLOT_OPENING)
            continue;
        struct aps_arena arena = {0};
        struct aps_outcome outcome = finish_hooks(loop, &loop->slots[i], &arena);
        loop->set_up_failed |= aps_test_fails(outcome.status);
        loop->set_up_time += outcome.parts.count ? outcome.duration : 0;
        if (outcome.status == APS_TEST_SKIPPED)
            loop->skip_reason = aps_copy_text(&loop->arena, outcome.message);
        aps_arena_release(&arena);
    }
    return !loop->set_up_failed;
}

static void start_entry(struct progress *progress, size_t slot, size_t index)
{
    const struct aps_agenda *agenda = progress->agenda;
    struct aps_task task = agenda->task;
    task.execution = agenda->executions.items[index];
    task.c_scenario = aps_c_scenario_of(progress->loop->settings.program, &task.execution);
    if (agenda->is_next && index == progress->first_open)
        agenda->is_next(agenda->context, &agenda->executions.items[index]);

    progress->entry_in_slot[slot] = index;
    int64_t deadline =
        agenda->limit_is_shared ? progress->deadline : aps_time_sum(aps_now(), agenda->limit);
    aps_slot_start(&progress->loop->slots[slot], &task, deadline, agenda->limit);
}

/* A step that is missing or not written would only fail again. */
static bool is_worth_retrying(enum aps_test_status status)
{
    return status == APS_TEST_FAILED || status == APS_TEST_REJECTED || status == APS_TEST_CRASHED ||
           status == APS_TEST_EXITED || status == APS_TEST_TIMED_OUT;
}

static void hand_on(struct progress *progress)
{
    const struct aps_agenda *agenda = progress->agenda;
    while (progress->first_open < progress->started) {
        struct entry *entry = &progress->entries[progress->first_open];
        const struct aps_execution *execution = &agenda->executions.items[progress->first_open];
        for (; entry->handed_on < entry->attempts.count && !progress->is_unheard;
             entry->handed_on++) {
            const struct attempt *attempt = &entry->attempts.items[entry->handed_on];
            if (agenda->is_next)
                agenda->is_next(agenda->context, execution);
            if (!agenda->done(agenda->context, execution, &attempt->outcome, attempt->output))
                progress->is_stopping = progress->is_unheard = true;
        }
        if (!entry->is_over)
            return;
        aps_arena_release(&entry->arena);
        progress->first_open++;
    }
}

static void finish_attempt(struct progress *progress, size_t slot_index)
{
    struct aps_slot *slot = &progress->loop->slots[slot_index];
    size_t index = progress->entry_in_slot[slot_index];
    struct entry *entry = &progress->entries[index];
    struct aps_outcome outcome = aps_slot_finish(slot, &entry->arena);
    check_worlds(progress->loop, &entry->arena, &outcome);
    outcome.attempt = entry->attempts.count;
    outcome.will_retry = outcome.attempt < progress->agenda->retries && !progress->is_stopping &&
                         is_worth_retrying(outcome.status) && slot->state == APS_SLOT_IDLE;
    *APS_APPEND(&entry->arena, entry->attempts) = (struct attempt){outcome, slot->spooled};
    entry->is_over = !outcome.will_retry;
    progress->has_failed |= entry->is_over && aps_test_fails(outcome.status);
    hand_on(progress);
    if (outcome.will_retry)
        start_entry(progress, slot_index, index);
}

static void skip_next(struct progress *progress)
{
    struct entry *entry = &progress->entries[progress->started++];
    APS_APPEND(&entry->arena, entry->attempts)->outcome = (struct aps_outcome){
        .status = APS_TEST_SKIPPED,
        .message = progress->loop->skip_reason,
        .output = "",
        .started = aps_now(),
    };
    entry->is_over = true;
    hand_on(progress);
}

static bool has_more_to_start(const struct progress *progress)
{
    return progress->started < progress->agenda->executions.count && !progress->is_stopping &&
           !(progress->agenda->fail_fast && progress->has_failed);
}

static bool have_all_skipped(const struct aps_loop *loop)
{
    for (size_t i = 0; i < loop->settings.slots; i++)
        if (!loop->slots[i].has_skipped)
            return false;
    return true;
}

static bool is_next_serial(const struct progress *progress)
{
    return progress->loop->settings.slots > 1 &&
           aps_execution_matches(&progress->agenda->executions.items[progress->started], "@serial");
}

/* A slot whose before-all hooks skipped leaves its share to the others. */
static void start_more(struct progress *progress)
{
    struct aps_loop *loop = progress->loop;
    if (has_more_to_start(progress) && !aps_loop_set_up(loop))
        progress->is_stopping = true;
    while (has_more_to_start(progress) && have_all_skipped(loop))
        skip_next(progress);
    for (size_t i = 0; i < loop->settings.slots && has_more_to_start(progress); i++) {
        if (loop->slots[i].state != APS_SLOT_IDLE || loop->slots[i].has_skipped)
            continue;
        bool is_serial = is_next_serial(progress);
        if ((is_serial || progress->runs_serial) && progress->first_open < progress->started)
            return;
        progress->runs_serial = is_serial;
        start_entry(progress, i, progress->started++);
    }
}

static bool has_ended_attempt(const struct aps_loop *loop)
{
    for (size_t i = 0; i < loop->settings.slots; i++)
        if (loop->slots[i].state == APS_SLOT_BUSY && loop->slots[i].has_ended)
            return true;
    return false;
}

void aps_loop_run(struct aps_loop *loop, const struct aps_agenda *agenda)
{
    struct aps_arena arena = {0};
    struct progress progress = {
        .loop = loop,
        .agenda = agenda,
        .deadline = aps_time_sum(aps_now(), agenda->limit),
        .entries = APS_NEW(&arena, struct entry, agenda->executions.count),
        .entry_in_slot = APS_NEW(&arena, size_t, loop->settings.slots),
        .is_stopping = loop->set_up_failed || loop->is_deserted || aps_stop_signal(),
    };
    for (start_more(&progress); progress.first_open < progress.started; start_more(&progress)) {
        if (!has_ended_attempt(loop))
            wait_for_slots(loop);
        if (aps_stop_signal() || loop->is_deserted)
            progress.is_stopping = true;
        for (size_t i = 0; i < loop->settings.slots; i++)
            if (loop->slots[i].state == APS_SLOT_BUSY && loop->slots[i].has_ended)
                finish_attempt(&progress, i);
        if (progress.is_stopping)
            interrupt_all(loop);
    }
    aps_arena_release(&arena);
}

bool aps_loop_close(struct aps_loop *loop)
{
    const struct aps_options *options = &loop->settings.program->options;
    for (size_t i = 0; i < loop->settings.slots; i++)
        if (loop->slots[i].state == APS_SLOT_IDLE)
            aps_slot_close(&loop->slots[i], options->timeout);

    bool passed = true;
    for (size_t i = 0; i < loop->settings.slots; i++) {
        struct aps_arena arena = {0};
        if (loop->slots[i].state == APS_SLOT_CLOSING)
            passed &= !aps_test_fails(finish_hooks(loop, &loop->slots[i], &arena).status);
        aps_arena_release(&arena);
    }
    for (size_t i = 0; i < loop->settings.slots; i++)
        aps_slot_release(&loop->slots[i]);
    if (loop->settings.slots)
        aps_kill_orphans();
    loop->settings.slots = 0;
    aps_arena_release(&loop->arena);
    return passed;
}
