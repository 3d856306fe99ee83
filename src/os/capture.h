/* A process's output in bounded memory: its start and its end. */
#ifndef APS_OS_CAPTURE_H
#define APS_OS_CAPTURE_H

#include "base/text.h"

enum { APS_OUTPUT_LIMIT = 64 * 1024 };
#define APS_CUT_MARK "\n[... output cut ...]\n"

/* A zeroed struct is empty. */
struct aps_capture {
    char *bytes;
    size_t length, room;
    bool cut;
};

void aps_capture_add(struct aps_capture *capture, struct aps_span bytes);

/* Reads once from a non-blocking pipe. Closes it at its end, and sets it to -1. */
bool aps_capture_read(struct aps_capture *capture, int *pipe);

/* Takes what the pipe holds now and closes it, without waiting for writers that linger. */
void aps_capture_drain(struct aps_capture *capture, int *pipe);

/* Empties the capture into valid UTF-8 of at most APS_OUTPUT_LIMIT bytes. */
const char *aps_capture_take(struct aps_capture *capture, struct aps_arena *arena);

void aps_capture_release(struct aps_capture *capture);

#endif
