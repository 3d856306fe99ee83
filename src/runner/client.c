/* The mutator's end of the worker protocol, for every engine. */
#include <errno.h>
#include <string.h>
#include <sys/wait.h>

#include "base/process.h"
#include "runner/runner.h"

/* A worker keeps the job's time limit itself. This is for starting up, or failing to keep it. */
#define GRACE_FOR_OURS (10 * APS_SECOND)
#define GRACE_FOR_OTHERS APS_SECOND
#define TIME_TO_LEAVE APS_SECOND

#define ANSWER_START "{\"id\":"

static void ask_to_leave(struct child *worker)
{
    child_hang_up(worker);
    worker->deadline = aps_earlier(worker->deadline, aps_now() + TIME_TO_LEAVE);
}

static void see_off(struct runner *runner, struct child *worker)
{
    ask_to_leave(worker);
    pool_await(&runner->pool, worker);
    pool_release(&runner->pool, worker);
}

void client_dismiss_idle(struct runner *runner)
{
    for (size_t i = 0; i < runner->idle.count; i++)
        ask_to_leave(runner->idle.items[i].child);
    while (runner->idle.count > 0)
        see_off(runner, runner->idle.items[--runner->idle.count].child);
}

/* One of our programs has its feature built in, so it is of no use for the next feature. */
static struct child *take_idle_worker(struct runner *runner, const struct subject *subject)
{
    while (runner->idle.count > 0) {
        struct idle_worker idle = runner->idle.items[--runner->idle.count];
        if (!idle.child->ended && (idle.subject == subject || !runner->settings->engine->is_ours))
            return idle.child;
        see_off(runner, idle.child);
    }
    return NULL;
}

/* A wrapper may give its findings as its exit status, which must be heard at least once. */
static bool keeps_worker(const struct runner *runner, const struct trial *trial)
{
    const struct runner_settings *settings = runner->settings;
    bool is_wrapped = settings->engine->is_ours && settings->run_under;
    return settings->engine->keeps_workers && !(is_wrapped && trial->kind == BASELINE);
}

void client_start(struct runner *runner, struct trial *trial)
{
    const struct engine *engine = runner->settings->engine;
    trial->child = take_idle_worker(runner, trial->subject);
    trial->worker_was_fresh = !trial->child;
    if (!trial->child)
        trial->child =
            pool_spawn(&runner->pool, engine->worker_command(runner, trial), NULL, CONVERSING);
    if (!trial->child) {
        trial_fail(trial, APS_START, "cannot start the test program: %s", strerror(errno));
        return;
    }
    struct aps_builder line;
    aps_job_write(aps_builder_open(&line), &trial->job);
    child_send(trial->child, aps_span_of(aps_builder_close(&line, &trial->arena)));
    if (!keeps_worker(runner, trial))
        child_hang_up(trial->child);

    int64_t grace = engine->is_ours ? GRACE_FOR_OURS : GRACE_FOR_OTHERS;
    trial->started = aps_now();
    trial->child->deadline = aps_time_sum(trial->started + grace, trial->time_limit);
    trial->state = RUNNING;
}

/* Around one of our programs, a wrapper or a constructor may print to stdout. That is output. */
static struct aps_span without_chatter(struct child *worker, struct aps_span line)
{
    struct aps_span answer = line;
    while (answer.length && !aps_span_starts(answer, ANSWER_START))
        answer = aps_span_after(answer, 1);
    aps_capture_add(&worker->output, aps_span_between(line.start, answer.start));
    if (answer.length == 0)
        aps_capture_add(&worker->output, aps_span_of("\n"));
    return answer;
}

static void read_answer(const struct runner *runner, struct trial *trial)
{
    struct child *worker = trial->child;
    struct aps_span line;
    while (!trial->answered && trial->state != DONE && !worker->flooded &&
           aps_lines_next(&worker->lines, worker->ended, &line)) {
        if (runner->settings->engine->is_ours)
            line = without_chatter(worker, line);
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

static void explain_ending(const struct runner *runner, struct trial *trial)
{
    const struct child *worker = trial->child;
    bool ours = runner->settings->engine->is_ours;
    bool never_started =
        ours && trial->worker_was_fresh && !trial->answered && WIFEXITED(worker->status);
    if (worker->timed_out)
        trial_fail(trial, APS_TIMEOUT, "timed out after %s",
                   aps_format_limit(&trial->arena, trial->time_limit));
    else if (worker->flooded)
        trial_fail(trial, APS_WORKER, "the worker's answer is too long to hold");
    else
        trial_fail(trial, never_started ? APS_START : APS_WORKER, "the %s %s %s",
                   ours ? "test program" : "worker",
                   aps_describe_status(&trial->arena, worker->status),
                   trial->answered ? "after its tests" : "and left no record of a test");
}

/* What a tool such as valgrind says goes to the worker's own stderr. */
static void complete_answer(const struct runner *runner, struct trial *trial)
{
    struct aps_answer *answer = &trial->answer;
    struct aps_capture output = {0};
    const char *aside = aps_capture_take(&trial->child->output, &trial->arena);
    if (runner->settings->engine->is_ours || !trial->answered)
        aps_capture_add(&output, aps_span_of(aside));
    aps_capture_add(&output, aps_span_of(answer->output));
    answer->output = aps_capture_take(&output, &trial->arena);

    if (answer->duration <= 0)
        answer->duration = aps_now() - trial->started;
    if (answer->status == APS_ERROR && !answer->reason)
        answer->reason = APS_WORKER;
    if (answer->status == APS_ERROR && !*answer->error)
        answer->error = "the worker reported an infrastructure error";
}

void client_check(struct runner *runner, struct trial *trial)
{
    struct child *worker = trial->child;
    bool keeps = keeps_worker(runner, trial);
    read_answer(runner, trial);
    bool complete = trial->answered && (keeps || (worker->ended && worker->status == 0));
    if (!complete && trial->state != DONE && !worker->ended)
        return;

    if (!complete && trial->state != DONE)
        explain_ending(runner, trial);
    complete_answer(runner, trial);
    if (complete && keeps && !worker->stopping && worker->unsent.length == 0) {
        worker->deadline = APS_NEVER;
        *APS_APPEND(&runner->arena, runner->idle) = (struct idle_worker){worker, trial->subject};
    } else {
        pool_release(&runner->pool, worker);
    }
    trial->child = NULL;
    trial->state = DONE;
}
