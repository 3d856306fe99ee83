#include "engine/runner.h"

#include <stdlib.h>

#include "base/diagnostics.h"
#include "build/build.h"
#include "os/events.h"
#include "os/files.h"

/* A worker may take this many times as long to start as it did for its baseline. */
enum { SET_UP_FACTOR = 10 };

/* Each child has a process group of its own, which the terminal's Ctrl-Z does not reach. */
static void forward_pause(int signal, void *pool)
{
    pool_signal_all(pool, signal);
}

static bool confine(struct runner *runner, const char *journal)
{
    const struct runner_settings *settings = runner->settings;
    const char *obstacle;
    runner->confinement = confinement_open(
        &runner->arena,
        (struct confinement_settings){runner->toolchain.temporary, journal,
                                      settings->mutation_memory, settings->mutation_disk},
        &obstacle);
    if (obstacle)
        return aps_complain(aps_base_name(settings->argv0),
                            "the tests cannot be confined, since %s; with --unconfined they run "
                            "anyway, and a mutant can then do all that you can",
                            obstacle);
    for (size_t i = 0; runner->confinement && i < runner->client_count; i++)
        runner->clients[i].guard = guard_new(runner->confinement);
    return true;
}

bool runner_open(struct runner *runner, const struct runner_settings *settings, size_t workers)
{
    *runner = (struct runner){.settings = settings, .workdir.ledger = -1, .client_count = workers};
    runner->run_paths = APS_NEW(&runner->arena, const char *, workers);
    runner->clients = APS_NEW(&runner->arena, struct client, workers);
    for (size_t i = 0; i < workers; i++)
        runner->clients[i] = (struct client){
            .pool = &runner->pool,
            .kind = settings->engine->worker_kind,
            .number = i,
            .variable = settings->worker_variables ? settings->worker_variables[i] : NULL,
        };
    runner->suite_program = settings->program;
    if (settings->device)
        setenv("ACCEPTANCE_DEVICE", settings->device, true);
    if (!workdir_open(&runner->workdir, &runner->arena, settings->work_dir) ||
        !toolchain_open(&runner->toolchain, &runner->arena, &runner->pool, settings->argv0))
        return false;
    if (settings->code.count &&
        !toolchain_instrument(&runner->toolchain, settings->argv0, settings->code))
        return false;
    toolchain_divert_coverage(&runner->toolchain);
    aps_events_on_pause(forward_pause, &runner->pool);
    toolchain_note_temporary(&runner->toolchain,
                             aps_format(&runner->arena, "%s/.temporary", settings->work_dir));
    const char *journal = aps_format(&runner->arena, "%s/.strays", settings->work_dir);
    confinement_clear_journal(journal);
    return settings->unconfined || confine(runner, journal);
}

void runner_close(struct runner *runner)
{
    pool_stop_all(&runner->pool);
    for (size_t i = 0; i < runner->client_count; i++)
        client_stop(&runner->clients[i]);
    aps_events_on_pause(NULL, NULL);
    toolchain_close(&runner->toolchain);
    confinement_close(runner->confinement);
    workdir_close(&runner->workdir);
    aps_arena_release(&runner->arena);
}

bool runner_build(struct runner *runner, struct subjects subjects, size_t at_once, int64_t deadline)
{
    const struct engine *engine = runner->settings->engine;
    return !engine->build || engine->build(runner, subjects, at_once, deadline);
}

void runner_prepare(struct runner *runner, struct trial *trial)
{
    runner->settings->engine->prepare(runner, trial);
}

/* A worker that stays runs its before-all hooks in its first trial. */
static enum guard_mode mode_for(const struct client *client, const struct trial *trial)
{
    if (trial->kind == TRIAL_BASELINE || trial->kind == TRIAL_INVENTORY)
        return GUARD_LEARNING;
    return client->keeps_worker && !client->worker ? GUARD_SETTING_UP : GUARD_ENFORCING;
}

static void note_company(struct runner *runner, struct client *newcomer)
{
    newcomer->had_company = false;
    for (size_t i = 0; i < runner->client_count; i++)
        if (runner->clients[i].is_busy)
            runner->clients[i].had_company = newcomer->had_company = true;
    newcomer->is_busy = true;
}

static void dismiss(struct client *client, int64_t deadline)
{
    if (client->guard)
        guard_begin(client->guard, GUARD_CLOSING);
    client_hang_up(client, deadline);
}

/* Hooks that were refused something may well fail for it, so their ending says nothing. */
static struct ending see_off(struct client *client, struct aps_arena *arena)
{
    bool is_there = client->worker;
    struct ending ending = client_finish(client, arena);
    if (!is_there || !client->guard || !guard_end(client->guard).offence)
        return ending;
    client->owes_hooks = client->kind->runs_after_all;
    return (struct ending){.output = ""};
}

void runner_make_way(struct runner *runner, const struct trial *trial, size_t worker)
{
    struct client *client = &runner->clients[worker];
    if (!trial->needs_fresh_worker || !client->worker)
        return;
    dismiss(client, aps_time_sum(aps_now(), runner->settings->execution_limit));
    struct ending ending = see_off(client, &runner->arena);
    if (!runner->bad_ending.fault)
        runner->bad_ending = ending;
}

void runner_start(struct runner *runner, struct trial *trial, size_t worker)
{
    struct client *client = &runner->clients[worker];
    client->keeps_worker = runner->settings->engine->keeps_workers && !trial->needs_fresh_worker;
    if (client->guard) {
        guard_begin(client->guard, mode_for(client, trial));
        /* Ours grows with each job under AddressSanitizer, which holds on to what is freed. */
        guard_spare_worker(client->guard, client->worker && !runner->settings->worker);
    }
    if (!client->worker) {
        struct aps_strings command = runner->settings->engine->command(runner, trial, worker);
        if (trial->state == DONE || !client_launch(client, command, trial))
            return;
    }
    note_company(runner, client);
    client_send(client, trial, aps_time_times(runner->set_up_time, SET_UP_FACTOR));
}

static void heed_guard(struct guard *guard, struct trial *trial)
{
    struct aps_answer *answer = &trial->answer;
    struct guard_report report = guard_end(guard);
    trial->was_crowded |= report.was_disturbed;
    if (report.offence) {
        answer->status = APS_ERROR;
        answer->reason = APS_CONFINED;
        answer->error = aps_copy_text(&trial->arena, report.offence);
    } else if (report.hint && trial->kind == TRIAL_BASELINE && answer->status != APS_SURVIVED) {
        answer->output = aps_format(&trial->arena, "%snote: %s; --unconfined lifts that\n",
                                    answer->output, report.hint);
    }
}

void runner_poll(struct runner *runner, struct trial *trial, size_t worker)
{
    struct client *client = &runner->clients[worker];
    client_receive(client, trial);
    if (trial->state != DONE)
        return;
    client->is_busy = false;
    trial->was_crowded =
        client->had_company && (!runner->confinement || runner_shared_by_workers(runner));
    if (client->guard)
        heed_guard(client->guard, trial);
    if (trial->kind == TRIAL_BASELINE && trial->answered) {
        int64_t outside_tests = aps_now() - trial->started - trial->answer.duration;
        runner->set_up_time =
            aps_later(runner->set_up_time, aps_later(outside_tests, trial->answer.set_up_time));
    }
}

bool runner_owes_hooks(const struct runner *runner)
{
    for (size_t i = 0; i < runner->client_count; i++)
        if (runner->clients[i].owes_hooks)
            return true;
    return false;
}

bool runner_wants_rehearsal(const struct runner *runner)
{
    return runner->client_count > 1 && runner->confinement &&
           confinement_saw_effects(runner->confinement);
}

const char *runner_shared_by_workers(const struct runner *runner)
{
    return runner->confinement ? confinement_shared(runner->confinement) : NULL;
}

bool runner_code_has_held_still(struct runner *runner, int64_t deadline)
{
    struct aps_digest code;
    return !runner->knows_code ||
           (build_code_digest(&runner->toolchain, runner->objects, deadline, &code) &&
            aps_same_digest(&code, &runner->code));
}

struct ending runner_dismiss_workers(struct runner *runner, struct aps_arena *arena,
                                     int64_t patience)
{
    bool matters = runner->settings->engine->worker_kind->runs_after_all;
    int64_t deadline =
        aps_time_sum(aps_now(), matters ? patience : aps_earlier(patience, APS_SECOND));
    struct ending first = runner->bad_ending;
    runner->bad_ending = (struct ending){0};
    for (size_t i = 0; i < runner->client_count; i++)
        dismiss(&runner->clients[i], deadline);
    for (size_t i = 0; i < runner->client_count; i++) {
        struct ending ending = see_off(&runner->clients[i], arena);
        if (matters && !first.fault)
            first = ending;
    }
    return first;
}
