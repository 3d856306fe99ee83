#include "runtime/program/failed.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/map.h"
#include "os/platform.h"

/* The file has a key on each line. */
struct record {
    struct aps_arena arena;
    FILE *file; /* NULL if there is none */
    struct aps_strings keys;
    struct aps_map has_failed; /* from each key to a bool */
};

/* An execution is known both by its number and by its values, since an edit may change either. */
enum { BY_NUMBER, BY_VALUES, KEY_KINDS };

static const char *key_of(struct aps_arena *arena, const struct aps_execution *execution, int kind)
{
    const struct aps_feature *feature = execution->feature;
    const struct aps_example *example = execution->example;
    struct aps_builder text;
    fprintf(aps_builder_open(&text), "%s\n%s\n", feature->source ? feature->source : feature->name,
            execution->scenario->name);
    if (kind == BY_NUMBER)
        fprintf(text.out, "%zu", execution->example_index);
    for (size_t i = 0; kind == BY_VALUES && i < example->columns.count; i++)
        fprintf(text.out, "|%s", example->values[i].text);
    return aps_format(arena, "%" PRIx64,
                      aps_map_hash(aps_span_of(aps_builder_close(&text, arena))));
}

static bool *entry_for(struct record *record, const char *key)
{
    if (!aps_map_get(&record->has_failed, aps_span_of(key)))
        aps_strings_add(&record->arena, &record->keys, key);
    return APS_MAP_ENTRY(&record->arena, &record->has_failed, key, bool);
}

/* Shards may end at the same time, so the file stays locked until it is closed. */
static struct record open_record(const char *argv0, int flags)
{
    struct record record = {0};
    const char *program = aps_executable_path(&record.arena, argv0);
    const char *path = aps_format(&record.arena, "%s.failed", program ? program : argv0);
    int file = open(path, O_RDWR | O_CLOEXEC | flags, 0666);
    if (file < 0)
        return record;
    flock(file, LOCK_EX);
    record.file = aps_allocated(fdopen(file, "r+"));
    for (char key[17]; fscanf(record.file, "%16s", key) == 1;)
        *entry_for(&record, aps_copy_text(&record.arena, key)) = true;
    return record;
}

static void close_record(struct record *record)
{
    if (record->file)
        fclose(record->file);
    aps_arena_release(&record->arena);
}

void aps_keep_failed(const char *argv0, struct aps_executions *executions)
{
    struct record record = open_record(argv0, 0);
    size_t kept = 0;
    for (size_t i = 0; record.file && i < executions->count; i++) {
        const struct aps_execution *execution = &executions->items[i];
        if (*entry_for(&record, key_of(&record.arena, execution, BY_NUMBER)) ||
            *entry_for(&record, key_of(&record.arena, execution, BY_VALUES)))
            executions->items[kept++] = *execution;
    }
    if (kept)
        executions->count = kept;
    close_record(&record);
}

static void mark(struct record *record, struct aps_executions executions, bool has_failed)
{
    for (size_t i = 0; i < executions.count; i++)
        for (int kind = 0; kind < KEY_KINDS; kind++)
            *entry_for(record, key_of(&record->arena, &executions.items[i], kind)) = has_failed;
}

void aps_record_failed(const char *argv0, struct aps_executions passed,
                       struct aps_executions failed)
{
    struct record record = open_record(argv0, failed.count ? O_CREAT : 0);
    bool is_due = record.keys.count || failed.count;
    if (record.file && is_due && ftruncate(fileno(record.file), 0) == 0) {
        mark(&record, passed, false);
        mark(&record, failed, true);
        rewind(record.file);
        for (size_t i = 0; i < record.keys.count; i++)
            if (*entry_for(&record, record.keys.items[i]))
                fprintf(record.file, "%s\n", record.keys.items[i]);
    }
    close_record(&record);
}
