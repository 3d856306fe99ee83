/*
 * The file is a heading and then entries, each a letter, some text and a NUL:
 *
 *   F path, then perhaps D digest and T stamp                  a file; they are numbered from 1
 *   O output, then S source, K key, I number..., H header...   a product
 *
 * Damage cannot pass for a finished product, because a key is computed from all of these.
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
    struct product *product;
};

static struct product *add_product(struct record *record, const char *output)
{
    struct aps_arena *arena = record->contents.arena;
    struct product *product = APS_NEW(arena, struct product, 1);
    *product = (struct product){.output = output, .source = ""};
    *APS_APPEND(arena, record->products) = product;
    aps_map_put(arena, &record->by_output, output, product);
    return product;
}

struct product *record_product(struct record *record, const char *output, const char *source)
{
    struct product *product = aps_map_get(&record->by_output, aps_span_of(output));
    if (!product)
        product = add_product(record, output);
    record->changed = record->changed || strcmp(product->source, source) != 0;
    product->source = source;
    product->used = true;
    return product;
}

static void read_digest(struct aps_digest *digest, const char *text)
{
    snprintf(digest->hex, sizeof digest->hex, "%s", text);
}

static void read_product_entry(struct reader *reader, char kind, const char *text)
{
    struct aps_arena *arena = reader->record->contents.arena;
    struct product *product = reader->product;
    size_t number = kind == 'I' ? strtoul(text, NULL, 10) : 0;
    if (number >= 1 && number <= reader->files.count)
        *APS_APPEND(arena, product->inputs) = reader->files.items[number - 1];
    else if (kind == 'S')
        product->source = text;
    else if (kind == 'K')
        read_digest(&product->key, text);
    else if (kind == 'H')
        aps_strings_add(arena, &product->sought, text);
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
        reader->product = add_product(reader->record, text);
    } else if (reader->product) {
        read_product_entry(reader, kind, text);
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
    for (size_t i = 0; i < record->products.count; i++) {
        struct product *product = record->products.items[i];
        if (product->used || !*product->source || aps_exists(product->source))
            record->products.items[kept++] = product;
        else
            record_remove_output(record->contents.arena, product->output);
    }
    record->changed = record->changed || kept < record->products.count;
    record->products.count = kept;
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

static void write_product(FILE *out, struct record *record, const struct product *product,
                          size_t *files)
{
    write_entry(out, 'O', product->output);
    write_entry(out, 'S', product->source);
    if (*product->key.hex) {
        write_entry(out, 'K', product->key.hex);
        write_file(out, contents_file(&record->contents, aps_span_of(product->output)), files);
    }
    for (size_t i = 0; i < product->inputs.count; i++) {
        write_file(out, product->inputs.items[i], files);
        fprintf(out, "I%zu%c", product->inputs.items[i]->number, '\0');
    }
    for (size_t i = 0; i < product->sought.count; i++)
        write_entry(out, 'H', product->sought.items[i]);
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
    for (size_t i = 0; i < record->products.count; i++)
        write_product(output.out, record, record->products.items[i], &files);
    return aps_output_commit(&output);
}
