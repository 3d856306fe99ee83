/* The host's end of the link to one run of a device. wire.h has the protocol. */
#ifndef APS_RUNTIME_DEVICE_LINK_H
#define APS_RUNTIME_DEVICE_LINK_H

#include <stdatomic.h>

#include "os/capture.h"
#include "protocol/status.h"
#include "runtime/device/command.h"
#include "runtime/device/fields.h"
#include "runtime/device/wire.h"

struct aps_order {
    enum aps_order_kind kind;
    size_t count; /* of its numbers */
    uint64_t numbers[3];
    struct aps_span bytes;
};

struct aps_link {
    /* The caller sets these three, and leaves the rest zero. */
    int64_t deadline;
    struct aps_capture *output; /* NULL: test output goes to stdout */
    _Atomic int64_t *overdue;   /* see `link_overdue` in log.h; may be NULL */

    struct aps_device_command command;
    bool is_open, was_greeted, shares_core;
    uint64_t fingerprint;

    struct aps_span unread;
    size_t mark_length; /* how much of a mark the last bytes could be */
    unsigned sum;       /* of the frames so far */

    struct aps_arena arena;  /* emptied by each exchange */
    struct aps_frame frame;  /* the last one */
    bool order_was_accepted; /* and not cut short by that frame */

    /* Why it has closed by itself. */
    enum aps_test_status status;
    const char *fault;
};

/*
 * The next two return false after closing the link, with `status` and `fault` set. The status is a
 * crash only if the device was seen to end or to reset, and never for a fault of the link.
 */

/* Starts the command, and waits for the hello. */
bool aps_link_open(struct aps_link *link, const char *command);

/* Sends the order, and waits for the next frame. */
bool aps_link_exchange(struct aps_link *link, const struct aps_order *order);

/* Closes it in the same way, for a fault that the caller has found. Returns false. */
bool aps_link_fail(struct aps_link *link, enum aps_test_status status, const char *format, ...)
    APS_PRINTF(3, 4);

/* Fails unless the frame had just the fields that were taken, and they made sense. */
bool aps_link_check_frame(struct aps_link *link, bool made_sense);

/* Stops the device, and frees the frame and the fault. */
void aps_link_release(struct aps_link *link);

#endif
