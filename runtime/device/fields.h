/* The fields of a frame that has arrived whole. */
#ifndef APS_RUNTIME_DEVICE_FIELDS_H
#define APS_RUNTIME_DEVICE_FIELDS_H

#include "base/text.h"

struct aps_frame {
    int kind;
    struct aps_span rest;    /* the fields that have not been taken */
    bool is_short;           /* more were taken than it has */
    struct aps_arena *arena; /* for what is taken */
};

uint64_t aps_take_number(struct aps_frame *frame);

/* A NUL follows the bytes. `start` is NULL if the device sent that. */
struct aps_span aps_take_bytes(struct aps_frame *frame);
const char *aps_take_text(struct aps_frame *frame);

struct aps_device_stop {
    uint64_t kind;
    int line;
    const char *file, *message;
};

/* Takes all the fields of APS_FRAME_STOP, and prints its message. */
struct aps_device_stop aps_take_stop(struct aps_frame *frame);

#endif
