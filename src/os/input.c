#include "os/input.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/utf8.h"

const char *aps_decode_text(struct aps_arena *arena, struct aps_diagnostics *diagnostics,
                            struct aps_span bytes)
{
    bytes = aps_span_after(bytes, aps_byte_order_mark_length(bytes));
    size_t valid = aps_utf8_valid_length(bytes);
    if (valid == bytes.length)
        return aps_copy(arena, bytes);

    unsigned byte = (unsigned char)bytes.start[valid];
    aps_error(diagnostics, aps_position_in(bytes.start, bytes.start + valid),
              "the file is not UTF-8 text (%s 0x%02X); save it as UTF-8",
              byte ? "invalid byte" : "NUL byte", byte);
    return NULL;
}

/* Reads one byte more than the limit at most, since a pipe has no size to ask for. */
static char *read_up_to(FILE *file, size_t limit, size_t *length)
{
    char *bytes = NULL;
    *length = 0;
    for (size_t room = 65536; *length <= limit && !feof(file) && !ferror(file); room *= 2) {
        size_t capacity = room > limit ? limit + 1 : room;
        bytes = aps_allocated(realloc(bytes, capacity));
        *length += fread(bytes + *length, 1, capacity - *length, file);
    }
    return bytes;
}

static bool is_larger(FILE *file, size_t limit)
{
    struct stat status;
    return fstat(fileno(file), &status) == 0 && (uintmax_t)status.st_size > limit;
}

const char *aps_read_text(struct aps_arena *arena, struct aps_diagnostics *diagnostics,
                          size_t limit_in_mib)
{
    FILE *file = fopen(diagnostics->path, "rb");
    if (!file) {
        aps_error(diagnostics, APS_NOWHERE, "cannot read: %s", strerror(errno));
        return NULL;
    }
    size_t limit = limit_in_mib << 20, length = limit + 1;
    char *bytes = is_larger(file, limit) ? NULL : read_up_to(file, limit, &length);
    const char *text = NULL;

    if (ferror(file))
        aps_error(diagnostics, APS_NOWHERE, "cannot read: %s", strerror(errno));
    else if (length > limit)
        aps_error(diagnostics, APS_NOWHERE, "the file is over the limit of %zu MiB", limit_in_mib);
    else
        text = aps_decode_text(arena, diagnostics, (struct aps_span){bytes ? bytes : "", length});
    free(bytes);
    fclose(file);
    return text;
}
