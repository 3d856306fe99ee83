#include "engine/runner.h"

#include <stdlib.h>

#include "build/build.h"
#include "os/events.h"

/* A worker may take this many times as long to start as it did for its baseline. */
enum { SET_UP_FACTOR = 10 };

/* Each child has a process group of its own, which the terminal's Ctrl-Z does not reach. */
static void forward_pause(int signal, void *pool)
{
    pool_signal_all(pool, signal);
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
            .keeps_worker = settings->engine->keeps_workers,
        };
    runner->suite_program = settings->program;
    if (settings->device)
        setenv("ACCEPTANCE_DEVICE", settings->device, true);
    if (!workdir_open(&runner->workdir, &runner->arena, settings->work_dir) ||
        !toolchain_open(&runner->toolchain, &runner->arena, &runner->pool, settings->argv0))
        return false;
    aps_events_on_pause(forward_pause, &runner->pool);
    toolchain_note_temporary(&runner->toolchain,
                             aps_format(&runner->arena, "%s/.temporary", settings->work_dir));
    return true;
}

void runner_close(struct runner *runner)
{
    pool_stop_all(&runner->pool);
    for (size_t i = 0; i < runner->client_count; i++)
        client_stop(&runner->clients[i]);
    aps_events_on_pause(NULL, NULL);
    toolchain_close(&runner->toolchain);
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

void runner_start(struct runner *runner, struct trial *trial, size_t worker)
{
    struct client *client = &runner->clients[worker];
    if (!client->worker) {
        struct aps_strings command = runner->settings->engine->command(runner, trial, worker);
        if (trial->state == DONE || !client_launch(client, command, trial))
            return;
    }
    client_send(client, trial, aps_time_times(runner->set_up_time, SET_UP_FACTOR));
}

void runner_poll(struct runner *runner, struct trial *trial, size_t worker)
{
    client_receive(&runner->clients[worker], trial);
    if (trial->state == DONE && trial->kind == TRIAL_BASELINE && trial->answered) {
        int64_t outside_tests = aps_now() - trial->started - trial->answer.duration;
        runner->set_up_time =
            aps_later(runner->set_up_time, aps_later(outside_tests, trial->answer.set_up_time));
    }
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
    struct ending first = {0};
    for (size_t i = 0; i < runner->client_count; i++)
        client_hang_up(&runner->clients[i], deadline);
    for (size_t i = 0; i < runner->client_count; i++) {
        struct ending ending = client_finish(&runner->clients[i], arena);
        if (matters && !first.fault)
            first = ending;
    }
    return first;
}
