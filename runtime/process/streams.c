#include "runtime/process/streams.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "os/events.h"

/* A server may never stop writing. */
enum { MOST_READS_TO_DRAIN = 64 };

/* This many bytes follow. */
struct spooled {
    size_t descriptor, length;
};

static bool streams_go_to_one_place(void)
{
    struct stat out, error;
    return fstat(STDOUT_FILENO, &out) == 0 && fstat(STDERR_FILENO, &error) == 0 &&
           out.st_dev == error.st_dev && out.st_ino == error.st_ino;
}

bool aps_streams_open(struct aps_streams *streams, enum aps_output_route route)
{
    if (route == APS_PASS_OUTPUT_ON)
        return true;
    int count = route == APS_SPOOL_OUTPUT && !streams_go_to_one_place() ? 2 : 1;
    for (int i = 0; i < count; i++) {
        int ends[2];
        if (!aps_open_pipe(ends, 0))
            return false;
        streams->readers[i] = ends[0];
        streams->writers[i] = ends[1];
    }
    return true;
}

void aps_streams_redirect(struct aps_streams *streams)
{
    if (streams->writers[0] < 0)
        return;
    dup2(streams->writers[0], STDOUT_FILENO);
    dup2(streams->writers[streams->writers[1] >= 0], STDERR_FILENO);
    aps_streams_close_writers(streams);
}

void aps_streams_close_writers(struct aps_streams *streams)
{
    for (int i = 0; i < APS_STREAM_COUNT; i++)
        aps_close(&streams->writers[i]);
}

void aps_streams_close_readers(struct aps_streams *streams)
{
    for (int i = 0; i < APS_STREAM_COUNT; i++)
        aps_close(&streams->readers[i]);
}

void aps_streams_watch(const struct aps_streams *streams, struct pollfd *watched)
{
    for (int i = 0; i < APS_STREAM_COUNT; i++)
        watched[i] = (struct pollfd){.fd = streams->readers[i], .events = POLLIN};
}

void aps_streams_read(struct aps_streams *streams, const struct pollfd *watched)
{
    for (int i = 0; i < APS_STREAM_COUNT; i++) {
        struct aps_span bytes = {0};
        if (watched[i].revents)
            bytes = aps_read_pipe(&streams->readers[i]);
        if (bytes.length == 0)
            continue;
        aps_capture_add(&streams->capture, bytes);
        if (streams->copy)
            streams->copy(streams->context, STDOUT_FILENO + i, bytes);
    }
}

void aps_streams_take(struct aps_streams *streams, char output[static APS_OUTPUT_LIMIT + 1])
{
    for (int reads = 0; reads < MOST_READS_TO_DRAIN; reads++) {
        struct pollfd watched[APS_STREAM_COUNT];
        aps_streams_watch(streams, watched);
        if (poll(watched, APS_STREAM_COUNT, 0) == 0)
            break;
        aps_streams_read(streams, watched);
    }
    if (streams->capture.length == 0)
        return;
    struct aps_arena arena = {0};
    snprintf(output, APS_OUTPUT_LIMIT + 1, "%s", aps_capture_take(&streams->capture, &arena));
    aps_arena_release(&arena);
}

bool aps_spool_add(int spool, int descriptor, struct aps_span bytes)
{
    struct spooled heading = {(size_t)descriptor, bytes.length};
    struct iovec pieces[] = {{&heading, sizeof heading}, {(char *)bytes.start, bytes.length}};
    errno = ENOSPC;
    return writev(spool, pieces, 2) == (ssize_t)(sizeof heading + bytes.length);
}

void aps_spool_replay(struct aps_spool_range range, FILE *out)
{
    struct spooled heading;
    while (range.start < range.end &&
           pread(range.spool, &heading, sizeof heading, range.start) == sizeof heading) {
        char *bytes = aps_allocated(malloc(heading.length));
        ssize_t length =
            pread(range.spool, bytes, heading.length, range.start + (off_t)sizeof heading);
        FILE *stream = heading.descriptor == STDERR_FILENO ? stderr : out;
        fflush(out);
        fwrite(bytes, 1, length > 0 ? (size_t)length : 0, stream);
        free(bytes);
        range.start += (off_t)(sizeof heading + heading.length);
    }
}
