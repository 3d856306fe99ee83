/*
 * A slot is one worker, as the test program sees it. It does one thing at a time: its before-all
 * hooks, an execution, or its after-all hooks. Each is started by a call that does not wait, and
 * ends in an outcome. task.h shows the processes behind it.
 */
#ifndef APS_RUNTIME_PROCESS_SLOT_H
#define APS_RUNTIME_PROCESS_SLOT_H

#include "runtime/execute/execute.h"
#include "runtime/execute/outcome.h"
#include "runtime/process/forker.h"

enum aps_slot_state {
    APS_SLOT_CLOSED,
    APS_SLOT_OPENING,
    APS_SLOT_IDLE,
    APS_SLOT_BUSY,
    APS_SLOT_CLOSING
};

struct aps_slot {
    struct aps_forker forker;  /* with our end of the socket */
    bool no_fork;              /* all runs in this process, inside the call that starts it */
    struct aps_executor hooks; /* only then */
    FILE *hooks_out; /* if set, their output is captured, and then shown here and on stderr */
    struct aps_streams hooks_streams;

    enum aps_slot_state state;
    pid_t process;
    bool has_skipped; /* in its before-all hooks */
    bool has_ended;   /* what it was doing */
    struct aps_ending ending;
    int64_t limit, deadline;
    bool is_interrupted, is_cancelled;
    struct aps_spool_range spooled; /* by the last execution */

    struct aps_arena arena;
    struct aps_strings files_for_failure; /* that the before-all hooks named */
};

/* False with errno set. Release it either way. */
bool aps_slot_init(struct aps_slot *slot, struct aps_host host, enum aps_output_route route,
                   bool no_fork);
void aps_slot_release(struct aps_slot *slot);

/* `leave_behind` runs first in the new process, to close what belongs to the test program. */
void aps_slot_open(struct aps_slot *slot, int64_t limit, void (*leave_behind)(void *),
                   void *context);
void aps_slot_start(struct aps_slot *slot, const struct aps_task *task, int64_t deadline,
                    int64_t limit);
void aps_slot_close(struct aps_slot *slot, int64_t limit);

/* Each takes APS_SLOT_WATCHES entries. Check after every wait, whatever has ended that. */
enum { APS_SLOT_WATCHES = 1 + APS_STREAM_COUNT };
int64_t aps_slot_watch(const struct aps_slot *slot, struct pollfd *watched); /* its deadline */
void aps_slot_check(struct aps_slot *slot, const struct pollfd *watched);

/* Ends what it is doing soon. After hooks and cleanups still get APS_TIME_TO_CLEAN_UP. */
#define APS_TIME_TO_CLEAN_UP (3 * APS_SECOND)
void aps_slot_interrupt(struct aps_slot *slot);

/* In another slot's process: closes what belongs to the test program. */
void aps_slot_leave_behind(struct aps_slot *slot);

/* Once `has_ended`. The slot is then idle, or closed if its process is gone. */
struct aps_outcome aps_slot_finish(struct aps_slot *slot, struct aps_arena *arena);

/* Sends the signal to all that the slot runs. */
void aps_slot_signal(const struct aps_slot *slot, int signal);

#endif
