#include "os/lines.h"

#include <stdlib.h>
#include <string.h>

#include "os/events.h"

bool aps_lines_read(struct aps_lines *lines, int *pipe)
{
    struct aps_span more = aps_read_pipe(pipe);
    if (more.length == 0)
        return false;
    if (lines->taken) {
        lines->length -= lines->taken;
        lines->searched -= lines->taken;
        memmove(lines->bytes, lines->bytes + lines->taken, lines->length);
        lines->taken = 0;
    }
    lines->bytes = aps_allocated(realloc(lines->bytes, lines->length + more.length));
    memcpy(lines->bytes + lines->length, more.start, more.length);
    lines->length += more.length;
    return true;
}

bool aps_lines_next(struct aps_lines *lines, bool at_end, struct aps_span *line)
{
    if (lines->taken == lines->length)
        return false;
    const char *end = memchr(lines->bytes + lines->searched, '\n', lines->length - lines->searched);
    lines->searched = end ? (size_t)(end + 1 - lines->bytes) : lines->length;
    if (!end && !at_end)
        return false;
    *line = aps_span_between(lines->bytes + lines->taken, end ? end : lines->bytes + lines->length);
    lines->taken = lines->searched;
    return true;
}

void aps_lines_release(struct aps_lines *lines)
{
    free(lines->bytes);
    *lines = (struct aps_lines){0};
}
