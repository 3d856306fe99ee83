#include "os/capture.h"

#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"
#include "os/events.h"

enum { HALF = APS_OUTPUT_LIMIT / 2, MOST_READS_TO_DRAIN = 64 };

void aps_capture_add(struct aps_capture *capture, struct aps_span bytes)
{
    if (bytes.length == 0)
        return;
    /* AddressSanitizer holds on to each block that realloc() leaves, so a flood must reuse one. */
    if (capture->length + bytes.length > capture->room) {
        capture->room = capture->length + bytes.length;
        capture->bytes = aps_allocated(realloc(capture->bytes, capture->room));
    }
    memcpy(capture->bytes + capture->length, bytes.start, bytes.length);
    capture->length += bytes.length;
    if (capture->length > APS_OUTPUT_LIMIT) {
        memmove(capture->bytes + HALF, capture->bytes + capture->length - HALF, HALF);
        capture->length = APS_OUTPUT_LIMIT;
        capture->cut = true;
    }
}

bool aps_capture_read(struct aps_capture *capture, int *pipe)
{
    struct aps_span bytes = aps_read_pipe(pipe);
    aps_capture_add(capture, bytes);
    return bytes.length > 0;
}

void aps_capture_drain(struct aps_capture *capture, int *pipe)
{
    for (int reads = 0; reads < MOST_READS_TO_DRAIN; reads++)
        if (!aps_capture_read(capture, pipe))
            break;
    aps_close(pipe);
}

/* Repair can make the text longer, so it is cut afterwards, between code points. */
const char *aps_capture_take(struct aps_capture *capture, struct aps_arena *arena)
{
    if (capture->length == 0)
        return "";
    const char *text = aps_utf8_repair(arena, (struct aps_span){capture->bytes, capture->length});
    if (capture->cut || strlen(text) > APS_OUTPUT_LIMIT)
        text = aps_without_middle(arena, text, HALF - sizeof APS_CUT_MARK, APS_CUT_MARK);
    aps_capture_release(capture);
    return text;
}

void aps_capture_release(struct aps_capture *capture)
{
    free(capture->bytes);
    *capture = (struct aps_capture){0};
}
