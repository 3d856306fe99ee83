#include "runtime/process/child.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "os/events.h"
#include "os/platform.h"
#include "os/process.h"
#include "runtime/execute/execute.h"
#include "runtime/process/ending.h"

enum { MOST_READS_TO_DRAIN = 64 };

static bool streams_go_to_one_place(void)
{
    struct stat out, error;
    return fstat(STDOUT_FILENO, &out) == 0 && fstat(STDERR_FILENO, &error) == 0 &&
           out.st_dev == error.st_dev && out.st_ino == error.st_ino;
}

static bool open_output(const struct aps_forker *forker, struct aps_child *child)
{
    if (forker->route == APS_PASS_OUTPUT_ON)
        return true;
    bool needs_two = forker->route == APS_SPOOL_OUTPUT && !streams_go_to_one_place();
    return aps_open_pipe(child->pipes[0], 0) && (!needs_two || aps_open_pipe(child->pipes[1], 0));
}

bool aps_gather_output(const struct aps_forker *forker, struct aps_child *child, int stream)
{
    struct aps_span bytes = aps_read_pipe(&child->pipes[stream][0]);
    aps_capture_add(&child->capture, bytes);
    if (bytes.length && forker->route == APS_SPOOL_OUTPUT) {
        struct aps_spooled heading = {stream ? STDERR_FILENO : STDOUT_FILENO, bytes.length};
        struct iovec pieces[] = {{&heading, sizeof heading}, {(char *)bytes.start, bytes.length}};
        errno = ENOSPC;
        if (writev(forker->spool, pieces, 2) != (ssize_t)(sizeof heading + bytes.length))
            forker->exchange->start_error = errno;
    }
    return bytes.length > 0;
}

static void drain_output(const struct aps_forker *forker, struct aps_child *child)
{
    for (int stream = 0; stream < 2; stream++) {
        aps_close(&child->pipes[stream][1]); /* only now, or the exit would wake us twice */
        for (int reads = 0; reads < MOST_READS_TO_DRAIN; reads++)
            if (!aps_gather_output(forker, child, stream))
                break;
    }
    if (child->capture.length == 0)
        return;
    struct aps_arena arena = {0};
    snprintf(forker->exchange->output, sizeof forker->exchange->output, "%s",
             aps_capture_take(&child->capture, &arena));
    aps_arena_release(&arena);
}

/* The gate also closes if the forker dies. */
static bool await_start(const struct aps_forker *forker, struct aps_child *child)
{
    pid_t own_pid = getpid();
    close(child->gate[1]);
    while (read(child->gate[0], &(char){0}, 1) < 0 && errno == EINTR)
        continue;
    close(child->gate[0]);
    return forker->exchange->execution == own_pid;
}

/* It ends with exit(), so that coverage data is written and leaks are looked for. */
_Noreturn static void become_execution(const struct aps_forker *forker, struct aps_child *child)
{
    aps_die_with_parent();
    aps_events_release();
    close(forker->socket);
    if (forker->spool >= 0)
        close(forker->spool);
    for (int stream = 0; stream < 2 && child->pipes[stream][1] >= 0; stream++) {
        if (stream == 0)
            dup2(child->pipes[0][1], STDOUT_FILENO);
        dup2(child->pipes[stream][1], STDERR_FILENO);
        close(child->pipes[stream][0]);
        close(child->pipes[stream][1]);
    }
    if (!await_start(forker, child))
        _exit(0);

    struct aps_task task = forker->exchange->task;
    setpgid(0, 0);
    aps_report_end_to(forker->log);
    aps_execute(&(struct aps_run){.host = &forker->host,
                                  .task = &task,
                                  .log = forker->log,
                                  .scratch_dir = forker->exchange->scratch_dir});
    exit(0);
}

static void close_pipes(struct aps_child *child)
{
    for (int end = 0; end < 2; end++) {
        aps_close(&child->gate[end]);
        aps_close(&child->pipes[0][end]);
        aps_close(&child->pipes[1][end]);
    }
}

/* Returns its wait status. */
static int end_child(struct aps_child *child)
{
    int status = child->pid > 0 ? aps_process_finish(child->pid) : 0;
    aps_forget_child(child->pid);
    child->pid = 0;
    return status;
}

void aps_discard_child(struct aps_child *child)
{
    end_child(child);
    close_pipes(child);
}

bool aps_fork_child(const struct aps_forker *forker, struct aps_child *child,
                    struct aps_child *running)
{
    bool is_open = open_output(forker, child) && aps_open_pipe(child->gate, 1);
    child->pid = is_open ? fork() : -1;
    if (child->pid == 0) {
        if (running)
            close_pipes(running);
        become_execution(forker, child);
    }
    if (child->pid < 0) {
        int error = errno;
        aps_discard_child(child);
        errno = error;
        return false;
    }
    aps_spare_child(child->pid);
    return true;
}

/* A write would tell Linux that we are about to sleep, and it would queue the child on our core. */
void aps_start_child(const struct aps_forker *forker, struct aps_child *child)
{
    forker->exchange->execution = child->pid;
    aps_close(&child->gate[1]);
}

void aps_finish_child(const struct aps_forker *forker, struct aps_child *child)
{
    forker->exchange->wait_status = end_child(child);
    forker->exchange->execution = 0;
    if (!forker->log->ran_alone)
        aps_kill_orphans();
    drain_output(forker, child);
}
