#include "engine/client.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "os/process.h"

bool client_launch(struct client *client, struct aps_strings command, struct trial *trial)
{
    setenv(APS_WORKER_VARIABLE, aps_format(&trial->arena, "%zu", client->number), true);
    if (client->variable)
        putenv((char *)client->variable);
    client->worker = pool_spawn_worker(client->pool, command, client->guard);
    client->has_answered = false;
    if (!client->worker)
        trial_fail(trial, APS_START, "cannot start the %s: %s", client->kind->name,
                   strerror(errno));
    else
        client->worker->cleans_up = client->kind->runs_after_all;
    return client->worker;
}

void client_send(struct client *client, struct trial *trial, int64_t set_up_time)
{
    struct aps_builder line;
    aps_job_write(aps_builder_open(&line), &trial->job);
    child_send(client->worker, aps_span_of(aps_builder_close(&line, &trial->arena)));
    if (!client->keeps_worker)
        child_hang_up(client->worker);

    int64_t allowed = aps_time_sum(trial->time_limit, client->has_answered ? 0 : set_up_time);
    trial->started = aps_now();
    client->worker->deadline = aps_time_sum(trial->started + client->kind->grace, allowed);
    trial->state = RUNNING;
}

static void read_answer(const struct client *client, struct trial *trial)
{
    struct child *worker = client->worker;
    struct aps_span line;
    while (!trial->answered && trial->state != DONE && !worker->flooded &&
           aps_lines_next(&worker->lines, worker->ended, &line)) {
        line = client->kind->find_answer(worker, line);
        if (line.length == 0)
            continue;
        const char *fault = aps_answer_read(&trial->arena, line, &trial->answer);
        if (fault)
            trial_fail(trial, APS_WORKER, "the worker's answer makes no sense: %s", fault);
        else if (strcmp(trial->answer.id, trial->job.id) != 0)
            trial_fail(trial, APS_WORKER, "the worker answered '%s' when asked for '%s'",
                       trial->answer.id, trial->job.id);
        else
            trial->answered = true;
    }
}

static void explain_ending(const struct client *client, struct trial *trial)
{
    const struct child *worker = client->worker;
    bool exited_early = !client->has_answered && !trial->answered && WIFEXITED(worker->status);
    if (worker->timed_out)
        trial_fail(trial, APS_TIMEOUT, "timed out after %s",
                   aps_format_limit(&trial->arena, trial->time_limit));
    else if (worker->flooded)
        trial_fail(trial, APS_WORKER, "the worker's answer is too long to hold");
    else
        trial_fail(trial, exited_early ? client->kind->early_exit : APS_WORKER, "the %s %s %s",
                   client->kind->name, aps_describe_status(&trial->arena, worker->status),
                   trial->answered ? "after its tests" : "and left no record of a test");
}

/* What a tool such as valgrind says goes to the worker's own stderr. */
static void complete_answer(const struct client *client, struct trial *trial)
{
    struct aps_answer *answer = &trial->answer;
    const char *aside = aps_capture_take(&client->worker->output, &trial->arena);
    bool is_wanted = *aside && (client->kind->stderr_is_output || !trial->answered);
    if (is_wanted || strlen(answer->output) > APS_OUTPUT_LIMIT) {
        struct aps_capture output = {0};
        aps_capture_add(&output, aps_span_of(is_wanted ? aside : ""));
        aps_capture_add(&output, aps_span_of(answer->output));
        answer->output = aps_capture_take(&output, &trial->arena);
    }
    if (answer->duration <= 0)
        answer->duration = aps_now() - trial->started;
    if (answer->status == APS_ERROR && !answer->reason)
        answer->reason = APS_WORKER;
    if (answer->status == APS_ERROR && !*answer->error)
        answer->error = "the worker reported an infrastructure error";
}

void client_receive(struct client *client, struct trial *trial)
{
    struct child *worker = client->worker;
    read_answer(client, trial);

    /* An answer that is an error already says more than the exit status that follows it. */
    bool exit_agrees = worker->ended && (worker->status == 0 || trial->answer.status == APS_ERROR);
    bool complete = trial->answered && (client->keeps_worker || exit_agrees);
    if (!complete && trial->state != DONE && !worker->ended)
        return;

    if (!complete && trial->state != DONE)
        explain_ending(client, trial);
    complete_answer(client, trial);
    if (complete && client->keeps_worker && !worker->stopping && worker->unsent.length == 0) {
        worker->deadline = APS_NEVER;
        client->has_answered = true;
    } else {
        client_stop(client);
    }
    trial->state = DONE;
}

bool client_lost_worker(struct client *client)
{
    if (client->worker && (client->worker->ended || client->worker->stopping))
        client_stop(client);
    bool lost = client->lost_worker;
    client->lost_worker = false;
    return lost;
}

void client_hang_up(struct client *client, int64_t deadline)
{
    if (!client->worker)
        return;
    child_hang_up(client->worker);
    client->worker->deadline = aps_earlier(client->worker->deadline, deadline);
}

struct ending client_finish(struct client *client, struct aps_arena *arena)
{
    struct child *worker = client->worker;
    struct ending ending = {.output = ""};
    if (!worker)
        return ending;
    pool_await(client->pool, worker);
    if (worker->timed_out)
        ending.fault = "did not exit in time";
    else if (worker->status != 0 && !worker->stopping)
        ending.fault = aps_describe_status(arena, worker->status);
    ending.output = aps_capture_take(&worker->output, arena);
    pool_release(client->pool, worker);
    client->worker = NULL;
    return ending;
}

void client_stop(struct client *client)
{
    client->is_busy = false;
    if (!client->worker)
        return;
    pool_release(client->pool, client->worker);
    client->worker = NULL;
    client->lost_worker = client->keeps_worker;
}
