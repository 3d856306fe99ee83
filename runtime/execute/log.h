/*
 * The events of one execution, in memory that it shares with the test program. Any thread or forked
 * child of the execution may add one, with no lock and no descriptor.
 */
#ifndef APS_RUNTIME_EXECUTE_LOG_H
#define APS_RUNTIME_EXECUTE_LOG_H

#include <limits.h>
#include <stdatomic.h>

#include <acceptance.h>

#include "protocol/status.h"
#include "protocol/trace.h"

/* An execution is a series of parts. Each lasts until the next begins. */
enum aps_part_kind { APS_PART_HOOK, APS_PART_STEP, APS_PART_CLEANUPS };

/* With the members of the event that each one uses. */
enum aps_event_kind {
    APS_PART_BEGAN,        /* part, time, name: a step's keyword, text, file, line */
    APS_STOPPED,           /* stop, text: the message, file, line, name and detail: the operands */
    APS_MUTANT_MATCHED,    /* the changed value was put to the patterns */
    APS_MUTANT_READ,       /* a handler read it */
    APS_VALUE_USED,        /* use, name, text: the probes, file: the site's key */
    APS_HEADER_USED,       /* use.step */
    APS_WORLD_MADE,        /* size, name: the type, file, line */
    APS_ATTACHED,          /* time, name, file: the media type, text: the data */
    APS_ATTACH_ON_FAILURE, /* file */
};

struct aps_event {
    enum aps_event_kind kind;
    int line;
    int64_t time;
    struct aps_span name, text, detail, file; /* each ends in a NUL once it has been read back */
    union {
        struct {
            enum aps_part_kind kind;
            size_t definition; /* its ID, or 0 */
            size_t step;       /* that it is or that it is a hook of; else APS_NO_STEP */
        } part;
        struct {
            enum aps_test_status status;
            size_t table_row, printed_by;
            enum aps_operand_ operands;
        } stop;
        struct {
            enum aps_use_kind kind;
            size_t step;
            struct aps_site site;
            enum aps_reading reading;
        } use;
        size_t size;
    };
};

enum aps_stage { APS_STARTING, APS_RUNNING, APS_FINISHED };

struct aps_log {
    atomic_size_t used;
    size_t first_event, capacity;

    _Atomic enum aps_stage stage;
    atomic_bool has_stopped, has_failed; /* a skip stops an execution, and does not fail it */
    atomic_bool overflowed;              /* events were left out, but none that decides a verdict */
    atomic_bool signalled_from_outside;
    atomic_size_t table_row;
    _Atomic int64_t link_overdue; /* from when a device's silence is no handler's doing; else 0 */

    _Alignas(max_align_t) char bytes[];
};

/* Empties it. `capacity` is the size of `bytes`. */
void aps_log_reset(struct aps_log *log, size_t capacity);

/* Room that the execution can read, to be taken before any event. NULL if there is not enough. */
void *aps_log_reserve(struct aps_log *log, size_t size);

/* False if it does not fit. */
bool aps_log_add(struct aps_log *log, const struct aps_event *event);

/* Start with `*position` at 0. The event's texts are copied into the arena. */
bool aps_log_next(const struct aps_log *log, size_t *position, struct aps_arena *arena,
                  struct aps_event *event);

#endif
