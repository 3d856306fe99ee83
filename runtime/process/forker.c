#include "runtime/process/forker.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ir/ir.h"
#include "os/clock.h"
#include "os/events.h"
#include "os/files.h"
#include "os/input.h"
#include "os/platform.h"
#include "os/process.h"
#include "runtime/execute/execute.h"
#include "runtime/process/child.h"
#include "runtime/process/ending.h"

enum { NO_MESSAGE = 0, PROGRAM_IS_GONE = -1 };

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

/* Waits for the process, not for the end of its output: a child of its own may hold that open. */
static int supervise(const struct aps_forker *forker, struct aps_child *child)
{
    int message = NO_MESSAGE;
    do {
        struct pollfd watched[4] = {{.fd = child->pipes[0][0], .events = POLLIN},
                                    {.fd = child->pipes[1][0], .events = POLLIN},
                                    {.fd = forker->socket, .events = POLLIN}};
        aps_events_wait(watched, 3, APS_NEVER);
        for (int stream = 0; stream < 2; stream++)
            if (watched[stream].revents)
                aps_gather_output(forker, child, stream);
        if (aps_stop_signal())
            return PROGRAM_IS_GONE;
        if (watched[2].revents)
            message = receive(forker);
    } while (message == NO_MESSAGE && !aps_process_has_ended(child->pid));
    return message;
}

static bool find_execution(struct loaded_ir *loaded, struct aps_task *task)
{
    if (!task->ir_file.path)
        return true;
    if (loaded->serial != task->ir_file.serial) {
        aps_arena_release(&loaded->arena);
        loaded->serial = task->ir_file.serial;
        struct aps_diagnostics diagnostics = {.path = task->ir_file.path};
        const char *text = aps_read_text(&loaded->arena, &diagnostics, APS_IR_LIMIT_MIB);
        loaded->feature = aps_ir_read(&loaded->arena, text, &diagnostics);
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

static bool prepare_task(const struct aps_forker *forker, struct loaded_ir *loaded,
                         struct aps_child *child)
{
    struct aps_task *task = &forker->exchange->task;
    bool lacks_ir = task->ir_file.path && task->ir_file.serial != loaded->serial;
    if (child->pid && (lacks_ir || aps_process_has_ended(child->pid)))
        aps_discard_child(child);
    return find_execution(loaded, task) && (child->pid || aps_fork_child(forker, child, NULL));
}

/* Returns the message that cut it short, if any. */
static int run_task(const struct aps_forker *forker, struct loaded_ir *loaded,
                    struct aps_child *next)
{
    if (!prepare_task(forker, loaded, next)) {
        forker->exchange->start_error = errno;
        say_done(forker);
        return NO_MESSAGE;
    }
    struct aps_child running = *next;
    *next = APS_NO_CHILD;
    aps_start_child(forker, &running);
    aps_fork_child(forker, next, &running); /* if it fails, the next task tries again */

    int message = supervise(forker, &running);
    forker->exchange->was_cancelled = message != NO_MESSAGE;
    aps_finish_child(forker, &running);
    if (message != PROGRAM_IS_GONE)
        say_done(forker);
    aps_discard_child(&running);
    aps_kill_orphans(); /* in case it only seemed to have run alone; no one waits for this */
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

/* What executions inherit is set up here, once, since each fork pays for what it does itself. */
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
    struct aps_child next = APS_NO_CHILD;
    int message = aps_events_init() ? NO_MESSAGE : PROGRAM_IS_GONE;
    if (message == NO_MESSAGE)
        say_done(forker);
    while (message != PROGRAM_IS_GONE && message != APS_PLEASE_FINISH) {
        message = await_message(forker);
        if (message == APS_PLEASE_RUN)
            message = run_task(forker, &loaded, &next);
    }
    aps_discard_child(&next);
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
