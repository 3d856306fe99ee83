/*
 * The core is the part of the runtime that runs beside the handlers: the list of what they
 * registered, the accessors, worlds and cleanups. It is freestanding, so that it also runs on a
 * microcontroller, and it knows nothing of features. Whatever a handler wants to know becomes a
 * request through this port. On the host that is a function call, and on a device a message.
 */
#ifndef APS_RUNTIME_CORE_PORT_H
#define APS_RUNTIME_CORE_PORT_H

#include <stdarg.h>

#include <acceptance.h>

/* With the members of the request that each one uses, and those of its reply. */
enum aps_request_kind {
    APS_ASK_STR,        /* name -> text */
    APS_ASK_INT,        /* name, size of the type -> number */
    APS_ASK_U64,        /* name -> number */
    APS_ASK_DOUBLE,     /* name -> number, as the bits of a double */
    APS_ASK_BOOL,       /* name -> number */
    APS_ASK_LIST,       /* name -> number, and text with that many items, each ended by a NUL */
    APS_ASK_HAS,        /* name -> number */
    APS_ASK_TEXT,       /* -> text */
    APS_ASK_NEXT_ROW,   /* -> number */
    APS_ASK_ROWS,       /* -> number */
    APS_ASK_COLUMNS,    /* -> number */
    APS_ASK_CELL,       /* row, column -> text */
    APS_ASK_DOC_STRING, /* -> text, or NULL */
    APS_ASK_FAILED,     /* -> number */
    APS_ASK_WORKER,     /* -> number */
    APS_TELL_EXEMPT,    /* name, detail: the probes */
    APS_TELL_WORLD,     /* name: the type, size, detail: the file, row: the line */
    APS_TELL_TEXTS,     /* name: the actual text, detail: the expected one */

    APS_REQUEST_KIND_COUNT
};

struct aps_request {
    enum aps_request_kind kind;
    const char *name, *detail;
    size_t row, column, size;
};

/* The text lives until the execution's cleanups have run. */
struct aps_reply {
    uint64_t number;
    const char *text;
    size_t size; /* of the text, with its last NUL */
};

/* If the request fails the execution, this leaves the handler and does not return. */
struct aps_reply aps_port_ask(const struct aps_request *request);

enum aps_stop_kind {
    APS_STOP_FAILING,
    APS_STOP_REJECTING,
    APS_STOP_SKIPPING,
    APS_STOP_PENDING,
    APS_STOP_KIND_COUNT
};

struct aps_unequal {
    enum aps_operand_ type;
    const void *left, *right;
};

struct aps_stop_report {
    enum aps_stop_kind kind;
    const char *file; /* NULL stands for the place of the handler that is running */
    int line;
    struct aps_unequal unequal; /* a device keeps these to itself */
};

void aps_port_report(const struct aps_stop_report *what, const char *format, va_list arguments);
_Noreturn void aps_port_leave(void);

/* Zeroed memory that lives until the execution's end. Without room, it leaves the handler. */
void *aps_port_allocate(size_t size, size_t alignment);

/* Keeps other threads out. It nests, and leaving the handler unlocks it. */
void aps_port_lock(void);
void aps_port_unlock(void);

#endif
