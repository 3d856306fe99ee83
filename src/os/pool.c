#include "os/pool.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/clock.h"
#include "os/events.h"
#include "os/process.h"

enum { LONGEST_LINE = 24 << 20, WATCHED_PER_CHILD = 4 };

#define TIME_TO_STOP (250 * APS_MILLISECOND)

/* After Ctrl-C, a test program gives its after hooks and its after-all hooks 3 s each. */
#define TIME_TO_CLEAN_UP (7 * APS_SECOND)

extern char **environ;

struct pipes {
    int input[2], lines[2], output[2];
};

static bool open_pipes(struct pipes *pipes, enum child_streams streams)
{
    *pipes = (struct pipes){{-1, -1}, {-1, -1}, {-1, -1}};
    if (streams == CONVERSING &&
        !(aps_open_pipe(pipes->input, 1) && aps_open_pipe(pipes->lines, 0)))
        return false;
    return streams == INHERITED || aps_open_pipe(pipes->output, 0);
}

static void redirect(posix_spawn_file_actions_t *actions, const struct pipes *pipes,
                     enum child_streams streams)
{
    if (streams == CONVERSING)
        posix_spawn_file_actions_adddup2(actions, pipes->input[0], STDIN_FILENO);
    else
        posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    if (streams == INHERITED)
        return;
    posix_spawn_file_actions_adddup2(
        actions, streams == CONVERSING ? pipes->lines[1] : pipes->output[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(actions, pipes->output[1], STDERR_FILENO);
}

/* Returns 0 or an error number. */
static int launch(pid_t *pid, char *const *argv, char *const *environment,
                  const struct pipes *pipes, enum child_streams streams)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    redirect(&actions, pipes, streams);

    sigset_t ignored_here;
    sigemptyset(&ignored_here);
    sigaddset(&ignored_here, SIGPIPE);
    sigaddset(&ignored_here, SIGXFSZ); /* so that a size limit is never taken for a failed test */
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &ignored_here);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);

    int error = posix_spawnp(pid, argv[0], &actions, &attributes, argv,
                             environment ? environment : environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static void close_pipes(struct child *child)
{
    aps_close(&child->input_pipe);
    aps_close(&child->lines_pipe);
    aps_close(&child->output_pipe);
}

static struct child *spawn(struct pool *pool, struct aps_strings command, char *const *environment,
                           enum child_streams streams, struct guard *guard)
{
    char **argv = aps_allocated(calloc(command.count + 1, sizeof *argv));
    memcpy(argv, command.items, command.count * sizeof *argv);
    struct pipes pipes;
    struct child child = {.deadline = APS_NEVER, .guard = guard, .next = pool->children};
    int error;
    if (!open_pipes(&pipes, streams))
        error = errno;
    else if (guard)
        error = guard_launch(guard, &child.pid, argv, environ,
                             (int[]){pipes.input[0], pipes.lines[1], pipes.output[1]});
    else
        error = launch(&child.pid, argv, environment, &pipes, streams);
    free(argv);
    aps_close(&pipes.input[0]);
    aps_close(&pipes.lines[1]);
    aps_close(&pipes.output[1]);
    child.input_pipe = pipes.input[1];
    child.lines_pipe = pipes.lines[0];
    child.output_pipe = pipes.output[0];
    if (error) {
        close_pipes(&child);
        errno = error;
        return NULL;
    }
    pool->children = aps_allocated(malloc(sizeof child));
    *pool->children = child;
    return pool->children;
}

struct child *pool_spawn(struct pool *pool, struct aps_strings command, char *const *environment,
                         enum child_streams streams)
{
    return spawn(pool, command, environment, streams, NULL);
}

struct child *pool_spawn_worker(struct pool *pool, struct aps_strings command, struct guard *guard)
{
    return spawn(pool, command, NULL, CONVERSING, guard);
}

static void send_some(struct child *child)
{
    ssize_t sent = child->unsent.length
                       ? write(child->input_pipe, child->unsent.start, child->unsent.length)
                       : 0;
    if (sent > 0)
        child->unsent = aps_span_after(child->unsent, (size_t)sent);
    else if (sent < 0 && errno != EAGAIN && errno != EINTR)
        child->unsent.length = 0;
    if (child->hang_up && child->unsent.length == 0)
        aps_close(&child->input_pipe);
}

void child_send(struct child *child, struct aps_span bytes)
{
    child->unsent = bytes;
    send_some(child);
}

void child_hang_up(struct child *child)
{
    child->hang_up = true;
    send_some(child);
}

void child_stop(struct child *child)
{
    if (child->ended || child->stopping)
        return;
    child->stopping = true;
    child->deadline =
        aps_now() + (child->cleans_up && aps_stop_signal() ? TIME_TO_CLEAN_UP : TIME_TO_STOP);
    kill(-child->pid, SIGTERM);
}

void pool_stop_all(struct pool *pool)
{
    for (struct child *child = pool->children; child; child = child->next)
        child_stop(child);
}

void pool_signal_all(struct pool *pool, int signal)
{
    for (struct child *child = pool->children; child; child = child->next)
        if (!child->ended)
            kill(-child->pid, signal);
}

static bool read_lines(struct child *child)
{
    if (child->lines.length - child->lines.taken <= LONGEST_LINE)
        return aps_lines_read(&child->lines, &child->lines_pipe);
    child->flooded = true;
    aps_close(&child->lines_pipe);
    child_stop(child);
    return false;
}

static void finish(struct child *child)
{
    child->status = aps_process_finish(child->pid);
    child->ended = true;
    while (read_lines(child))
        continue;
    aps_capture_drain(&child->output, &child->output_pipe);
    close_pipes(child);
    if (child->guard)
        guard_release(child->guard);
}

static void serve(struct child *child, const struct pollfd *ready)
{
    if (ready[0].revents)
        send_some(child);
    if (ready[1].revents)
        read_lines(child);
    if (ready[2].revents)
        aps_capture_read(&child->output, &child->output_pipe);
    if (child->guard)
        guard_serve(child->guard, ready[3].revents);

    bool overdue = aps_now() >= child->deadline;
    if (aps_process_has_ended(child->pid) || (overdue && child->stopping)) {
        finish(child);
    } else if (overdue) {
        child->timed_out = true;
        child_stop(child);
    }
}

void pool_wait(struct pool *pool, int64_t deadline)
{
    struct aps_arena arena = {0};
    APS_LIST(struct pollfd) watched = {0};
    for (const struct child *child = pool->children; child; child = child->next) {
        if (child->ended)
            continue;
        *APS_APPEND(&arena, watched) =
            (struct pollfd){child->unsent.length ? child->input_pipe : -1, POLLOUT, 0};
        *APS_APPEND(&arena, watched) = (struct pollfd){child->lines_pipe, POLLIN, 0};
        *APS_APPEND(&arena, watched) = (struct pollfd){child->output_pipe, POLLIN, 0};
        *APS_APPEND(&arena, watched) =
            (struct pollfd){child->guard ? guard_descriptor(child->guard) : -1, POLLIN, 0};
        deadline = aps_earlier(deadline, child->deadline);
        if (child->guard)
            deadline = aps_earlier(deadline, guard_deadline(child->guard));
    }
    APS_APPEND(&arena, watched)->fd = -1;
    aps_events_wait(watched.items, watched.count - 1, deadline);

    const struct pollfd *ready = watched.items;
    for (struct child *child = pool->children; child; child = child->next) {
        if (!child->ended) {
            serve(child, ready);
            ready += WATCHED_PER_CHILD;
        }
    }
    aps_arena_release(&arena);
}

void pool_await(struct pool *pool, struct child *child)
{
    while (!child->ended) {
        if (aps_stop_signal())
            child_stop(child);
        pool_wait(pool, APS_NEVER);
    }
}

void pool_release(struct pool *pool, struct child *child)
{
    child_stop(child);
    pool_await(pool, child);

    struct child **link = &pool->children;
    while (*link != child)
        link = &(*link)->next;
    *link = child->next;
    aps_lines_release(&child->lines);
    aps_capture_release(&child->output);
    free(child);
}
