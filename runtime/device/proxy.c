/* Stands in for the handlers within an execution: has the device run them, and serves it. */
#include <inttypes.h>
#include <string.h>

#include "os/clock.h"
#include "runtime/device/device.h"
#include "runtime/device/link.h"
#include "runtime/execute/call.h"

/* A text that the device holds already. It starts `depth` bytes before the end of its memory. */
struct sent_text {
    struct aps_span bytes;
    size_t depth;
};

struct aps_proxy {
    struct aps_link link;
    APS_LIST(struct sent_text) texts;
    size_t text_bytes;
    bool device_awaits_reply;
};

/* As after a crash on the host, no hook and no cleanup can run any more. */
_Noreturn static void give_up(struct aps_executor *run)
{
    struct aps_link *link = &run->proxy->link;
    aps_note_stop(run, (struct aps_stop){.status = link->status, .message = link->fault});
    aps_link_release(link);
    run->is_cut_short = true;
    aps_port_leave();
}

static struct aps_frame *exchange(struct aps_executor *run, struct aps_order order)
{
    if (!aps_link_exchange(&run->proxy->link, &order))
        give_up(run);
    return &run->proxy->link.frame;
}

static void check_frame(struct aps_executor *run, bool made_sense)
{
    if (!aps_link_check_frame(&run->proxy->link, made_sense))
        give_up(run);
}

/* A handler may read one value many times, and the device has little room. */
static struct aps_order order_for_reply(struct aps_executor *run, struct aps_reply reply)
{
    struct aps_proxy *proxy = run->proxy;
    if (!reply.text)
        return (struct aps_order){APS_ORDER_NUMBER, 1, .numbers = {reply.number}};
    for (size_t i = 0; i < proxy->texts.count; i++) {
        const struct sent_text *sent = &proxy->texts.items[i];
        if (sent->bytes.length == reply.size && !memcmp(sent->bytes.start, reply.text, reply.size))
            return (struct aps_order){APS_ORDER_TEXT, 3, .numbers = {reply.number, sent->depth, 0}};
    }
    uint64_t depth = proxy->text_bytes + reply.size;
    return (struct aps_order){
        APS_ORDER_TEXT, 3, {reply.number, depth, reply.size}, {reply.text, reply.size}};
}

static void note_text_sent(struct aps_executor *run, struct aps_span bytes)
{
    struct aps_proxy *proxy = run->proxy;
    proxy->text_bytes += bytes.length;
    *APS_APPEND(&run->arena, proxy->texts) = (struct sent_text){bytes, proxy->text_bytes};
}

static bool is_complete(const struct aps_request *request)
{
    switch (request->kind) {
    case APS_ASK_INT:
        return request->name && request->size >= 1 && request->size <= sizeof(int64_t);
    case APS_ASK_STR:
    case APS_ASK_U64:
    case APS_ASK_DOUBLE:
    case APS_ASK_BOOL:
    case APS_ASK_LIST:
    case APS_ASK_HAS:
        return request->name;
    case APS_TELL_EXEMPT:
    case APS_TELL_WORLD:
        return request->name && request->detail;
    default:
        return true;
    }
}

static struct aps_order answer_request(struct aps_executor *run, struct aps_frame *frame)
{
    uint64_t kind = aps_take_number(frame);
    struct aps_request request = {.kind = (enum aps_request_kind)kind};
    request.row = (size_t)aps_take_number(frame);
    request.column = (size_t)aps_take_number(frame);
    request.size = (size_t)aps_take_number(frame);
    request.name = aps_take_text(frame);
    request.detail = aps_take_text(frame);
    check_frame(run, kind < APS_REQUEST_KIND_COUNT && is_complete(&request));
    return order_for_reply(run, aps_port_ask(&request));
}

static struct aps_order take_attachment(struct aps_executor *run, struct aps_frame *frame)
{
    const char *name = aps_take_text(frame);
    const char *media_type = aps_take_text(frame);
    struct aps_span data = aps_take_bytes(frame);
    check_frame(run, true);
    aps_attach(&run->step, name, media_type, data.start, data.length);
    return order_for_reply(run, (struct aps_reply){0});
}

APS_PRINTF(4, 5)
static void report(enum aps_stop_kind kind, const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    aps_port_report(&(struct aps_stop_report){kind, .file = file, .line = line}, format, arguments);
    va_end(arguments);
}

_Noreturn static void take_stop(struct aps_executor *run, struct aps_frame *frame)
{
    struct aps_device_stop stop = aps_take_stop(frame);
    check_frame(run, stop.kind < APS_STOP_KIND_COUNT);
    report((enum aps_stop_kind)stop.kind, stop.file, stop.line, "%s", stop.message);
    aps_port_leave();
}

/* The code under test has done nothing wrong, so this must never count as a kill. */
_Noreturn static void take_lack_of_room(struct aps_executor *run, struct aps_frame *frame)
{
    uint64_t wanted = aps_take_number(frame);
    uint64_t left = aps_take_number(frame);
    uint64_t given = aps_take_number(frame);
    check_frame(run, true);
    aps_stop(APS_TEST_IO_ERROR,
             "a value or a world of %" PRIu64 " bytes does not fit on the device, which has "
             "%" PRIu64 " of its %" PRIu64 " left; give aps_device_run() more memory",
             wanted, left, given);
}

/* Returns when the device has carried the order out, and leaves the handler if it has not. */
static void carry_out(struct aps_executor *run, struct aps_order order)
{
    struct aps_proxy *proxy = run->proxy;
    if (proxy->device_awaits_reply)
        check_frame(run, exchange(run, (struct aps_order){.kind = APS_ORDER_LEAVE})->kind ==
                             APS_FRAME_DONE);
    for (;;) {
        struct aps_frame *frame = exchange(run, order);
        if (order.bytes.length > 0 && proxy->link.order_was_accepted)
            note_text_sent(run, order.bytes);
        proxy->device_awaits_reply =
            frame->kind == APS_FRAME_REQUEST || frame->kind == APS_FRAME_ATTACHMENT;
        switch (frame->kind) {
        case APS_FRAME_REQUEST:
            order = answer_request(run, frame);
            break;
        case APS_FRAME_ATTACHMENT:
            order = take_attachment(run, frame);
            break;
        case APS_FRAME_STOP:
            take_stop(run, frame);
        case APS_FRAME_NO_ROOM:
            take_lack_of_room(run, frame);
        default:
            check_frame(run, frame->kind == APS_FRAME_DONE);
            return;
        }
    }
}

/* It defers itself first, so that a cleanup which fails on the device spares the others. */
static void clean_up_device(void *context)
{
    struct aps_executor *run = context;
    if (!run->proxy->link.is_open)
        return;
    aps_defer(&run->step, clean_up_device, run);
    carry_out(run, (struct aps_order){.kind = APS_ORDER_CLEAN_UP});
    aps_link_release(&run->proxy->link);
}

void aps_start_device(aps_step *step)
{
    struct aps_executor *run = aps_running;
    const struct aps_device *device = run->host->device;
    run->proxy = APS_NEW(&run->arena, struct aps_proxy, 1);
    struct aps_link *link = &run->proxy->link;
    *link = (struct aps_link){.deadline = APS_NEVER, .overdue = &run->log->link_overdue};
    if (aps_link_open(link, device->command) && link->fingerprint != device->fingerprint)
        aps_link_fail(link, APS_TEST_NOT_STARTED,
                      "the device's handlers have changed since the run began");
    if (!link->is_open)
        give_up(run);
    aps_defer(step, clean_up_device, run);
}

void aps_run_on_device(aps_step *step)
{
    (void)step;
    struct aps_executor *run = aps_running;
    size_t place = run->host->registry->by_id.count - run->called->id;
    carry_out(run, (struct aps_order){APS_ORDER_CALL, 1, .numbers = {place}});
}
