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

/* Takes a printf() format and its arguments, and returns what they print. */
const char *aps_take_message(struct aps_frame *frame);

#endif
