/* What belongs to one execution: its worlds, its cleanups and its scratch folder. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/step.h"

_Noreturn static void stop_program(aps_step *step, const char *message)
{
    step->record->progress.failure = APS_NO_REASON; /* this outranks an earlier failure */
    aps_fail(step, APS_START, "%s", message);
}

static const struct aps_world_type *remember_type(aps_step *step, struct aps_world_type wanted)
{
    struct aps_record *record = step->record;
    for (size_t i = 0; i < record->world_type_count; i++) {
        const struct aps_world_type *known = &record->world_types[i];
        if (strcmp(known->spelling, wanted.spelling) != 0)
            continue;
        if (known->size != wanted.size)
            stop_program(
                step,
                aps_format(&step->arena,
                           "the world '%s' has two sizes: %zu bytes at %s:%d, and %zu at %s:%d",
                           known->spelling, known->size, known->file, known->line, wanted.size,
                           wanted.file, wanted.line));
        return known;
    }
    if (record->world_type_count == APS_COUNT(record->world_types))
        stop_program(step, "too many types of world");
    record->world_types[record->world_type_count] = wanted;
    return &record->world_types[record->world_type_count++];
}

/* Each world is an allocation of its own, so that a sanitizer sees overruns and leaks. */
void *aps_world_(aps_step *step, const char *type, size_t size, size_t alignment, const char *file,
                 int line)
{
    const struct aps_world_type *known =
        remember_type(step, (struct aps_world_type){type, size, file, line});
    for (size_t i = 0; i < step->worlds.count; i++)
        if (step->worlds.items[i].type == known)
            return step->worlds.items[i].memory;

    void *memory = aps_allocated(aligned_alloc(alignment, size ? size : alignment));
    *APS_APPEND(&step->arena, step->worlds) = (struct aps_world){known, memory};
    return memset(memory, 0, size);
}

void aps_free_worlds(aps_step *step)
{
    for (size_t i = 0; i < step->worlds.count; i++)
        free(step->worlds.items[i].memory);
}

void aps_defer(aps_step *step, void (*cleanup)(void *), void *argument)
{
    *APS_APPEND(&step->arena, step->cleanups) = (struct aps_cleanup){cleanup, argument};
}

/* The runner removes it, since this process may not live to. */
const char *aps_scratch_dir(aps_step *step)
{
    struct aps_record *record = step->record;
    if (!record->progress.has_scratch_dir) {
        snprintf(record->scratch_dir, sizeof record->scratch_dir, "%s/aps-scratch-XXXXXX",
                 step->scratch_root);
        if (!mkdtemp(record->scratch_dir))
            aps_fail(step, APS_IO, "cannot make a scratch folder in %s: %s", step->scratch_root,
                     strerror(errno));
        record->progress.has_scratch_dir = true;
    }
    return aps_copy(&step->arena, aps_span_of(record->scratch_dir));
}
