#include "runtime/device/link.h"

#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/clock.h"
#include "os/events.h"
#include "os/process.h"

#define LONGEST_PAUSE (250 * APS_MILLISECOND)
#define TIME_TO_STAY_AWAKE APS_MILLISECOND

enum { LONGEST_FRAME = 64 << 20, SIGNAL_IN_SHELL = 128, SSH_HAS_FAILED = 255 };

/* What comes from the device, besides bytes. */
enum { CLOSED = -1, FRAME_START = -2, FRAME_END = -3, NOT_A_MARK = -4 };

/* A device owes us bytes unless a handler is running, which may take as long as it likes. */
enum phase { IN_HANDLER, IN_PROTOCOL };

bool aps_link_fail(struct aps_link *link, enum aps_test_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    link->fault = aps_vformat(&link->arena, format, arguments);
    va_end(arguments);
    link->status = status;
    link->is_open = false;
    aps_stop_device_command(&link->command);
    return false;
}

static bool fail_as_damaged(struct aps_link *link, const char *direction)
{
    return aps_link_fail(link, APS_TEST_LOST, "a message %s the device was corrupted on the link",
                         direction);
}

static bool was_stopped_from_outside(int wait_status)
{
    int number = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status)
                                          : WEXITSTATUS(wait_status) - SIGNAL_IN_SHELL;
    return number == SIGKILL || number == SIGTERM || number == SIGINT || number == SIGHUP;
}

static void explain_end(struct aps_link *link, enum phase phase)
{
    int wait_status;
    if (!aps_await_device_command(&link->command, &wait_status)) {
        aps_link_fail(link, APS_TEST_LOST, "the device's command closed the link, and ran on");
        return;
    }
    const char *ending = aps_describe_status(&link->arena, wait_status);
    bool lost_connection = WIFEXITED(wait_status) && WEXITSTATUS(wait_status) == SSH_HAS_FAILED;
    if (!link->was_greeted)
        aps_link_fail(link, APS_TEST_NOT_STARTED, "the device never answered: its command %s",
                      ending);
    else if (was_stopped_from_outside(wait_status))
        aps_link_fail(link, APS_TEST_INTERRUPTED, "the device's command %s", ending);
    else if (phase == IN_PROTOCOL || lost_connection)
        aps_link_fail(link, APS_TEST_LOST, "the link to the device broke: its command %s", ending);
    else
        aps_link_fail(link, APS_TEST_CRASHED, "the device stopped: its command %s", ending);
}

/*
 * An order takes a round trip for each byte. On a fast link, waking up would be most of that. But
 * where a yield is slow, others want this core, and sleeping is the quicker way to get it back.
 */
static void read_eagerly(struct aps_link *link)
{
    int64_t now = aps_now(), end = now + TIME_TO_STAY_AWAKE;
    while (!link->shares_core && link->unread.length == 0 && link->command.output >= 0 &&
           now < end) {
        int64_t before = now;
        sched_yield();
        now = aps_now();
        link->shares_core = now - before > TIME_TO_STAY_AWAKE;
        link->unread = aps_read_pipe(&link->command.output);
    }
}

static bool await_bytes(struct aps_link *link, enum phase phase)
{
    fflush(stdout);
    if (link->overdue)
        *link->overdue = phase == IN_PROTOCOL ? aps_now() + LONGEST_PAUSE : 0;
    if (link->was_greeted)
        read_eagerly(link);
    while (link->unread.length == 0 && link->command.output >= 0) {
        int64_t left = link->deadline - aps_now();
        if (left <= 0)
            return aps_link_fail(link, APS_TEST_TIMED_OUT, "the device %s",
                                 link->was_greeted ? "stopped answering" : "never answered");
        struct pollfd watched = {.fd = link->command.output, .events = POLLIN};
        poll(&watched, 1, (int)(aps_earlier(left, APS_SECOND) / APS_MILLISECOND) + 1);
        link->unread = aps_read_pipe(&link->command.output);
    }
    if (link->overdue)
        *link->overdue = 0;
    if (link->unread.length == 0)
        explain_end(link, phase);
    return link->is_open;
}

/* After NOT_A_MARK, the first `*held` bytes of the mark have turned out to be ordinary ones. */
static int next_token(struct aps_link *link, enum phase phase, size_t *held)
{
    for (;;) {
        bool has_byte = link->unread.length > 0 || (link->is_open && await_bytes(link, phase));
        int byte = has_byte ? (unsigned char)*link->unread.start : CLOSED;
        bool is_whole = link->mark_length == strlen(APS_WIRE_MARK);
        bool goes_on = is_whole ? byte == APS_WIRE_START || byte == APS_WIRE_END
                                : byte == APS_WIRE_MARK[link->mark_length];
        if (!goes_on && link->mark_length > 0) {
            *held = link->mark_length;
            link->mark_length = 0;
            return NOT_A_MARK;
        }
        if (has_byte)
            link->unread = aps_span_after(link->unread, 1);
        if (!goes_on)
            return byte;
        link->mark_length = is_whole ? 0 : link->mark_length + 1;
        if (is_whole)
            return byte == APS_WIRE_START ? FRAME_START : FRAME_END;
    }
}

static void pass_on(const struct aps_link *link, struct aps_span output)
{
    if (link->output)
        aps_capture_add(link->output, output);
    else
        fwrite(output.start, 1, output.length, stdout);
}

/* Passes test output on up to the next mark, or while an order is sent, up to a handshake. */
static int skip_output(struct aps_link *link, enum phase phase, bool is_sending)
{
    for (;;) {
        size_t held = 0;
        int token = next_token(link, phase, &held);
        if (token == NOT_A_MARK)
            pass_on(link, (struct aps_span){APS_WIRE_MARK, held});
        else if (token < 0 ||
                 (is_sending && (token == APS_WIRE_READY || token == APS_WIRE_ACCEPTED)))
            return token;
        else
            pass_on(link, (struct aps_span){&(char){(char)token}, 1});
    }
}

/* Returns the token that ends the body. READY does, since it follows an END that was corrupted. */
static int gather_body(struct aps_link *link, struct aps_span *body)
{
    APS_LIST(char) bytes = {0};
    for (;;) {
        size_t held = 0;
        int token = next_token(link, IN_PROTOCOL, &held);
        if ((token < 0 && token != NOT_A_MARK) || token == APS_WIRE_READY ||
            bytes.count == LONGEST_FRAME) {
            *body = (struct aps_span){bytes.items, bytes.count};
            return token;
        }
        *APS_APPEND(&link->arena, bytes) = (char)token;
    }
}

static bool take_frame(struct aps_link *link, struct aps_span body)
{
    if (body.length <= APS_WIRE_CHECKSUM_DIGITS)
        return false;
    body.length -= APS_WIRE_CHECKSUM_DIGITS;
    if (body.start[0] == APS_FRAME_HELLO)
        link->sum = 0;
    for (size_t i = 0; i < body.length; i++)
        link->sum = aps_wire_checksum(link->sum, (unsigned char)body.start[i]);
    for (int place = 0; place < APS_WIRE_CHECKSUM_DIGITS; place++)
        if (body.start[body.length + (size_t)place] != aps_wire_checksum_digit(link->sum, place))
            return false;
    link->frame = (struct aps_frame){body.start[0], aps_span_after(body, 1), .arena = &link->arena};
    return true;
}

/* `token` is what came after the output. Only a reset may cut a frame short, and begin another. */
static bool receive_frame(struct aps_link *link, int token)
{
    struct aps_span body = {0};
    size_t starts = 0;
    for (; token == FRAME_START; starts++)
        token = gather_body(link, &body);
    if (token == CLOSED)
        return false;
    if (token != FRAME_END || !take_frame(link, body) ||
        (starts > 1 && link->frame.kind != APS_FRAME_HELLO))
        return fail_as_damaged(link, "from");
    if (link->frame.kind == APS_FRAME_DAMAGED)
        return fail_as_damaged(link, "to");
    if (link->frame.kind == APS_FRAME_HELLO && link->was_greeted)
        return aps_link_fail(link, APS_TEST_CRASHED, "the device was reset");
    return true;
}

bool aps_link_check_frame(struct aps_link *link, bool made_sense)
{
    return (made_sense && !link->frame.is_short && link->frame.rest.length == 0) ||
           aps_link_fail(link, APS_TEST_LOST, "the device sent a message that makes no sense");
}

bool aps_link_open(struct aps_link *link, const char *command)
{
    link->is_open = aps_start_device_command(&link->command, command);
    if (!link->is_open)
        return aps_link_fail(link, APS_TEST_NOT_STARTED, "cannot start the device's command: %s",
                             strerror(errno));
    if (!receive_frame(link, skip_output(link, IN_PROTOCOL, false)))
        return false;
    link->was_greeted = true;
    aps_wake_device_command(&link->command);
    bool is_hello = link->frame.kind == APS_FRAME_HELLO;
    uint64_t version = aps_take_number(&link->frame);
    if (is_hello && version != APS_WIRE_VERSION)
        return aps_link_fail(link, APS_TEST_NOT_STARTED,
                             "the device speaks protocol version %" PRIu64 ", and this program "
                             "version %d; build both with the same acceptance-pipeline",
                             version, APS_WIRE_VERSION);
    link->fingerprint = aps_take_number(&link->frame);
    return aps_link_check_frame(link, is_hello);
}

static void put_in_stream(void *out, int byte)
{
    putc(byte, out);
}

static const char *spell_order(struct aps_arena *arena, const struct aps_order *order)
{
    struct aps_builder builder;
    FILE *out = aps_builder_open(&builder);
    putc((int)order->kind, out);
    for (size_t i = 0; i < order->count; i++)
        aps_wire_put_number(put_in_stream, out, order->numbers[i]);
    for (size_t i = 0; i < order->bytes.length; i++)
        aps_wire_put_byte(put_in_stream, out, (unsigned char)order->bytes.start[i]);
    fflush(out);

    unsigned sum = 0;
    for (size_t i = 0; i < builder.length; i++)
        sum = aps_wire_checksum(sum, (unsigned char)builder.bytes[i]);
    for (int place = 0; place < APS_WIRE_CHECKSUM_DIGITS; place++)
        putc(aps_wire_checksum_digit(sum, place), out);
    return aps_builder_close(&builder, arena);
}

bool aps_link_exchange(struct aps_link *link, const struct aps_order *order)
{
    struct aps_arena arena = {0};
    const char *unsent = spell_order(&arena, order);
    aps_arena_release(&link->arena);
    link->arena = arena;

    int token;
    while ((token = skip_output(link, IN_PROTOCOL, true)) == APS_WIRE_READY && *unsent)
        if (write(link->command.input[1], unsent++, 1) != 1)
            return aps_link_fail(link, APS_TEST_LOST, "cannot write to the device: %s",
                                 strerror(errno));
    link->order_was_accepted = token == APS_WIRE_ACCEPTED && !*unsent;
    if (link->order_was_accepted)
        return receive_frame(link, skip_output(link, IN_HANDLER, false));
    if (token >= 0)
        return fail_as_damaged(link, "to");

    /* A device stops listening when it sees that a text will not fit. */
    return receive_frame(link, token) &&
           (link->frame.kind == APS_FRAME_NO_ROOM || fail_as_damaged(link, "from"));
}

void aps_link_release(struct aps_link *link)
{
    aps_stop_device_command(&link->command);
    link->is_open = false;
    aps_arena_release(&link->arena);
}
