/* The loop that takes the host's orders, and the core's port within it. */
#include "runtime/device/target/target.h"

#include "runtime/core/if_linked.h"

APS_IF_LINKED(void aps_unity_fail(void), "UnityFail");
APS_IF_LINKED(void aps_gtest_report(void), "_ZN7testing8internal12AssertHelperD1Ev");

/* Handlers have one thread here. */
void aps_port_lock(void)
{
}

void aps_port_unlock(void)
{
}

static void need_room(uint64_t wanted)
{
    size_t left = aps_target.size - aps_target.object_bytes - aps_target.text_bytes;
    if (wanted <= left)
        return;
    aps_begin_frame(APS_FRAME_NO_ROOM);
    aps_send_number(wanted);
    aps_send_number(left);
    aps_send_number(aps_target.size);
    aps_end_frame();
    aps_port_leave();
}

void *aps_port_allocate(size_t size, size_t alignment)
{
    char *next = aps_target.memory + aps_target.object_bytes;
    size_t padding = (size_t)(0 - (uintptr_t)next) & (alignment - 1);
    need_room((uint64_t)padding + size);
    aps_target.object_bytes += padding + size;
    return __builtin_memset(next + padding, 0, size);
}

/* `depth` is how far before the memory's end a text starts. The host sends each text only once. */
static void receive_text(struct aps_reply *reply)
{
    uint64_t depth = aps_receive_number(), size = aps_receive_number();
    need_room(size);
    aps_target.text_bytes += (size_t)size;
    if (depth > aps_target.text_bytes || size > depth)
        aps_refuse_order();
    char *text = aps_target.memory + aps_target.size - (size_t)depth;
    aps_receive_bytes(text, (size_t)size);
    reply->text = text;
}

static void say_done(void)
{
    aps_begin_frame(APS_FRAME_DONE);
    aps_end_frame();
}

static struct aps_reply receive_reply(void)
{
    struct aps_reply reply = {0};
    int kind = aps_begin_order();
    if (kind == APS_ORDER_LEAVE) {
        aps_end_order();
        say_done();
        aps_port_leave();
    }
    if (kind != APS_ORDER_NUMBER && kind != APS_ORDER_TEXT)
        aps_refuse_order();
    reply.number = aps_receive_number();
    if (kind == APS_ORDER_TEXT)
        receive_text(&reply);
    aps_end_order();
    return reply;
}

struct aps_reply aps_port_ask(const struct aps_request *request)
{
    aps_begin_frame(APS_FRAME_REQUEST);
    aps_send_number(request->kind);
    aps_send_number(request->row);
    aps_send_number(request->column);
    aps_send_number(request->size);
    aps_send_text(request->name);
    aps_send_text(request->detail);
    aps_end_frame();
    return receive_reply();
}

void aps_attach(aps_step *step, const char *name, const char *media_type, const void *data,
                size_t size)
{
    (void)step;
    aps_begin_frame(APS_FRAME_ATTACHMENT);
    aps_send_text(name);
    aps_send_text(media_type);
    aps_send_bytes(data, size);
    aps_end_frame();
    receive_reply();
}

void aps_port_report(const struct aps_stop_report *what, const char *format, va_list arguments)
{
    aps_begin_frame(APS_FRAME_STOP);
    aps_send_number(what->kind);
    aps_send_number((unsigned)what->line);
    aps_send_text(what->file);
    aps_send_text(format);
    aps_send_arguments(format, arguments);
    aps_end_frame();
}

/* The host calls entries by their place, so it must know that the image is still the same. */
static uint32_t fingerprint(void)
{
    uint32_t hash = 0;
    for (const struct aps_entry_ *entry = aps_entries(); entry; entry = entry->next) {
        hash = (hash * 31 + (uint32_t)entry->kind) * 31 + (uint32_t)entry->line;
        for (const char *text = entry->text; *text; text++)
            hash = hash * 31 + (unsigned char)*text;
    }
    return hash;
}

static void say_hello(void)
{
    aps_begin_frame(APS_FRAME_HELLO);
    aps_send_number(APS_WIRE_VERSION);
    aps_send_number(fingerprint());
    aps_end_frame();
}

/* These libraries may only count a failure, and the execution would then pass. */
static void refuse_other_assertions(void)
{
    if (aps_unity_fail || aps_gtest_report)
        ck_abort_msg("the device has %s linked in, whose failures cannot be seen there; assert "
                     "with ck_assert and its kin",
                     aps_unity_fail ? "Unity" : "GoogleTest");
}

static void list_entries(void)
{
    aps_end_order();
    refuse_other_assertions();
    aps_begin_frame(APS_FRAME_ENTRIES);
    for (const struct aps_entry_ *entry = aps_entries(); entry; entry = entry->next) {
        aps_send_number(entry->kind);
        aps_send_number((unsigned)entry->line);
        aps_send_text(entry->text);
        aps_send_text(entry->detail);
        aps_send_text(entry->tags);
        aps_send_text(entry->file);
    }
    aps_end_frame();
}

static void call_entry(void)
{
    const struct aps_entry_ *entry = aps_entries();
    for (uint64_t place = aps_receive_number(); entry && place > 0; place--)
        entry = entry->next;
    if (!entry || !entry->body)
        aps_refuse_order();
    aps_end_order();
    entry->body(&aps_target.step);
    say_done();
}

static void run_cleanups(void)
{
    aps_end_order();
    while (aps_has_cleanups(&aps_target.step))
        aps_run_next_cleanup(&aps_target.step);
    say_done();
}

static void take_order(void)
{
    int kind = aps_begin_order();
    if (kind == APS_ORDER_LIST)
        list_entries();
    else if (kind == APS_ORDER_CALL)
        call_entry();
    else if (kind == APS_ORDER_CLEAN_UP)
        run_cleanups();
    else
        aps_refuse_order();
}

int aps_device_run(int (*get)(void), int (*put)(int), void *memory, size_t size)
{
    aps_target = (struct aps_target){.get = get, .put = put, .memory = memory, .size = size};
    if (APS_SET_JUMP(aps_target.way_out) == 0)
        say_hello();
    while (!aps_target.link_is_closed)
        take_order();
    aps_target.put = NULL;
    return 0;
}
