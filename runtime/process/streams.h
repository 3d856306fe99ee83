/* The stdout and stderr of other processes, as the process that reads them holds them. */
#ifndef APS_RUNTIME_PROCESS_STREAMS_H
#define APS_RUNTIME_PROCESS_STREAMS_H

#include <poll.h>
#include <sys/types.h>

#include "os/capture.h"

enum aps_output_route {
    APS_PASS_OUTPUT_ON, /* executions write to our own stdout and stderr */
    APS_CAPTURE_OUTPUT, /* its start and its end go into the outcome */
    APS_SPOOL_OUTPUT,   /* captured, and all of it also kept until its turn to be shown */
};

enum { APS_STREAM_COUNT = 2 };

struct aps_streams {
    int readers[APS_STREAM_COUNT]; /* or -1; both streams share the first unless they must not */
    int writers[APS_STREAM_COUNT];
    struct aps_capture capture;

    /* Also gets each piece as it is read, unless it is NULL. `descriptor` is 1 or 2. */
    void (*copy)(void *context, int descriptor, struct aps_span bytes);
    void *context;
};

#define APS_NO_STREAMS ((struct aps_streams){.readers = {-1, -1}, .writers = {-1, -1}})

/* False with errno set. */
bool aps_streams_open(struct aps_streams *streams, enum aps_output_route route);

/* Makes them the stdout and stderr of this process, and so of its later children. */
void aps_streams_redirect(struct aps_streams *streams);
void aps_streams_close_writers(struct aps_streams *streams);
void aps_streams_close_readers(struct aps_streams *streams);

/* Each takes APS_STREAM_COUNT entries. */
void aps_streams_watch(const struct aps_streams *streams, struct pollfd *watched);
void aps_streams_read(struct aps_streams *streams, const struct pollfd *watched);

/* Reads what is there now, and empties the capture into `output`, if it holds anything. */
void aps_streams_take(struct aps_streams *streams, char output[static APS_OUTPUT_LIMIT + 1]);

/* A spool is a file that keeps output, and which stream each piece was meant for. */
struct aps_spool_range {
    int spool;
    off_t start, end;
};

/* False with errno set. */
bool aps_spool_add(int spool, int descriptor, struct aps_span bytes);

/* Writes what was meant for stdout to `out`, and the rest to stderr. */
void aps_spool_replay(struct aps_spool_range range, FILE *out);

#endif
