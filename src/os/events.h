/* What a process that supervises others waits for: pipes, children, deadlines and signals. */
#ifndef APS_OS_EVENTS_H
#define APS_OS_EVENTS_H

#include <poll.h>

#include "base/text.h"

/*
 * From now on SIGINT, SIGTERM, SIGHUP and SIGQUIT are only noted, and a broken pipe is a write
 * error.
 */
bool aps_events_init(void);

/* In a forked child: gives the signals back the actions and the mask that they had before. */
void aps_events_release(void);

/*
 * Ctrl-Z reaches only the terminal's process group. From now on aps_events_wait() answers it by
 * calling `forward` with SIGTSTP, stopping this process, and then calling it with SIGCONT.
 * aps_now() stands still meanwhile, so no deadline passes.
 */
void aps_events_on_pause(void (*forward)(int signal, void *context), void *context);

/* The last of those four signals that arrived, or 0. */
int aps_stop_signal(void);
void aps_clear_stop_signal(void);

/* If one arrived, ends the process by it, as the sender expects. */
void aps_obey_stop_signal(void);

/*
 * Returns when a descriptor is ready, a child has ended, a signal has come or the deadline has
 * passed. `watched` needs room for one entry more than `count`.
 */
void aps_events_wait(struct pollfd *watched, size_t count, int64_t deadline);

/* Both ends close on exec; the one at index `own_end` never blocks. */
bool aps_open_pipe(int ends[2], int own_end);

/* The bytes are valid until the next call. At its end the pipe is closed and set to -1. */
struct aps_span aps_read_pipe(int *pipe);

/* Closes the descriptor unless it is -1, and sets it to that. */
void aps_close(int *fd);

/* Keeps a closed standard stream failing, and out of reach of the next open(). */
void aps_guard_standard_streams(void);

#endif
