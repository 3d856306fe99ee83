#include "runtime/process/forker.h"

#include <errno.h>
#include <fcntl.h>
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
#include "runtime/process/ending.h"

enum { NO_MESSAGE = 0, PROGRAM_IS_GONE = -1 };

/* Tells the next execution to start, and is blocked until then. A pipe for each costs more. */
#define START_SIGNAL APS_INTERRUPT_SIGNAL

struct loaded_ir {
    struct aps_arena arena;
    size_t serial;
    const struct aps_feature *feature;
};

struct server {
    const struct aps_forker *forker;
    struct aps_streams streams; /* of one execution after another */
    int children;               /* for aps_count_children() */
    pid_t pid;
    sigset_t program_mask; /* the signals that were blocked before we blocked any */

    /* Forked while the execution before it ran, so that no run waits for a fork; or 0. */
    pid_t next;
    struct loaded_ir loaded;
};

void aps_remove_scratch_dir(const struct aps_host *host, char *path)
{
    if (!*path)
        return;
    /* The test could write to the path, so it is checked before it is trusted. */
    path[PATH_MAX - 1] = '\0';
    size_t length = strlen(host->scratch_root);
    if (strncmp(path, host->scratch_root, length) == 0 &&
        aps_starts_with(path + length, "/aps-scratch-"))
        aps_remove_tree(path);
    *path = '\0';
}

static sigset_t set_of(int number)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    return set;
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

static void spool_output(void *context, int descriptor, struct aps_span bytes)
{
    const struct aps_forker *forker = context;
    if (!aps_spool_add(forker->spool, descriptor, bytes))
        forker->exchange->start_error = errno;
}

/* Returns NO_MESSAGE also when a child has ended, or has printed something. */
static int await_message(struct server *server)
{
    struct pollfd watched[1 + APS_STREAM_COUNT + 1] = {{server->forker->socket, POLLIN, 0}};
    aps_streams_watch(&server->streams, watched + 1);
    aps_events_wait(watched, 1 + APS_STREAM_COUNT, APS_NEVER);
    aps_streams_read(&server->streams, watched + 1);
    if (aps_stop_signal())
        return PROGRAM_IS_GONE;
    return watched[0].revents ? receive(server->forker) : NO_MESSAGE;
}

/* SIGCHLD is blocked at other times: a short execution is over before we would wait for it. */
static int await_message_or_child(struct server *server)
{
    sigset_t children = set_of(SIGCHLD);
    sigprocmask(SIG_UNBLOCK, &children, NULL);
    int message = await_message(server);
    sigprocmask(SIG_BLOCK, &children, NULL);
    return message;
}

static void await_start(const struct server *server)
{
    const struct aps_exchange *exchange = server->forker->exchange;
    sigset_t start = set_of(START_SIGNAL);
    do {
        if (getppid() != server->pid)
            _exit(0);
        sigwait(&start, &(int){0});
    } while (exchange->execution != getpid());
    sigprocmask(SIG_SETMASK, &server->program_mask, NULL);
    if (exchange->is_interrupted)
        _exit(0);
}

/* It ends with exit(), so that coverage data is written and leaks are looked for. */
_Noreturn static void become_execution(struct server *server)
{
    const struct aps_forker *forker = server->forker;
    aps_die_with_parent();
    aps_events_release();
    aps_streams_close_readers(&server->streams);
    aps_close(&server->children);
    close(forker->socket);
    if (forker->spool >= 0)
        close(forker->spool);
    aps_report_end_to(forker->log);
    await_start(server);

    /* The heap's free memory is scattered, and each page that is written to has to be copied. */
    _Alignas(max_align_t) char pool[2048];
    struct aps_task task = forker->exchange->task;
    aps_execute(&(struct aps_executor){.arena = {.pool = pool, .pool_size = sizeof pool},
                                       .host = &forker->host,
                                       .task = &task,
                                       .log = forker->log,
                                       .scratch_dir = forker->exchange->scratch_dir});
    exit(0);
}

/* False with errno set. */
static bool fork_next(struct server *server)
{
    pid_t child = fork();
    if (child == 0)
        become_execution(server);
    server->next = child > 0 ? child : 0;
    return child > 0;
}

static void discard_next(struct server *server)
{
    if (server->next)
        aps_process_finish(server->next);
    server->next = 0;
}

static bool has_left_no_process(const struct server *server)
{
    return aps_count_children(server->children) == (server->next ? 2 : 1);
}

static bool has_announced_exit(const struct server *server)
{
    return server->forker->exchange->is_exiting && has_left_no_process(server);
}

/* Kills what is left of it, and returns its wait status. Mostly nothing is left. */
static int finish_execution(struct server *server, pid_t execution, bool has_ended)
{
    int status;
    if (has_ended && has_left_no_process(server) && waitpid(execution, &status, 0) == execution)
        return status;
    status = aps_process_finish(execution);
    aps_spare_child(server->next);
    aps_kill_orphans();
    aps_forget_child(server->next);
    return status;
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
    if (!feature || !aps_has_execution(feature, scenario, row))
        return false;
    task->execution = aps_execution_at(feature, scenario, row);
    return true;
}

static bool prepare_task(struct server *server)
{
    struct aps_task *task = &server->forker->exchange->task;
    bool lacks_ir = task->ir_file.path && task->ir_file.serial != server->loaded.serial;
    if (server->next && (lacks_ir || aps_process_has_ended(server->next)))
        discard_next(server);
    return find_execution(&server->loaded, task) && (server->next || fork_next(server));
}

/* Returns the message that cut it short, if any. */
static int run_task(struct server *server)
{
    struct aps_exchange *exchange = server->forker->exchange;
    if (!prepare_task(server)) {
        exchange->start_error = errno;
        say_done(server->forker);
        return NO_MESSAGE;
    }
    pid_t execution = server->next;
    exchange->is_exiting = false;
    exchange->execution = execution;
    setpgid(execution, execution); /* only now, so that aps_slot_signal() cannot miss it */
    aps_signal_own(execution, START_SIGNAL);
    fork_next(server); /* if it fails, the next task tries again */

    /* It waits for the process, not for the end of its output, which a child may hold open. */
    int message = NO_MESSAGE;
    bool is_early = false;
    while (message == NO_MESSAGE && !(is_early = has_announced_exit(server)) &&
           !aps_process_has_ended(execution))
        message = await_message_or_child(server);
    exchange->was_cancelled = message != NO_MESSAGE;
    if (is_early) {
        aps_signal_own(execution, SIGKILL); /* it may have other threads */
        exchange->wait_status = 0;
    } else {
        exchange->wait_status = finish_execution(server, execution, message == NO_MESSAGE);
    }
    exchange->execution = 0;
    aps_streams_take(&server->streams, exchange->output);
    if (message != PROGRAM_IS_GONE)
        say_done(server->forker);
    if (is_early) /* the next one must not start beside it */
        waitpid(execution, NULL, 0);

    /* The pipes serve the next execution too, and this one may have made them non-blocking. */
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO && server->streams.readers[0] >= 0;
         stream++)
        fcntl(stream, F_SETFL, 0);
    return message;
}

/* What executions inherit is set up here, once, since each fork pays for what it does itself. */
_Noreturn static void become_forker(struct aps_forker *forker)
{
    static char stdout_buffer[BUFSIZ];
    setvbuf(stdout, stdout_buffer, _IOLBF, sizeof stdout_buffer);
    signal(SIGTTOU, SIG_IGN); /* executions are not in the terminal's process group */
    aps_adopt_orphans();
    aps_part_from_parent();
    aps_watch_signals();
    aps_heed_interrupt(&forker->exchange->is_interrupted);
    if (forker->answers_early)
        aps_announce_exit_in(&forker->exchange->is_exiting);
    aps_guard_forks();
    aps_arena_release(forker->host.rows);
    aps_return_free_memory();

    struct server server = {forker, APS_NO_STREAMS, .children = aps_watch_children(),
                            .pid = getpid()};
    sigset_t start = set_of(START_SIGNAL), children = set_of(SIGCHLD);
    sigprocmask(SIG_BLOCK, &start, &server.program_mask);
    server.streams.copy = forker->route == APS_SPOOL_OUTPUT ? spool_output : NULL;
    server.streams.context = forker;
    int message = PROGRAM_IS_GONE;
    if (aps_events_init() && aps_streams_open(&server.streams, forker->route)) {
        sigprocmask(SIG_BLOCK, &children, NULL);
        aps_streams_redirect(&server.streams);
        say_done(forker);
        message = NO_MESSAGE;
    }
    while (message != PROGRAM_IS_GONE && message != APS_PLEASE_FINISH) {
        message = await_message(&server);
        if (message == APS_PLEASE_RUN)
            message = run_task(&server);
    }
    discard_next(&server);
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
    struct aps_executor hooks = {
        .host = &forker->host, .log = forker->log, .scratch_dir = exchange->hooks_scratch_dir};
    signal(SIGTTOU, SIG_IGN);
    aps_adopt_orphans();
    aps_part_from_parent();
    aps_heed_interrupt(&exchange->is_interrupted);
    size_t threads = aps_thread_count();

    aps_end_all_with_parent(test_program, true);
    aps_run_before_all(&hooks);
    aps_end_all_with_parent(test_program, false);
    exchange->hooks_started_threads = aps_thread_count() > threads;

    if (!run_forker(forker)) {
        aps_kill_orphans();
        aps_remove_scratch_dir(&forker->host, exchange->hooks_scratch_dir);
        aps_signal_own(0, SIGKILL);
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
    become_forker(forker);
}
