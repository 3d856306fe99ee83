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

/* Bytes of a slot's spool. */
struct aps_spool_range {
    int spool;
    off_t start, end;
};

struct aps_slot {
    struct aps_forker forker; /* with our end of the socket */
    bool no_fork;             /* all runs in this process, inside the call that starts it */
    struct aps_run hooks;     /* only then */

    enum aps_slot_state state;
    pid_t process;
    bool has_skipped; /* in its before-all hooks */
    bool has_ended;   /* what it was doing */
    struct aps_ending ending;
    int64_t limit, deadline;
    enum aps_test_status cancelled_as;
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

bool aps_slot_is_working(const struct aps_slot *slot);

/* Call it when its socket is readable, a child has ended, or its deadline has passed. */
void aps_slot_check(struct aps_slot *slot, bool socket_is_readable);

/* Ends what it is doing soon, as timed out or as interrupted. */
void aps_slot_cancel(struct aps_slot *slot, enum aps_test_status as);

/* Once `has_ended`. The slot is then idle, or closed if its process is gone. */
struct aps_outcome aps_slot_finish(struct aps_slot *slot, struct aps_arena *arena);

/* Sends the signal to all that the slot runs. */
void aps_slot_signal(const struct aps_slot *slot, int signal);

/* Writes what an execution printed to our stdout and stderr. */
void aps_replay_output(struct aps_spool_range range, FILE *out);

#endif
