/* Asks a device for its handlers, hooks and parameter types. */
#include <limits.h>
#include <stdlib.h>

#include "os/clock.h"
#include "protocol/protocol.h"
#include "runtime/device/device.h"
#include "runtime/device/link.h"
#include "runtime/execute/libraries.h"

static bool can_run_on_device(uint64_t kind)
{
    return kind == APS_STEP_ || kind == APS_EXPR_ || kind == APS_REGEX_ || kind == APS_TYPE_ ||
           kind == APS_BEFORE_ || kind == APS_AFTER_ || kind == APS_BEFORE_STEP_ ||
           kind == APS_AFTER_STEP_;
}

static bool take_entries(struct aps_link *link, struct aps_device *device, struct aps_arena *arena)
{
    struct aps_frame *frame = &link->frame;
    frame->arena = arena;
    if (frame->kind == APS_FRAME_STOP)
        return aps_link_fail(link, APS_TEST_NOT_STARTED, "%s", aps_take_stop(frame).message);
    bool makes_sense = frame->kind == APS_FRAME_ENTRIES;
    for (struct aps_entry_ *last = NULL; makes_sense && frame->rest.length > 0;) {
        struct aps_entry_ *entry = APS_NEW(arena, struct aps_entry_, 1);
        uint64_t kind = aps_take_number(frame);
        entry->line = (int)(aps_take_number(frame) & INT_MAX);
        entry->text = aps_take_text(frame);
        entry->detail = aps_take_text(frame);
        entry->tags = aps_take_text(frame);
        entry->file = aps_take_text(frame);
        entry->kind = (enum aps_kind_)kind;
        entry->body = aps_run_on_device;
        if (kind < APS_AFTER_ALL_ + 1 && !can_run_on_device(kind))
            return aps_link_fail(link, APS_TEST_NOT_STARTED,
                                 "%s was compiled for the device without -DAPS_DEVICE",
                                 entry->file ? entry->file : "a file");
        makes_sense = can_run_on_device(kind) && entry->text && entry->file;
        if (last)
            last->next = entry;
        else
            device->entries = entry;
        last = entry;
    }
    return aps_link_check_frame(link, makes_sense);
}

static const char *describe_fault(const struct aps_link *link, struct aps_arena *arena,
                                  int64_t limit)
{
    const char *fault = aps_format(arena, "%s", link->fault);
    if (link->status == APS_TEST_TIMED_OUT)
        fault = aps_format(arena, "%s within %s; does `put` send each byte at once?", fault,
                           aps_format_limit(arena, limit));
    if (link->output->length == 0)
        return fault;
    return aps_format(arena, "%s\nThe device printed:\n%s", fault,
                      aps_capture_take(link->output, arena));
}

const char *aps_fetch_entries(struct aps_device *device, struct aps_arena *arena, int64_t limit)
{
    static const struct aps_adapter_ starter = {"device", .set_up = aps_start_device};
    aps_add_adapter(&starter);

    struct aps_capture output = {0};
    struct aps_link link = {.deadline = aps_time_sum(aps_now(), limit), .output = &output};
    setenv(APS_WORKER_VARIABLE, "0", false); /* the command may pick a board by it */
    bool is_fetched = aps_link_open(&link, device->command) &&
                      aps_link_exchange(&link, &(struct aps_order){.kind = APS_ORDER_LIST}) &&
                      take_entries(&link, device, arena);
    device->fingerprint = link.fingerprint;
    const char *fault = is_fetched ? NULL : describe_fault(&link, arena, limit);
    aps_link_release(&link);
    aps_capture_release(&output);
    return fault;
}
