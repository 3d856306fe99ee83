/* --worker: takes jobs from stdin and answers on stdout, until stdin ends. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/number.h"
#include "base/utf8.h"
#include "os/capture.h"
#include "os/clock.h"
#include "os/events.h"
#include "os/lines.h"
#include "os/usage.h"
#include "runtime/program/job.h"

/* Other implementations read an answer with a buffer of this size. */
enum { LONGEST_FOREIGN_ANSWER = 64 * 1024 - 1 };

struct worker {
    struct aps_program *program;
    struct aps_loop loop;
    struct aps_failed_run set_up_failure; /* of the before-all hooks */
    const char *set_up_output;
    bool has_listed_features;
};

static const char ONLY_C[] = "scenarios written in C have no IR, and so cannot be mutated";

static void hooks_done(void *context, enum aps_global_hooks which,
                       const struct aps_outcome *outcome)
{
    struct worker *worker = context;
    struct aps_arena *arena = &worker->program->arena;
    if (!aps_test_fails(outcome->status))
        return;
    struct aps_builder text;
    aps_pretty_format.hooks(&(struct aps_printer){.out = aps_builder_open(&text)}, which, outcome);
    const char *output = aps_builder_close(&text, arena);
    if (which == APS_AFTER_ALL_HOOKS) {
        fputs(output, stderr);
        return;
    }
    worker->set_up_failure = aps_describe_failure(arena, outcome);
    worker->set_up_output = output;
}

static struct aps_answer list_features(struct aps_arena *arena, const struct aps_program *program,
                                       const struct aps_job *job)
{
    struct aps_answer answer = {.id = job->id, .status = APS_SURVIVED, .output = "", .error = ""};
    for (size_t i = 0; i < program->features.count; i++) {
        const struct aps_feature *feature = program->features.items[i];
        *APS_APPEND(arena, answer.features) = (struct aps_built_in_feature){
            feature->source ? feature->source : "", aps_feature_fingerprint(arena, feature)};
    }
    return answer;
}

static struct aps_answer answer_job(struct aps_arena *arena, struct worker *worker,
                                    const struct aps_job *job)
{
    struct aps_loop *loop = &worker->loop;
    worker->has_listed_features |= job->wants_features;
    if (job->wants_features)
        return list_features(arena, worker->program, job);
    if (worker->program->features.count == 0)
        return aps_refuse_job(job, APS_WORKER, ONLY_C);

    struct aps_answer answer;
    if (aps_loop_set_up(loop))
        answer = aps_do_job(arena, loop, job);
    if (loop->set_up_failed) {
        answer = aps_refuse_job(
            job, aps_stop_signal() ? APS_INTERRUPTED : APS_START,
            aps_format(arena, "before-all hooks failed: %s", worker->set_up_failure.message));
        answer.output = worker->set_up_output;
        answer.set_up_failed = true;
        *APS_APPEND(arena, answer.failures) = worker->set_up_failure;
    }
    answer.set_up_time = loop->set_up_time;
    loop->set_up_time = 0;
    return answer;
}

static const char *without_middle(struct aps_arena *arena, const char *text)
{
    size_t length = strlen(text);
    return length < 1024 ? text : aps_without_middle(arena, text, length / 3, APS_CUT_MARK);
}

/* Escapes can make a line six times as long as its texts, so it is measured as it is written. */
static void fit_for_foreign_reader(struct aps_arena *arena, struct aps_answer *answer)
{
    answer->failures.count = answer->passes.count = 0;
    for (size_t earlier_length = SIZE_MAX;;) {
        struct aps_builder line;
        aps_answer_write(aps_builder_open(&line), answer);
        size_t length = strlen(aps_builder_close(&line, arena));
        if (length <= LONGEST_FOREIGN_ANSWER || length == earlier_length)
            return;
        earlier_length = length;
        answer->output = without_middle(arena, answer->output);
        answer->error = without_middle(arena, answer->error);
    }
}

static bool answer_line(struct worker *worker, struct aps_span line)
{
    struct aps_arena arena = {0};
    struct aps_job job;
    const char *fault = aps_job_read(&arena, line, &job);
    if (!job.tags)
        job.tags = worker->program->options.tags;
    struct aps_answer answer =
        fault ? aps_refuse_job(&job, APS_WORKER, aps_format(&arena, "bad job: %s", fault))
              : answer_job(&arena, worker, &job);
    if (fault || job.feature_json)
        fit_for_foreign_reader(&arena, &answer);
    aps_answer_write(worker->program->out, &answer);
    aps_arena_release(&arena);
    return fflush(worker->program->out) == 0;
}

static bool is_blank(struct aps_span line)
{
    while (line.length && strchr(" \t\r", line.start[0]))
        line = aps_span_after(line, 1);
    return line.length == 0;
}

static bool serve(struct worker *worker)
{
    int *job_pipe = &worker->loop.settings.job_pipe;
    struct aps_lines jobs = {0};
    bool heard = true;
    while (heard && *job_pipe >= 0 && !aps_stop_signal()) {
        struct pollfd watched[2] = {{.fd = *job_pipe, .events = POLLIN}};
        aps_events_wait(watched, 1, APS_NEVER);
        if (watched[0].revents)
            aps_lines_read(&jobs, job_pipe);

        struct aps_span line;
        while (heard && !aps_stop_signal() && aps_lines_next(&jobs, *job_pipe < 0, &line))
            heard = is_blank(line) || answer_line(worker, line);
    }
    aps_lines_release(&jobs);
    aps_close(job_pipe);
    return heard;
}

static int given_worker_number(void)
{
    const char *text = getenv(APS_WORKER_VARIABLE);
    uint64_t number;
    return text && aps_to_natural(aps_span_of(text), &number) && number <= INT_MAX ? (int)number
                                                                                   : 0;
}

/* The jobs move to a private descriptor, as the answers have, so that no test can read them. */
int aps_serve(struct aps_program *program)
{
    struct worker worker = {.program = program};
    const char *fault =
        aps_loop_open(&worker.loop, (struct aps_loop_settings){
                                        .program = program,
                                        .slots = 1,
                                        .first_worker = given_worker_number(),
                                        .route = APS_CAPTURE_OUTPUT,
                                        .job_pipe = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0),
                                        .answer_pipe = fileno(program->out),
                                        .hooks_done = hooks_done,
                                        .context = &worker,
                                    });
    bool served = !fault && serve(&worker);

    /* A mutator that has seen the empty list says for itself that there is nothing to mutate. */
    if (served && program->features.count == 0 && !worker.has_listed_features)
        fault = ONLY_C;
    if (fault)
        served = aps_complain(program->options.program, "%s", fault);
    return aps_loop_close(&worker.loop) && served ? APS_EXIT_SUCCESS : APS_EXIT_CANNOT_RUN;
}
