#include "reuse/inputs.h"

#include <stdlib.h>
#include <string.h>

#include "os/clock.h"
#include "os/files.h"
#include "reuse/tree.h"
#include "reuse/variables.h"

enum { READ = 'r', LOOKED_FOR = 'l', ASKED_FOR = 'v', NOT_ASKED_FOR = 'n' };

static const char *word_for(struct aps_arena *arena, char kind, const char *name)
{
    struct aps_builder word;
    FILE *out = aps_builder_open(&word);
    putc(kind, out);
    for (const unsigned char *at = (const unsigned char *)name; *at; at++)
        if (*at <= ' ' || *at == '%' || *at > '~')
            fprintf(out, "%%%02x", *at);
        else
            putc(*at, out);
    return aps_builder_close(&word, arena);
}

static const char *name_in(struct aps_arena *arena, struct aps_span word)
{
    char *name = aps_copy(arena, word), *out = name;
    for (size_t i = 1; i < word.length; i++) {
        *out = word.start[i];
        if (*out == '%' && i + 2 < word.length) {
            *out = (char)strtol((char[]){word.start[i + 1], word.start[i + 2], '\0'}, NULL, 16);
            i += 2;
        }
        out++;
    }
    *out = '\0';
    return name;
}

static bool is_ours(const struct surroundings *surroundings, const struct input *input)
{
    return workdir_owns(surroundings->workdir, input->real_path) ||
           (surroundings->program && strcmp(surroundings->program, input->real_path) == 0);
}

/* Within the project it is relative, so that a store can be restored in another checkout. */
static const char *input_word(struct surroundings *surroundings, const struct input *input)
{
    const char *relative =
        surroundings->project ? aps_path_below(input->path, surroundings->project) : NULL;
    if (relative && *relative != '/')
        relative = aps_format(&surroundings->arena, "./%s", relative);
    else
        relative = input->path;
    return word_for(&surroundings->arena, input->was_read ? READ : LOOKED_FOR, relative);
}

static struct aps_digest file_state(struct aps_arena *arena, struct aps_span word)
{
    struct aps_hasher hasher = {0};
    hash_one_file(&hasher, name_in(arena, word), *word.start == READ);
    return aps_hash_result(&hasher);
}

static const struct aps_digest *first_state(struct surroundings *surroundings, struct aps_span word)
{
    struct aps_arena *arena = &surroundings->arena;
    struct aps_digest *state = aps_map_get(&surroundings->states, word);
    if (!state) {
        state = APS_NEW(arena, struct aps_digest, 1);
        *state = file_state(arena, word);
        aps_map_put(arena, &surroundings->states, aps_copy(arena, word), state);
    }
    return state;
}

void surroundings_settle(struct surroundings *surroundings)
{
    surroundings->project = aps_real_path(&surroundings->arena, ".");
    surroundings->settled_at = aps_calendar_time();
    for (size_t i = 0; i < surroundings->inputs->count; i++) {
        const struct input *input = surroundings->inputs->items[i];
        if (!is_ours(surroundings, input))
            first_state(surroundings, aps_span_of(input_word(surroundings, input)));
    }
}

/* A folder's time also moves for the files that mutants make and we remove. */
static bool has_held_still(struct surroundings *surroundings, const struct input *input,
                           struct aps_span word)
{
    struct stat status;
    bool exists = stat(input->path, &status) == 0;
    if (input_is_changed_by_tests(input))
        return true;
    if (exists && S_ISREG(status.st_mode) && input->was_read)
        return aps_change_time(&status) == input->changed_at &&
               input->changed_at < surroundings->settled_at;
    struct aps_digest now = file_state(&surroundings->arena, word);
    return exists == (input->changed_at != 0) &&
           aps_same_digest(&now, first_state(surroundings, word));
}

static void find_mentions(const struct surroundings *surroundings, struct variables variables)
{
    struct aps_strings files = {0};
    struct aps_arena arena = {0};
    aps_strings_extend(&arena, &files, surroundings->sources);
    for (size_t i = 0; i < surroundings->inputs->count; i++)
        if (surroundings->inputs->items[i]->was_read)
            aps_strings_add(&arena, &files, surroundings->inputs->items[i]->path);
    mark_mentioned(variables, files, surroundings->texts);
    aps_arena_release(&arena);
}

const char *surroundings_list(struct surroundings *surroundings, const char **edited)
{
    struct aps_arena *arena = &surroundings->arena;
    struct aps_builder list;
    FILE *out = aps_builder_open(&list);
    for (size_t i = 0; i < surroundings->inputs->count; i++) {
        const struct input *input = surroundings->inputs->items[i];
        if (is_ours(surroundings, input))
            continue;
        const char *word = input_word(surroundings, input);
        if (!has_held_still(surroundings, input, aps_span_of(word))) {
            *edited = name_in(arena, aps_span_of(word));
            aps_builder_discard(&list);
            return NULL;
        }
        fprintf(out, " %s", word);
    }
    struct variables variables = list_variables(arena);
    find_mentions(surroundings, variables);
    for (const struct variable *each = variables.items; each != APS_END(variables); each++)
        fprintf(out, " %s",
                word_for(arena, each->is_mentioned ? ASKED_FOR : NOT_ASKED_FOR, each->name));
    return aps_builder_close(&list, arena);
}

/* The files are as they were, so only a variable that was not set then has to be searched for. */
static bool mentions_new_variable(struct surroundings *surroundings, const struct aps_map *listed,
                                  struct aps_strings files)
{
    struct variables all = list_variables(&surroundings->arena), unlisted = {all.items, 0};
    for (size_t i = 0; i < all.count; i++)
        if (!aps_map_get(listed, aps_span_of(all.items[i].name)))
            unlisted.items[unlisted.count++] = all.items[i];
    if (unlisted.count == 0)
        return false;
    aps_strings_extend(&surroundings->arena, &files, surroundings->sources);
    for (size_t i = 0; i < surroundings->inputs->count; i++) {
        const struct input *input = surroundings->inputs->items[i];
        if (input->was_read && is_ours(surroundings, input))
            aps_strings_add(&surroundings->arena, &files, input->path);
    }
    return mark_mentioned(unlisted, files, surroundings->texts);
}

bool surroundings_hash(struct surroundings *surroundings, struct aps_span list,
                       struct aps_hasher *hasher)
{
    struct aps_arena *arena = &surroundings->arena;
    struct aps_map variables = {0};
    struct aps_strings files = {0};
    aps_hash_bytes(hasher, list);
    for (struct aps_span word; aps_span_cut(&list, ' ', &word);) {
        if (word.length == 0)
            continue;
        const char *name = name_in(arena, word);
        if (*word.start == READ)
            aps_strings_add(arena, &files, name);
        if (*word.start == READ || *word.start == LOOKED_FOR)
            aps_hash_text(hasher, first_state(surroundings, word)->hex);
        else
            aps_map_put(arena, &variables, name, surroundings);
        if (*word.start == ASKED_FOR)
            aps_hash_text(hasher, getenv(name) ? aps_format(arena, "=%s", getenv(name)) : "");
    }
    return !mentions_new_variable(surroundings, &variables, files);
}
