/* Writes frames and reads orders as they go by, so that neither needs a buffer. */
#include "runtime/device/target/target.h"

struct aps_target aps_target;

void aps_port_leave(void)
{
    APS_JUMP(aps_target.way_out);
}

static int checked(int result)
{
    if (result >= 0)
        return result;
    aps_target.link_is_closed = true;
    aps_port_leave();
}

static void put_plain(int byte)
{
    /* An assertion has failed where there is no execution to fail, and must not pass. */
    if (!aps_target.put)
        __builtin_trap();
    checked(aps_target.put(byte));
}

static void put_summed(void *sum, int byte)
{
    *(unsigned *)sum = aps_wire_checksum(*(unsigned *)sum, (unsigned char)byte);
    put_plain(byte);
}

static void put_mark(int last)
{
    for (const char *mark = APS_WIRE_MARK; *mark; mark++)
        put_plain(*mark);
    put_plain(last);
}

void aps_begin_frame(enum aps_frame_kind kind)
{
    put_mark(APS_WIRE_START);
    put_summed(&aps_target.sent_sum, (int)kind);
}

void aps_send_number(uint64_t number)
{
    aps_wire_put_number(put_summed, &aps_target.sent_sum, number);
}

void aps_send_bytes(const void *bytes, size_t size)
{
    aps_send_number(bytes ? (uint64_t)size + 1 : 0);
    for (size_t i = 0; bytes && i < size; i++)
        aps_wire_put_byte(put_summed, &aps_target.sent_sum, ((const unsigned char *)bytes)[i]);
}

void aps_send_text(const char *text)
{
    aps_send_bytes(text, text ? __builtin_strlen(text) : 0);
}

void aps_end_frame(void)
{
    for (int place = 0; place < APS_WIRE_CHECKSUM_DIGITS; place++)
        put_plain(aps_wire_checksum_digit(aps_target.sent_sum, place));
    put_mark(APS_WIRE_END);
}

static int get_plain(void)
{
    put_plain(APS_WIRE_READY);
    return checked(aps_target.get());
}

static int get_summed(void *sum)
{
    int byte = get_plain();
    *(unsigned *)sum = aps_wire_checksum(*(unsigned *)sum, (unsigned char)byte);
    return byte;
}

int aps_begin_order(void)
{
    aps_target.received_sum = 0;
    return get_summed(&aps_target.received_sum);
}

uint64_t aps_receive_number(void)
{
    return aps_wire_get_number(get_summed, &aps_target.received_sum);
}

void aps_receive_bytes(char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = (char)aps_wire_get_byte(get_summed, &aps_target.received_sum);
}

void aps_refuse_order(void)
{
    aps_begin_frame(APS_FRAME_DAMAGED);
    aps_end_frame();
    aps_port_leave();
}

void aps_end_order(void)
{
    for (int place = 0; place < APS_WIRE_CHECKSUM_DIGITS; place++)
        if (get_plain() != aps_wire_checksum_digit(aps_target.received_sum, place))
            aps_refuse_order();
    put_plain(APS_WIRE_ACCEPTED);
}
