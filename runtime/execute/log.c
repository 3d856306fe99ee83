#include "runtime/execute/log.h"

#include <string.h>

/* Only events that decide a verdict may use the end of the log. */
enum { ROOM_FOR_VERDICT = 1 << 20 };

/* The event's four texts follow it. */
struct record {
    atomic_size_t size;
    atomic_bool is_whole; /* its writer may have crashed half way */
    struct aps_event event;
};

static size_t aligned(size_t size)
{
    const size_t alignment = _Alignof(max_align_t);
    return (size + alignment - 1) / alignment * alignment;
}

void aps_log_reset(struct aps_log *log, size_t capacity)
{
    /* A writer may have claimed one record more than `used` counts. */
    size_t used = log->used + sizeof(struct record);
    memset(log, 0, sizeof *log + (used < capacity ? used : capacity));
    log->capacity = capacity;
}

void *aps_log_reserve(struct aps_log *log, size_t size)
{
    size_t start = log->used;
    if (aligned(size) > log->capacity - (size_t)2 * ROOM_FOR_VERDICT - start)
        return NULL;
    log->used = log->first_event = start + aligned(size);
    return log->bytes + start;
}

/* A record is claimed by writing its size, so a reader can always step over it. */
static struct record *claim(struct aps_log *log, size_t size, size_t limit)
{
    for (;;) {
        size_t start = log->used, other_size = 0;
        if (size > limit || start > limit - size)
            return NULL;
        struct record *record = (struct record *)(log->bytes + start);
        bool is_ours = atomic_compare_exchange_strong(&record->size, &other_size, size);
        atomic_compare_exchange_strong(&log->used, &start, start + (is_ours ? size : other_size));
        if (is_ours)
            return record;
    }
}

static char *put_text(char *out, struct aps_span text)
{
    if (text.length)
        memcpy(out, text.start, text.length);
    return out + text.length;
}

bool aps_log_add(struct aps_log *log, const struct aps_event *event)
{
    bool decides = event->kind == APS_STOPPED || event->kind == APS_MUTANT_MATCHED ||
                   event->kind == APS_MUTANT_READ;
    size_t texts =
        event->name.length + event->text.length + event->detail.length + event->file.length;
    struct record *record = claim(log, aligned(sizeof *record + texts),
                                  log->capacity - (decides ? 0 : ROOM_FOR_VERDICT));
    if (!record) {
        log->overflowed = true;
        return false;
    }
    record->event = *event;
    char *end = put_text(put_text((char *)(record + 1), event->name), event->text);
    put_text(put_text(end, event->detail), event->file);
    record->is_whole = true;
    return true;
}

static bool take_text(struct aps_arena *arena, struct aps_span *rest, struct aps_span *text)
{
    if (text->length > rest->length)
        return false;
    text->start = aps_copy(arena, (struct aps_span){rest->start, text->length});
    *rest = aps_span_after(*rest, text->length);
    return true;
}

/* The log was open to the test's stray writes, so no size in it is trusted. */
bool aps_log_next(const struct aps_log *log, size_t *position, struct aps_arena *arena,
                  struct aps_event *event)
{
    for (;;) {
        size_t start = log->first_event + *position;
        if (start + sizeof(struct record) > log->capacity)
            return false;
        const struct record *record = (const struct record *)(log->bytes + start);
        size_t size = record->size;
        if (size < sizeof *record || size > log->capacity - start || size != aligned(size))
            return false;
        *position += size;

        struct aps_span rest = {(const char *)(record + 1), size - sizeof *record};
        *event = record->event;
        if (record->is_whole && take_text(arena, &rest, &event->name) &&
            take_text(arena, &rest, &event->text) && take_text(arena, &rest, &event->detail) &&
            take_text(arena, &rest, &event->file))
            return true;
    }
}
