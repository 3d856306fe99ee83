/*
 * The device's side of the link: the core's port on two functions that move a byte each. It does
 * as little as it can. The host matches steps, converts values and words messages.
 */
#ifndef APS_RUNTIME_DEVICE_TARGET_TARGET_H
#define APS_RUNTIME_DEVICE_TARGET_TARGET_H

#ifndef APS_DEVICE
#define APS_DEVICE
#endif

#include "runtime/core/core.h"
#include "runtime/device/wire.h"

/* GCC can jump without a C library. Clang can on few processors. */
#if __STDC_HOSTED__ || defined __clang__
#include <setjmp.h>
typedef jmp_buf aps_jump_buffer;
#define APS_SET_JUMP(buffer) setjmp(buffer)
#define APS_JUMP(buffer) longjmp(buffer, 1)
#else
typedef void *aps_jump_buffer[5];
#define APS_SET_JUMP(buffer) __builtin_setjmp(buffer)
#define APS_JUMP(buffer) __builtin_longjmp(buffer, 1)
#endif

_Static_assert(sizeof(double) == sizeof(uint64_t), "numbers travel as doubles of 64 bits");

struct aps_target {
    int (*get)(void);
    int (*put)(int);
    bool link_is_closed;
    unsigned sent_sum, received_sum;

    /* Objects fill the memory from its start, and texts from its end. */
    char *memory;
    size_t size, object_bytes, text_bytes;

    aps_step step;
    aps_jump_buffer way_out; /* to the loop that takes orders */
};

/* One for the whole device, since assertions are given no `step` to find it by. */
extern struct aps_target aps_target;

/* frames.c. Each leaves the handler if the link closes. */

void aps_begin_frame(enum aps_frame_kind kind);
void aps_send_number(uint64_t number);
void aps_send_bytes(const void *bytes, size_t size);
void aps_send_text(const char *text);
void aps_end_frame(void);

/* Returns its kind. Act on an order only after its end, which leaves if it was damaged. */
int aps_begin_order(void);
uint64_t aps_receive_number(void);
void aps_receive_bytes(char *bytes, size_t size);
void aps_end_order(void);
_Noreturn void aps_refuse_order(void);

/* arguments.c */

/* Sends what each conversion of a printf() format takes. */
void aps_send_arguments(const char *format, va_list arguments);

#endif
