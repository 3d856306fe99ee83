/* Child processes under one event loop. Each leads a process group, which ends with it. */
#ifndef APS_OS_POOL_H
#define APS_OS_POOL_H

#include <sys/types.h>

#include "os/capture.h"
#include "os/confine/confine.h"
#include "os/lines.h"

enum child_streams {
    CAPTURED,   /* stdout and stderr go to `output` */
    CONVERSING, /* stdin is ours to write, stdout goes to `lines`, and stderr to `output` */
    INHERITED,
};

struct child {
    bool ended;
    int status;       /* from waitpid(), once it has ended */
    int64_t deadline; /* when it will be stopped; the owner may move it */
    bool cleans_up;   /* set by the owner: after a stop signal, it is given time for that */
    bool timed_out;
    bool flooded; /* it was stopped for a line too long to hold */
    struct aps_lines lines;
    struct aps_capture output;

    pid_t pid;
    struct guard *guard; /* or NULL */
    bool stopping;
    int input_pipe, lines_pipe, output_pipe;
    struct aps_span unsent;
    bool hang_up;
    struct child *next;
};

/* A zeroed struct is empty. It needs aps_events_init(). */
struct pool {
    struct child *children;
};

/* `environment` may be NULL for our own. Returns NULL with errno set. */
struct child *pool_spawn(struct pool *pool, struct aps_strings command, char *const *environment,
                         enum child_streams streams);

/* The same for a worker, which is CONVERSING. With a guard, its command starts with a path. */
struct child *pool_spawn_worker(struct pool *pool, struct aps_strings command, struct guard *guard);

/* Waits until something happens, or until `deadline`, and serves every child. */
void pool_wait(struct pool *pool, int64_t deadline);

/* Waits for the child's end. A stop signal stops it. */
void pool_await(struct pool *pool, struct child *child);

/* Stops the child if it is still running, and frees it. */
void pool_release(struct pool *pool, struct child *child);

/* `bytes` must stay valid until they are sent, or the child is released. */
void child_send(struct child *child, struct aps_span bytes);

/* Closes the child's stdin once everything is sent. */
void child_hang_up(struct child *child);

/* SIGTERM, so that a test program can end its execution; SIGKILL follows. */
void child_stop(struct child *child);
void pool_stop_all(struct pool *pool);

/* To the group of each child that is still running. */
void pool_signal_all(struct pool *pool, int signal);

#endif
