#include "reuse/store.h"

#include <string.h>

#include "base/utf8.h"
#include "os/files.h"
#include "os/input.h"
#include "os/output.h"

#define HEADING "Verdicts of gherkin-mutator, version 1\n"
#define LIST_LABEL "inputs"

enum {
    DIGEST_FIELD = APS_DIGEST_LENGTH + 1,
    ANSWER_OFFSET = 2 * DIGEST_FIELD,
    MOST_LINE_BYTES = (STORE_LIMIT_MIB << 20) - sizeof HEADING - DIGEST_FIELD, /* in all */
    MOST_OUTPUT = 8 * 1024,
};

static int by_key(const void *left, const void *right)
{
    const struct stored_line *const *a = left, *const *b = right;
    return memcmp((*a)->text.start, (*b)->text.start, APS_DIGEST_LENGTH);
}

static struct stored_line **sorted_by_key(struct aps_arena *arena, struct stored_lines lines)
{
    struct stored_line **sorted = APS_NEW(arena, struct stored_line *, lines.count);
    for (size_t i = 0; i < lines.count; i++)
        sorted[i] = &lines.items[i];
    aps_sort(sorted, lines.count, sizeof(struct stored_line *), by_key);
    return sorted;
}

static struct stored_line *line_with_key(struct stored_line **sorted, size_t count, const char *key)
{
    const struct stored_line *wanted = &(struct stored_line){.text.start = key};
    struct stored_line **found =
        aps_search(&wanted, sorted, count, sizeof(struct stored_line *), by_key);
    return found ? *found : NULL;
}

/* Returns NULL, or what is wrong with the text. */
static const char *read_lines(struct store *store, struct aps_span text)
{
    if (!aps_span_starts(text, HEADING))
        return "it is from another version or another program";
    if (text.length < strlen(HEADING) + DIGEST_FIELD)
        return "it is damaged";
    struct aps_span body = {text.start, text.length - DIGEST_FIELD};
    if (!aps_span_starts(aps_span_after(text, body.length), aps_digest_of(body).hex))
        return "it is damaged";

    struct aps_span rest = aps_span_after(body, strlen(HEADING)), line;
    while (aps_span_cut(&rest, '\n', &line)) {
        if (line.length <= ANSWER_OFFSET)
            continue;
        bool is_list = aps_span_starts(aps_span_after(line, ANSWER_OFFSET), LIST_LABEL);
        struct stored_lines *lines = is_list ? &store->lists : &store->earlier;
        APS_APPEND(&store->arena, *lines)->text = (struct aps_span){line.start, line.length + 1};
    }
    store->by_key = sorted_by_key(&store->arena, store->earlier);
    return NULL;
}

void store_load(struct store *store, const char *path)
{
    store->path = path;
    if (!aps_exists(path))
        return;
    struct aps_diagnostics diagnostics = {.path = path, .keeper = &store->arena};
    const char *text = aps_read_text(&store->arena, &diagnostics, STORE_LIMIT_MIB);
    const char *fault = text ? read_lines(store, aps_span_of(text)) : diagnostics.cause;
    if (fault)
        aps_note(&(struct aps_diagnostics){.path = path}, APS_NOWHERE,
                 "the stored verdicts are ignored: %s", fault);
}

static struct aps_span field(const struct stored_line *line, size_t index)
{
    return (struct aps_span){line->text.start + index * DIGEST_FIELD, APS_DIGEST_LENGTH};
}

void store_check_lists(struct store *store, const struct aps_digest *code,
                       bool (*holds)(void *asker, struct aps_span list, struct aps_span context),
                       void *asker)
{
    for (size_t i = 0; i < store->lists.count; i++) {
        const struct stored_line *line = &store->lists.items[i];
        struct aps_span list = aps_span_after(line->text, ANSWER_OFFSET + strlen(LIST_LABEL));
        list.length--;
        if (aps_span_is(field(line, 1), code->hex) && holds(asker, list, field(line, 0)))
            aps_map_put(&store->arena, &store->contexts, aps_copy(&store->arena, field(line, 0)),
                        store);
    }
}

bool store_find(struct store *store, const struct aps_digest *key, bool in_any_context,
                struct aps_arena *arena, struct aps_answer *answer)
{
    struct stored_line *line = line_with_key(store->by_key, store->earlier.count, key->hex);
    if (!line || !(in_any_context || aps_map_get(&store->contexts, field(line, 1))))
        return false;
    line->was_used = true;
    return !aps_answer_read(arena, aps_span_after(line->text, ANSWER_OFFSET), answer) &&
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
    if (store->added_bytes >= MOST_LINE_BYTES)
        return;
    struct aps_arena scratch = {0};
    struct aps_builder line;
    FILE *out = aps_builder_open(&line);
    fprintf(out, "%s %*s ", key->hex, APS_DIGEST_LENGTH, "");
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
    struct aps_span text = aps_span_of(aps_builder_close(&line, &store->arena));
    APS_APPEND(&store->arena, store->added)->text = text;
    store->added_bytes += text.length;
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

/* A list goes before the first answer that needs it, and so is dropped with the last. */
static void put_answer(struct writer *writer, const struct stored_line *line)
{
    struct stored_line *list = aps_map_get(&writer->lists, field(line, 1));
    if (list && !list->was_used)
        put_if_it_fits(writer, list->text);
    if (list)
        list->was_used = true;
    put_if_it_fits(writer, line->text);
}

static void put_lines(struct store *store, struct writer *writer)
{
    for (size_t i = 0; i < store->lists.count; i++)
        aps_map_put(&store->arena, &writer->lists,
                    aps_copy(&store->arena, field(&store->lists.items[i], 0)),
                    &store->lists.items[i]);

    struct stored_line **added = sorted_by_key(&store->arena, store->added);
    size_t count = store->added.count;
    for (size_t i = 0; i < count; i++)
        if (i == 0 || by_key(&added[i - 1], &added[i]) != 0)
            put_answer(writer, added[i]);

    const bool uses[] = {true, false};
    for (size_t pass = 0; pass < APS_COUNT(uses); pass++) {
        for (size_t i = 0; i < store->earlier.count; i++) {
            const struct stored_line *line = &store->earlier.items[i];
            if (line->was_used == uses[pass] && !line_with_key(added, count, line->text.start))
                put_answer(writer, line);
        }
    }
}

void store_save(struct store *store, const struct aps_digest *context,
                const struct aps_digest *code, const char *list)
{
    struct aps_output output;
    if (!aps_output_open(&output, store->path))
        return;
    for (size_t i = 0; i < store->added.count; i++)
        memcpy((char *)field(&store->added.items[i], 1).start, context->hex, APS_DIGEST_LENGTH);
    if (list)
        APS_APPEND(&store->arena, store->lists)->text = aps_span_of(
            aps_format(&store->arena, "%s %s " LIST_LABEL "%s\n", context->hex, code->hex, list));

    struct writer writer = {.out = output.out, .room = MOST_LINE_BYTES + strlen(HEADING)};
    put_if_it_fits(&writer, aps_span_of(HEADING));
    put_lines(store, &writer);
    fprintf(output.out, "%s\n", aps_hash_result(&writer.hasher).hex);
    aps_output_commit(&output);
}

void store_release(struct store *store)
{
    aps_arena_release(&store->arena);
}
