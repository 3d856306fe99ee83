/*
 * The file is a heading and then entries, each a letter, some text and a NUL:
 *
 *   F path, then perhaps D digest and T stamp                  a file; they are numbered from 1
 *   O output, then S source, K key, I number..., H header...   a step
 *
 * Damage cannot pass for a finished step, because a key is computed from all of these.
 */
#include "build/record.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/files.h"
#include "os/output.h"

#define HEADING "acceptance-pipeline build record 1"

struct reader {
    struct record *record;
    struct files files;
    struct file *file;
    struct step *step;
};

static struct step *add_step(struct record *record, const char *output)
{
    struct aps_arena *arena = record->contents.arena;
    struct step *step = APS_NEW(arena, struct step, 1);
    *step = (struct step){.output = output, .source = ""};
    *APS_APPEND(arena, record->steps) = step;
    aps_map_put(arena, &record->by_output, output, step);
    return step;
}

struct step *record_step(struct record *record, const char *output, const char *source)
{
    struct step *step = aps_map_get(&record->by_output, aps_span_of(output));
    if (!step)
        step = add_step(record, output);
    record->changed = record->changed || strcmp(step->source, source) != 0;
    step->source = source;
    step->used = true;
    return step;
}

static void read_digest(struct aps_digest *digest, const char *text)
{
    snprintf(digest->hex, sizeof digest->hex, "%s", text);
}

static void read_step_entry(struct reader *reader, char kind, const char *text)
{
    struct aps_arena *arena = reader->record->contents.arena;
    struct step *step = reader->step;
    size_t number = kind == 'I' ? strtoul(text, NULL, 10) : 0;
    if (number >= 1 && number <= reader->files.count)
        *APS_APPEND(arena, step->inputs) = reader->files.items[number - 1];
    else if (kind == 'S')
        step->source = text;
    else if (kind == 'K')
        read_digest(&step->key, text);
    else if (kind == 'H')
        aps_strings_add(arena, &step->sought, text);
}

static void read_entry(struct reader *reader, char kind, const char *text)
{
    struct contents *contents = &reader->record->contents;
    if (kind == 'F') {
        reader->file = contents_file(contents, aps_span_of(text));
        *APS_APPEND(contents->arena, reader->files) = reader->file;
    } else if (kind == 'T' && reader->file) {
        reader->file->digest_stamp = text;
    } else if (kind == 'D' && reader->file) {
        read_digest(&reader->file->digest, text);
    } else if (kind == 'O') {
        reader->step = add_step(reader->record, text);
    } else if (reader->step) {
        read_step_entry(reader, kind, text);
    }
}

void record_load(struct record *record, const char *path)
{
    struct aps_span bytes = aps_read_file(record->contents.arena, path);
    if (!bytes.start || strcmp(bytes.start, HEADING) != 0)
        return;
    struct reader reader = {.record = record};
    for (size_t at = sizeof HEADING; at < bytes.length; at += strlen(bytes.start + at) + 1)
        if (bytes.start[at])
            read_entry(&reader, bytes.start[at], bytes.start + at + 1);
}

const char *record_companion(struct aps_arena *arena, const char *object, const char *suffix)
{
    return aps_format(arena, "%.*s%s", (int)strlen(object) - 1, object, suffix);
}

void record_remove_output(struct aps_arena *arena, const char *output)
{
    unlink(output);
    if (!aps_ends_with(output, ".o"))
        return;
    unlink(record_companion(arena, output, "gcda"));
    unlink(record_companion(arena, output, "gcno"));
    unlink(record_companion(arena, output, "dwo"));
}

static void drop_orphans(struct record *record)
{
    size_t kept = 0;
    for (size_t i = 0; i < record->steps.count; i++) {
        struct step *step = record->steps.items[i];
        if (step->used || !*step->source || aps_exists(step->source))
            record->steps.items[kept++] = step;
        else
            record_remove_output(record->contents.arena, step->output);
    }
    record->changed = record->changed || kept < record->steps.count;
    record->steps.count = kept;
}

static void write_entry(FILE *out, char kind, const char *text)
{
    putc(kind, out);
    fwrite(text, 1, strlen(text) + 1, out);
}

static void write_file(FILE *out, struct file *file, size_t *count)
{
    if (file->number)
        return;
    file->number = ++*count;
    write_entry(out, 'F', file->path);
    if (file->digest_stamp) {
        write_entry(out, 'D', file->digest.hex);
        write_entry(out, 'T', file->digest_stamp);
    }
}

static void write_step(FILE *out, struct record *record, const struct step *step, size_t *files)
{
    write_entry(out, 'O', step->output);
    write_entry(out, 'S', step->source);
    if (*step->key.hex) {
        write_entry(out, 'K', step->key.hex);
        write_file(out, contents_file(&record->contents, aps_span_of(step->output)), files);
    }
    for (size_t i = 0; i < step->inputs.count; i++) {
        write_file(out, step->inputs.items[i], files);
        fprintf(out, "I%zu%c", step->inputs.items[i]->number, '\0');
    }
    for (size_t i = 0; i < step->sought.count; i++)
        write_entry(out, 'H', step->sought.items[i]);
}

bool record_save(struct record *record, const char *path)
{
    drop_orphans(record);
    if (!record->changed && !record->contents.learned)
        return true;
    struct aps_output output;
    if (!aps_output_open(&output, path))
        return false;
    fwrite(HEADING, 1, sizeof HEADING, output.out);
    size_t files = 0;
    for (size_t i = 0; i < record->steps.count; i++)
        write_step(output.out, record, record->steps.items[i], &files);
    return aps_output_commit(&output);
}
