#include "runtime/host/forker.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/events.h"
#include "base/files.h"
#include "base/platform.h"
#include "base/process.h"
#include "ir/ir.h"
#include "runtime/host/ending.h"
#include "runtime/host/execute.h"

enum { NO_MESSAGE = 0, PROGRAM_IS_GONE = -1, MOST_READS_TO_DRAIN = 64 };

/* The execution's stdout and stderr. They share the first pipe unless they must be told apart. */
struct output {
    int pipes[2][2];
    struct aps_capture capture;
};

struct loaded_ir {
    struct aps_arena arena;
    size_t serial;
    const struct aps_feature *feature;
};

void aps_remove_scratch_dir(const struct aps_host *host, char *path)
{
    if (!*path)
        return;
    /* The test could write to the path, so it is checked before it is trusted. */
    path[PATH_MAX - 1] = '\0';
    size_t length = strlen(host->scratch_root);
    if (strncmp(path, host->scratch_root, length) == 0 &&
        aps_span_starts(aps_span_of(path + length), "/aps-scratch-"))
        aps_remove_tree(path);
    *path = '\0';
}

static int receive(const struct aps_forker *forker)
{
    char message;
    ssize_t length = read(forker->socket, &message, 1);
    if (length < 0 && errno == EINTR)
        return NO_MESSAGE;
    return length == 1 ? message : PROGRAM_IS_GONE;
}

static void say_done(const struct aps_forker *forker)
{
    while (write(forker->socket, &(char){APS_IS_DONE}, 1) < 0 && errno == EINTR)
        continue;
}

static bool streams_go_to_one_place(void)
{
    struct stat out, error;
    return fstat(STDOUT_FILENO, &out) == 0 && fstat(STDERR_FILENO, &error) == 0 &&
           out.st_dev == error.st_dev && out.st_ino == error.st_ino;
}

static bool open_output(const struct aps_forker *forker, struct output *output)
{
    *output = (struct output){.pipes = {{-1, -1}, {-1, -1}}};
    if (forker->route == APS_PASS_OUTPUT_ON)
        return true;
    bool needs_two = forker->route == APS_SPOOL_OUTPUT && !streams_go_to_one_place();
    return aps_open_pipe(output->pipes[0], 0) && (!needs_two || aps_open_pipe(output->pipes[1], 0));
}

static bool gather_output(const struct aps_forker *forker, struct output *output, int stream)
{
    struct aps_span bytes = aps_read_pipe(&output->pipes[stream][0]);
    aps_capture_add(&output->capture, bytes);
    if (bytes.length && forker->route == APS_SPOOL_OUTPUT) {
        struct aps_spooled heading = {stream ? STDERR_FILENO : STDOUT_FILENO, bytes.length};
        struct iovec pieces[] = {{&heading, sizeof heading}, {(char *)bytes.start, bytes.length}};
        errno = ENOSPC;
        if (writev(forker->spool, pieces, 2) != (ssize_t)(sizeof heading + bytes.length))
            forker->exchange->start_error = errno;
    }
    return bytes.length > 0;
}

static void close_output(const struct aps_forker *forker, struct output *output)
{
    for (int stream = 0; stream < 2; stream++) {
        aps_close(&output->pipes[stream][1]); /* only now, or the exit would wake us twice */
        for (int reads = 0; reads < MOST_READS_TO_DRAIN; reads++)
            if (!gather_output(forker, output, stream))
                break;
        aps_close(&output->pipes[stream][0]);
    }
    if (output->capture.length == 0)
        return;
    struct aps_arena arena = {0};
    snprintf(forker->exchange->output, sizeof forker->exchange->output, "%s",
             aps_capture_take(&output->capture, &arena));
    aps_arena_release(&arena);
}

/* It ends with exit(), so that coverage data is written and leaks are looked for. */
_Noreturn static void become_execution(const struct aps_forker *forker, const struct aps_task *task,
                                       const struct output *output)
{
    forker->exchange->execution = getpid();
    setpgid(0, 0);
    aps_die_with_parent();
    aps_report_end_to(forker->log);
    aps_events_release();
    close(forker->socket);
    if (forker->spool >= 0)
        close(forker->spool);
    for (int stream = 0; stream < 2 && output->pipes[stream][1] >= 0; stream++) {
        if (stream == 0)
            dup2(output->pipes[0][1], STDOUT_FILENO);
        dup2(output->pipes[stream][1], STDERR_FILENO);
        close(output->pipes[stream][0]);
        close(output->pipes[stream][1]);
    }
    aps_execute(&(struct aps_run){.host = &forker->host,
                                  .task = task,
                                  .log = forker->log,
                                  .scratch_dir = forker->exchange->scratch_dir});
    exit(0);
}

/* Waits for the process, not for the end of its output: a child of its own may hold that open. */
static int supervise(const struct aps_forker *forker, pid_t child, struct output *output)
{
    int message = NO_MESSAGE;
    do {
        struct pollfd watched[4] = {{.fd = output->pipes[0][0], .events = POLLIN},
                                    {.fd = output->pipes[1][0], .events = POLLIN},
                                    {.fd = forker->socket, .events = POLLIN}};
        aps_events_wait(watched, 3, APS_NEVER);
        for (int stream = 0; stream < 2; stream++)
            if (watched[stream].revents)
                gather_output(forker, output, stream);
        if (aps_stop_signal())
            return PROGRAM_IS_GONE;
        if (watched[2].revents)
            message = receive(forker);
    } while (message == NO_MESSAGE && !aps_process_has_ended(child));
    return message;
}

static bool find_execution(struct loaded_ir *loaded, struct aps_task *task)
{
    if (!task->ir_file.path)
        return true;
    if (loaded->serial != task->ir_file.serial) {
        aps_arena_release(&loaded->arena);
        loaded->serial = task->ir_file.serial;
        loaded->feature =
            aps_ir_load(&loaded->arena, &(struct aps_diagnostics){.path = task->ir_file.path});
    }
    const struct aps_feature *feature = loaded->feature;
    size_t scenario = task->execution.scenario_index, row = task->execution.example_index;
    errno = ESTALE;
    if (!feature || scenario >= feature->scenarios.count ||
        row >= aps_execution_count(&feature->scenarios.items[scenario]))
        return false;
    task->execution = aps_execution_at(feature, scenario, row);
    return true;
}

/* Returns the message that cut it short, if any. */
static int run_task(const struct aps_forker *forker, struct loaded_ir *loaded)
{
    struct aps_exchange *exchange = forker->exchange;
    struct aps_task task = exchange->task;
    struct output output;
    int message = NO_MESSAGE;

    pid_t child = open_output(forker, &output) && find_execution(loaded, &task) ? fork() : -1;
    if (child == 0)
        become_execution(forker, &task, &output);
    if (child < 0) {
        exchange->start_error = errno;
    } else {
        message = supervise(forker, child, &output);
        exchange->was_cancelled = message != NO_MESSAGE;
        exchange->wait_status = aps_process_finish(child);
        exchange->execution = 0;
        aps_kill_orphans();
    }
    close_output(forker, &output);
    return message;
}

static int await_message(const struct aps_forker *forker)
{
    struct pollfd watched[2] = {{.fd = forker->socket, .events = POLLIN}};
    aps_events_wait(watched, 1, APS_NEVER);
    if (aps_stop_signal())
        return PROGRAM_IS_GONE;
    return watched[0].revents ? receive(forker) : NO_MESSAGE;
}

/* All that executions inherit is set up here, once, since each fork pays for what it does itself.
 */
_Noreturn static void become_forker(struct aps_forker *forker)
{
    static char stdout_buffer[BUFSIZ];
    setvbuf(stdout, stdout_buffer, _IOLBF, sizeof stdout_buffer);
    signal(SIGTTOU, SIG_IGN); /* executions are not in the terminal's process group */
    aps_adopt_orphans();
    aps_spare_earlier_exit_handlers();
    aps_watch_signals();
    aps_guard_forks();
    aps_return_free_memory();

    struct loaded_ir loaded = {0};
    int message = aps_events_init() ? NO_MESSAGE : PROGRAM_IS_GONE;
    if (message == NO_MESSAGE)
        say_done(forker);
    while (message != PROGRAM_IS_GONE && message != APS_PLEASE_FINISH) {
        message = await_message(forker);
        if (message != APS_PLEASE_RUN)
            continue;
        message = run_task(forker, &loaded);
        if (message != PROGRAM_IS_GONE)
            say_done(forker);
    }
    aps_remove_scratch_dir(&forker->host, forker->exchange->scratch_dir);
    forker->exchange->forker_was_dismissed = message == APS_PLEASE_FINISH;
    _exit(0);
}

/* The forker is a process apart, so that it can kill every orphan and spare the hooks' servers. */
static bool run_forker(struct aps_forker *forker)
{
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        aps_running = NULL;
        become_forker(forker);
    }
    if (child < 0)
        forker->exchange->start_error = errno;
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    return forker->exchange->forker_was_dismissed;
}

_Noreturn static void run_between_hooks(struct aps_forker *forker, pid_t test_program)
{
    struct aps_exchange *exchange = forker->exchange;
    struct aps_run hooks = {
        .host = &forker->host, .log = forker->log, .scratch_dir = exchange->hooks_scratch_dir};
    signal(SIGTTOU, SIG_IGN);
    aps_adopt_orphans();
    aps_spare_earlier_exit_handlers();
    size_t threads = aps_thread_count();

    aps_end_all_with_parent(test_program, true);
    aps_run_before_all(&hooks);
    aps_end_all_with_parent(test_program, false);
    forker->log->ran_alone = !aps_has_reached_outside();
    exchange->hooks_started_threads = aps_thread_count() > threads;

    if (!run_forker(forker)) {
        aps_kill_orphans();
        aps_remove_scratch_dir(&forker->host, exchange->hooks_scratch_dir);
        kill(0, SIGKILL);
    }
    aps_end_all_with_parent(test_program, true);
    aps_report_end_to(forker->log);
    aps_run_after_all(&hooks);
    aps_kill_orphans();
    exit(0);
}

void aps_become_slot(struct aps_forker *forker, pid_t test_program)
{
    const struct aps_registry *registry = forker->host.registry;
    setpgid(0, 0);
    aps_events_release();
    if (registry->before_all.count || registry->after_all.count)
        run_between_hooks(forker, test_program);
    forker->log->stage = APS_FINISHED;
    forker->log->ran_alone = true;
    become_forker(forker);
}
