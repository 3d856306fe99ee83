/*
 * What the host and a device say to each other. They take turns: the device sends a frame, the
 * host sends an order, and so on. The device begins, with a hello.
 *
 *     frame  = START kind field* checksum END
 *     order  = kind field* checksum
 *     number = low-digit* last-digit      five bits to a digit, the lowest first
 *     text   = number byte*               the length plus one, or 0 for NULL
 *     byte   = printable | "~" number
 *
 * Kinds, fields and checksums are printable, so a console that translates line ends or acts on
 * control keys does no harm. What the device sends outside frames is test output.
 *
 * The device asks for each byte of an order with READY, so a UART never has to hold two. It sends
 * ACCEPTED once the checksum has proved right. A frame's checksum covers all the frames since the
 * hello, so one that is lost or repeated is noticed too.
 *
 * The hello keeps its form in every version, so that the host can always read the version.
 */
#ifndef APS_RUNTIME_DEVICE_WIRE_H
#define APS_RUNTIME_DEVICE_WIRE_H

#include <stdint.h>

/* It also stands for the order of the core's enums, which travel as numbers. */
#define APS_WIRE_VERSION 1

/* START and END are this mark and one more byte. The mark's first byte occurs in it only once. */
#define APS_WIRE_MARK "\020aps"

enum {
    APS_WIRE_START = '[',
    APS_WIRE_END = ']',
    APS_WIRE_READY = 5,
    APS_WIRE_ACCEPTED = 6,
    APS_WIRE_ESCAPE = '~',

    APS_WIRE_DIGIT_BITS = 5,
    APS_WIRE_DIGIT_MASK = 31,
    APS_WIRE_LOW_DIGIT = ' ',
    APS_WIRE_LAST_DIGIT = '@',
    APS_WIRE_CHECKSUM_DIGITS = 3,
};

/* With their fields. */
enum aps_frame_kind {
    APS_FRAME_HELLO = 'H',   /* version, a fingerprint of the entries */
    APS_FRAME_ENTRIES = 'E', /* for each, the newest first: kind, line, text, detail, tags, file */
    APS_FRAME_DONE = 'D',
    APS_FRAME_REQUEST = 'Q',    /* kind, row, column, size, name, detail */
    APS_FRAME_ATTACHMENT = 'A', /* name, media type, data */
    APS_FRAME_STOP = 'S',       /* kind, line, file, format, and what each conversion takes */
    APS_FRAME_NO_ROOM = 'M',    /* the bytes wanted, those left, and those that it was given */
    APS_FRAME_DAMAGED = 'X',
};

enum aps_order_kind {
    APS_ORDER_LIST = 'l',
    APS_ORDER_CALL = 'c', /* the entry's place in the list */
    APS_ORDER_CLEAN_UP = 'u',
    APS_ORDER_NUMBER = 'n', /* the reply's number */
    APS_ORDER_TEXT = 't',   /* the reply's number, depth, size, byte* */
    APS_ORDER_LEAVE = 'q',  /* in place of a reply: the request has failed the execution */
};

/* CRC-15, with the polynomial of the CAN bus, which fills three digits. */
static inline unsigned aps_wire_checksum(unsigned sum, unsigned char byte)
{
    sum ^= (unsigned)byte << 7;
    for (int bit = 0; bit < 8; bit++)
        sum = ((sum << 1) ^ (sum & 0x4000 ? 0x4599 : 0)) & 0x7FFF;
    return sum;
}

static inline int aps_wire_checksum_digit(unsigned sum, int place)
{
    return APS_WIRE_LAST_DIGIT + (int)(sum >> place * APS_WIRE_DIGIT_BITS & APS_WIRE_DIGIT_MASK);
}

/* Both sides write and read fields with these, a byte at a time. */

static inline void aps_wire_put_number(void (*put)(void *, int), void *to, uint64_t number)
{
    for (; number > APS_WIRE_DIGIT_MASK; number >>= APS_WIRE_DIGIT_BITS)
        put(to, APS_WIRE_LOW_DIGIT + (int)(number & APS_WIRE_DIGIT_MASK));
    put(to, APS_WIRE_LAST_DIGIT + (int)number);
}

static inline void aps_wire_put_byte(void (*put)(void *, int), void *to, unsigned char byte)
{
    if (byte >= ' ' && byte < APS_WIRE_ESCAPE) {
        put(to, byte);
    } else {
        put(to, APS_WIRE_ESCAPE);
        aps_wire_put_number(put, to, byte);
    }
}

static inline uint64_t aps_wire_get_number(int (*get)(void *), void *from)
{
    uint64_t number = 0;
    for (int shift = 0; shift < 64; shift += APS_WIRE_DIGIT_BITS) {
        int digit = get(from);
        number |= (uint64_t)(digit & APS_WIRE_DIGIT_MASK) << shift;
        if (digit >= APS_WIRE_LAST_DIGIT)
            break;
    }
    return number;
}

static inline unsigned char aps_wire_get_byte(int (*get)(void *), void *from)
{
    int byte = get(from);
    return (unsigned char)(byte == APS_WIRE_ESCAPE ? aps_wire_get_number(get, from)
                                                   : (uint64_t)byte);
}

#endif
