/* --worker: takes jobs from stdin and answers on stdout, until stdin ends. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/events.h"
#include "base/lines.h"
#include "base/output.h"
#include "base/usage.h"
#include "runtime/job.h"

static bool answer_line(const struct aps_program *program, const struct aps_isolation *isolation,
                        struct aps_span line, FILE *answers)
{
    struct aps_arena arena = {0};
    struct aps_job job;
    const char *fault = aps_job_read(&arena, line, &job);
    if (!job.tags)
        job.tags = program->options.tags;
    struct aps_answer answer =
        fault ? aps_refuse_job(&job, APS_WORKER, aps_format(&arena, "bad job: %s", fault))
              : aps_do_job(&arena, program, isolation, &job);
    aps_answer_write(answers, &answer);
    aps_arena_release(&arena);
    return fflush(answers) == 0;
}

static bool is_blank(struct aps_span line)
{
    while (line.length && strchr(" \t\r", line.start[0]))
        line = aps_span_after(line, 1);
    return line.length == 0;
}

static bool serve(const struct aps_program *program, struct aps_isolation *isolation, FILE *answers)
{
    struct aps_lines jobs = {0};
    bool heard = true;
    while (heard && isolation->job_pipe >= 0 && !aps_stop_signal()) {
        struct pollfd watched[2] = {{.fd = isolation->job_pipe, .events = POLLIN}};
        aps_events_wait(watched, 1, APS_NEVER);
        if (watched[0].revents)
            aps_lines_read(&jobs, &isolation->job_pipe);

        struct aps_span line;
        while (heard && !aps_stop_signal() && aps_lines_next(&jobs, isolation->job_pipe < 0, &line))
            heard = is_blank(line) || answer_line(program, isolation, line, answers);
    }
    aps_lines_release(&jobs);
    return heard;
}

/* The protocol moves to private descriptors, so that nothing else can print into it. */
int aps_serve(struct aps_program *program)
{
    struct aps_isolation isolation = {
        .capture = true,
        .job_pipe = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0),
        .answer_pipe = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0),
    };
    FILE *answers = fdopen(isolation.answer_pipe, "w");
    if (!answers) {
        aps_complain(program->options.program, "cannot write to standard output: %s",
                     strerror(errno));
        return APS_EXIT_CANNOT_RUN;
    }
    dup2(STDERR_FILENO, STDOUT_FILENO);

    bool served = aps_isolation_init(&isolation, &program->arena, program->options.program) &&
                  serve(program, &isolation, answers);
    aps_isolation_release(&isolation);
    aps_close(&isolation.job_pipe);
    return aps_close_written(answers) && served ? APS_EXIT_SUCCESS : APS_EXIT_CANNOT_RUN;
}
