#include "reuse/store.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/utf8.h"
#include "engine/workdir.h"
#include "os/files.h"
#include "os/output.h"

#define HEADING "Verdicts of gherkin-mutator, version 1\n"
#define LIST_LABEL "inputs"

enum {
    DIGEST_FIELD = APS_DIGEST_LENGTH + 1,
    ANSWER_OFFSET = 2 * DIGEST_FIELD,
    MOST_LINE_BYTES = (STORE_LIMIT_MIB << 20) - sizeof HEADING - DIGEST_FIELD, /* in all */
    MOST_OUTPUT = 8 * 1024,
};

static struct aps_span field(const char *line, size_t index)
{
    return (struct aps_span){line + index * DIGEST_FIELD, APS_DIGEST_LENGTH};
}

/* Takes a text that starts with a key. */
static struct stored_answer index_entry(const char *key, size_t offset, size_t length)
{
    return (struct stored_answer){aps_map_hash(field(key, 0)), (uint32_t)offset, (uint32_t)length,
                                  false};
}

static int by_key(const void *left, const void *right)
{
    const struct stored_answer *a = left, *b = right;
    return (a->key > b->key) - (a->key < b->key);
}

static int by_offset(const void *left, const void *right)
{
    const struct stored_answer *a = left, *b = right;
    return aps_compare_sizes(a->offset, b->offset);
}

/* NULL if it cannot be read. */
static char *read_line(struct aps_arena *arena, FILE *file, const struct stored_answer *entry)
{
    char *line = APS_NEW(arena, char, entry->length + 1);
    return pread(fileno(file), line, entry->length, entry->offset) == (ssize_t)entry->length ? line
                                                                                             : NULL;
}

static void index_line(struct store *store, struct aps_span line, size_t offset)
{
    if (aps_span_starts(aps_span_after(line, ANSWER_OFFSET), LIST_LABEL))
        aps_strings_add(&store->arena, &store->lists, aps_copy(&store->arena, line));
    else
        *APS_APPEND(&store->arena, store->earlier) = index_entry(line.start, offset, line.length);
}

/* Returns NULL, or what is wrong with the file. */
static const char *index_file(struct store *store, FILE *file)
{
    char heading[sizeof HEADING];
    if (!fgets(heading, sizeof heading, file) || strcmp(heading, HEADING) != 0)
        return "it is from another version or another program";
    struct aps_hasher hasher = {0};
    aps_hash_bytes(&hasher, aps_span_of(HEADING));

    char *text = NULL;
    size_t room = 0, offset = strlen(HEADING);
    ssize_t length;
    while ((length = getline(&text, &room, file)) > ANSWER_OFFSET) {
        struct aps_span line = {text, (size_t)length};
        aps_hash_bytes(&hasher, line);
        index_line(store, line, offset);
        offset += line.length;
    }
    bool is_whole = length == DIGEST_FIELD && getc(file) == EOF &&
                    aps_span_is(field(text, 0), aps_hash_result(&hasher).hex);
    free(text);
    aps_sort(store->earlier.items, store->earlier.count, sizeof(struct stored_answer), by_key);
    return is_whole ? NULL : "it is damaged";
}

void store_load(struct store *store, const char *path)
{
    store->path = path;
    struct stat status;
    if (stat(path, &status) != 0)
        return;
    const char *fault = "it is from another version or another program";
    if (S_ISREG(status.st_mode) && status.st_size <= STORE_LIMIT_MIB << 20) {
        store->earlier.file = fopen(path, "re");
        fault = store->earlier.file ? index_file(store, store->earlier.file) : strerror(errno);
    }
    if (!fault)
        return;
    store->earlier.count = 0;
    store->lists = (struct aps_strings){0};
    aps_note(&(struct aps_diagnostics){.path = path}, APS_NOWHERE,
             "the stored verdicts are ignored: %s", fault);
}

void store_check_lists(struct store *store, const struct aps_digest *code,
                       bool (*holds)(void *asker, struct aps_span list, struct aps_span context),
                       void *asker)
{
    for (size_t i = 0; i < store->lists.count; i++) {
        const char *line = store->lists.items[i];
        struct aps_span list = aps_span_of(line + ANSWER_OFFSET + strlen(LIST_LABEL));
        list.length--;
        if (aps_span_is(field(line, 1), code->hex) && holds(asker, list, field(line, 0)))
            aps_map_put(&store->arena, &store->contexts, aps_copy(&store->arena, field(line, 0)),
                        store);
    }
}

static struct stored_answer *entry_like(struct stored_answers sorted, struct stored_answer wanted)
{
    return aps_search(&wanted, sorted.items, sorted.count, sizeof wanted, by_key);
}

bool store_find(struct store *store, const struct aps_digest *key, bool in_any_context,
                struct aps_arena *arena, struct aps_answer *answer)
{
    struct stored_answer *entry = entry_like(store->earlier, index_entry(key->hex, 0, 0));
    const char *line = entry ? read_line(arena, store->earlier.file, entry) : NULL;
    if (!line || !aps_span_is(field(line, 0), key->hex) ||
        !(in_any_context || aps_map_get(&store->contexts, field(line, 1))))
        return false;
    entry->was_used = true;
    return !aps_answer_read(arena, aps_span_of(line + ANSWER_OFFSET), answer) &&
           answer->status != APS_ERROR;
}

/* The end of a test's output is what tells of its failure. */
static const char *shortened(struct aps_arena *arena, const char *output)
{
    size_t length = strlen(output);
    if (length <= MOST_OUTPUT)
        return output;
    return aps_format(arena, "[output cut]\n%s",
                      output + aps_utf8_boundary(output, length - MOST_OUTPUT));
}

void store_add(struct store *store, const struct aps_digest *key, const struct aps_answer *answer)
{
    if (!store->added.file)
        store->added.file = open_unnamed_file(aps_folder_of(&store->arena, store->path));
    FILE *out = store->added.file;
    if (!out || store->added_bytes >= MOST_LINE_BYTES)
        return;
    struct aps_arena scratch = {0};
    fputs(key->hex, out);
    fprintf(out, "%*s", DIGEST_FIELD + 1, "");
    aps_answer_write(out, &(struct aps_answer){
                              .id = "",
                              .status = answer->status,
                              .reason = answer->reason,
                              .output = shortened(&scratch, answer->output),
                              .error = answer->error,
                              .duration = answer->duration,
                              .reached_mutant = answer->reached_mutant,
                              .then_failed = answer->then_failed,
                          });
    size_t end = (size_t)ftello(out);
    *APS_APPEND(&store->arena, store->added) =
        index_entry(key->hex, store->added_bytes, end - store->added_bytes);
    store->added_bytes = end;
    aps_arena_release(&scratch);
}

struct writer {
    FILE *out;
    struct aps_hasher hasher;
    size_t room;
    struct aps_map lists; /* by their contexts */
};

static void put_if_it_fits(struct writer *writer, struct aps_span text)
{
    if (text.length > writer->room)
        return;
    writer->room -= text.length;
    aps_hash_bytes(&writer->hasher, text);
    fwrite(text.start, 1, text.length, writer->out);
}

/*
 * A list goes before the first answer that needs it, and so is dropped with the last. `context` is
 * NULL if the line has its own.
 */
static void put_answer(struct writer *writer, FILE *file, const struct stored_answer *entry,
                       const char *context)
{
    struct aps_arena scratch = {0};
    char *line = entry->length <= writer->room ? read_line(&scratch, file, entry) : NULL;
    if (line) {
        if (context)
            memcpy(line + DIGEST_FIELD, context, APS_DIGEST_LENGTH);
        const char **list = aps_map_get(&writer->lists, field(line, 1));
        if (list) {
            put_if_it_fits(writer, aps_span_of(*list));
            *list = "";
        }
        put_if_it_fits(writer, (struct aps_span){line, entry->length});
    }
    aps_arena_release(&scratch);
}

static void put_lines(struct store *store, struct writer *writer, const char *context)
{
    for (size_t i = 0; i < store->lists.count; i++)
        aps_map_put(&store->arena, &writer->lists,
                    aps_copy(&store->arena, field(store->lists.items[i], 0)),
                    (void *)&store->lists.items[i]);

    struct stored_answers added = store->added, earlier = store->earlier;
    aps_sort(added.items, added.count, sizeof *added.items, by_key);
    for (size_t i = 0; i < added.count; i++)
        if (i == 0 || added.items[i - 1].key != added.items[i].key)
            put_answer(writer, added.file, &added.items[i], context);

    aps_sort(earlier.items, earlier.count, sizeof *earlier.items, by_offset);
    const bool uses[] = {true, false};
    for (size_t pass = 0; pass < APS_COUNT(uses); pass++)
        for (size_t i = 0; i < earlier.count; i++)
            if (earlier.items[i].was_used == uses[pass] && !entry_like(added, earlier.items[i]))
                put_answer(writer, earlier.file, &earlier.items[i], NULL);
}

void store_save(struct store *store, const struct aps_digest *context,
                const struct aps_digest *code, const char *list)
{
    struct aps_output output;
    if (fflush(store->added.file) != 0 || ferror(store->added.file)) {
        aps_complain(store->path, "cannot write: %s", strerror(errno));
        return;
    }
    if (!aps_output_open(&output, store->path))
        return;
    if (list)
        aps_strings_add(
            &store->arena, &store->lists,
            aps_format(&store->arena, "%s %s " LIST_LABEL "%s\n", context->hex, code->hex, list));

    struct writer writer = {.out = output.out, .room = MOST_LINE_BYTES + strlen(HEADING)};
    put_if_it_fits(&writer, aps_span_of(HEADING));
    put_lines(store, &writer, context->hex);
    fprintf(output.out, "%s\n", aps_hash_result(&writer.hasher).hex);
    aps_output_commit(&output);
}

void store_release(struct store *store)
{
    if (store->earlier.file)
        fclose(store->earlier.file);
    if (store->added.file)
        fclose(store->added.file);
    aps_arena_release(&store->arena);
}
