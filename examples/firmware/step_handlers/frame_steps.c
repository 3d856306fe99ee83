/* The same handlers run on the host and on each device. */
#include <acceptance.h>
#include <stdlib.h>

#include "frame.h"

struct receiver {
    struct frame_decoder decoder;
    enum frame_result result;
};

APS_PARAMETER_TYPE("result", "incomplete|accepted|corrupt|oversized");

static uint8_t byte_from(aps_step *step, const char *text)
{
    char *end;
    unsigned long number = strtoul(text, &end, 16);
    if (*end || end == text || number > UINT8_MAX)
        aps_reject(step, "'%s' is not a byte", text);
    return (uint8_t)number;
}

APS_STEP_EXPR("the bytes {} arrive")
{
    struct receiver *receiver = APS_WORLD(step, struct receiver);
    const char *const *bytes;
    size_t count = aps_list(step, "$1", &bytes);
    for (size_t i = 0; i < count; i++)
        receiver->result = frame_feed(&receiver->decoder, byte_from(step, bytes[i]));
}

APS_STEP_EXPR("the frame is {result}")
{
    static const char *const names[] = {
        [FRAME_INCOMPLETE] = "incomplete",
        [FRAME_ACCEPTED] = "accepted",
        [FRAME_CORRUPT] = "corrupt",
        [FRAME_OVERSIZED] = "oversized",
    };
    ck_assert_str_eq(names[APS_WORLD(step, struct receiver)->result], aps_str(step, "$1"));
}

APS_STEP("it holds these temperatures:")
{
    const struct frame_decoder *decoder = &APS_WORLD(step, struct receiver)->decoder;
    ck_assert_uint_eq(decoder->length, aps_table_rows(step) - 1);
    for (size_t i = 0; aps_next_row(step); i++)
        ck_assert_int_eq(frame_temperature(decoder, i), aps_int(step, "degrees"));
}

APS_STEP_REGEX("it holds only (-?\\d+) degrees")
{
    const struct frame_decoder *decoder = &APS_WORLD(step, struct receiver)->decoder;
    ck_assert_uint_eq(decoder->length, 1);
    ck_assert_int_eq(frame_temperature(decoder, 0), aps_int(step, "$1"));
}
