#include "runtime/device/fields.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/device/conversion.h"
#include "runtime/device/wire.h"

static int take_character(void *from)
{
    struct aps_frame *frame = from;
    if (frame->rest.length == 0) {
        frame->is_short = true;
        return APS_WIRE_LAST_DIGIT;
    }
    frame->rest.length--;
    return (unsigned char)*frame->rest.start++;
}

uint64_t aps_take_number(struct aps_frame *frame)
{
    return aps_wire_get_number(take_character, frame);
}

struct aps_span aps_take_bytes(struct aps_frame *frame)
{
    uint64_t size = aps_take_number(frame);
    frame->is_short |= size > frame->rest.length + 1;
    if (size == 0 || frame->is_short)
        return (struct aps_span){0};
    char *bytes = APS_NEW(frame->arena, char, (size_t)size);
    for (size_t i = 0; i + 1 < size; i++)
        bytes[i] = (char)aps_wire_get_byte(take_character, frame);
    return (struct aps_span){bytes, (size_t)size - 1};
}

const char *aps_take_text(struct aps_frame *frame)
{
    return aps_take_bytes(frame).start;
}

static int take_amount(struct aps_frame *frame, int written)
{
    if (written != APS_AMOUNT_IN_ARGUMENT)
        return written;
    int64_t amount = (int64_t)aps_take_number(frame);
    if (amount < -APS_LARGEST_AMOUNT)
        return -APS_LARGEST_AMOUNT;
    return amount > APS_LARGEST_AMOUNT ? APS_LARGEST_AMOUNT : (int)amount;
}

/* The device has widened each integer to 64 bits, and made each floating number a double. */
static void print_argument(FILE *out, struct aps_frame *frame, struct aps_conversion conversion)
{
    int width = take_amount(frame, conversion.width);
    int precision = take_amount(frame, conversion.precision);
    char letter = conversion.letter;
    struct aps_span flags = aps_span_between(conversion.flags, conversion.flags_end);
    const char *format = aps_format(frame->arena, "%%%.*s*.*%s%c", APS_SPAN_ARGS(flags),
                                    aps_is_one_of(letter, "diouxX") ? "j" : "", letter);
    int padding = memchr(flags.start, '-', flags.length) ? -abs(width) : width;

    if (letter == '%') {
        putc('%', out);
    } else if (letter == 's') {
        const char *text = aps_take_text(frame);
        fprintf(out, "%*s", padding, text ? text : "(null)");
    } else if (letter == 'c') {
        fprintf(out, "%*c", padding, (int)aps_take_number(frame));
    } else if (letter == 'p') {
        fprintf(out, "%#*" PRIx64, padding, aps_take_number(frame));
    } else if (aps_is_one_of(letter, "di")) {
        fprintf(out, format, width, precision, (intmax_t)aps_take_number(frame));
    } else if (aps_is_one_of(letter, "ouxX")) {
        fprintf(out, format, width, precision, (uintmax_t)aps_take_number(frame));
    } else {
        double number;
        memcpy(&number, &(uint64_t){aps_take_number(frame)}, sizeof number);
        fprintf(out, format, width, precision, number);
    }
}

static const char *take_message(struct aps_frame *frame)
{
    const char *format = aps_take_text(frame);
    if (!format)
        return "";
    struct aps_builder message;
    FILE *out = aps_builder_open(&message);
    struct aps_conversion conversion;
    for (const char *at; (at = strchr(format, '%')) && aps_scan_conversion(at, &conversion);) {
        fwrite(format, 1, (size_t)(at - format), out);
        print_argument(out, frame, conversion);
        format = conversion.end;
    }
    fputs(format, out);
    return aps_builder_close(&message, frame->arena);
}

struct aps_device_stop aps_take_stop(struct aps_frame *frame)
{
    struct aps_device_stop stop = {.kind = aps_take_number(frame)};
    stop.line = (int)(aps_take_number(frame) & INT_MAX);
    stop.file = aps_take_text(frame);
    stop.message = take_message(frame);
    return stop;
}
