#include "reuse/variables.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "protocol/protocol.h"

extern char **environ;

/* Shorter pieces of a name would turn up by chance in machine code. */
enum { SHORTEST_PIECE = 4, LONGEST_NAME = 256, CHUNK = 64 * 1024 };

static int by_name(const void *left, const void *right)
{
    return strcmp(((const struct variable *)left)->name, ((const struct variable *)right)->name);
}

/* A shell sets "_" to each command's path. Ours differ from run to run, and decide nothing. */
struct variables list_variables(struct aps_arena *arena)
{
    const char *scratch = getenv(APS_SCRATCH_VARIABLE);
    struct variables variables = {0};
    for (char **entry = environ; *entry; entry++) {
        struct aps_span name = {*entry, strcspn(*entry, "=")};
        bool is_ours = aps_span_is(name, APS_WORKER_VARIABLE) || aps_span_is(name, "APS_MUTANTS") ||
                       (scratch && strstr(*entry, scratch));
        if (name.length && !aps_span_is(name, "_") && !is_ours)
            APS_APPEND(arena, variables)->name = aps_copy(arena, name);
    }
    aps_sort(variables.items, variables.count, sizeof *variables.items, by_name);
    return variables;
}

/*
 * A program may also put a name together, as from "APP_%s" or "%s_LIMIT". And where it copies one,
 * as into a std::string, the compiler may keep it as numbers of 8 or 16 bytes.
 */
enum piece_kind { WHOLE_NAME, FIRST_PIECE, LAST_PIECE, FIRST_8_BYTES, FIRST_16_BYTES };

struct piece {
    struct aps_span text;
    enum piece_kind kind;
    struct variable *variable;
    struct piece *next; /* that ends in the same byte */
};

struct search {
    struct aps_arena arena;
    struct piece *by_last_byte[UCHAR_MAX + 1];
    bool has_found;
};

static void add_piece(struct search *search, struct variable *variable, enum piece_kind kind,
                      struct aps_span text)
{
    if (kind != WHOLE_NAME && text.length < SHORTEST_PIECE)
        return;
    struct piece **first = &search->by_last_byte[(unsigned char)text.start[text.length - 1]];
    struct piece *piece = APS_NEW(&search->arena, struct piece, 1);
    *piece = (struct piece){text, kind, variable, *first};
    *first = piece;
}

static void add_pieces(struct search *search, struct variable *variable)
{
    const char *name = variable->name;
    add_piece(search, variable, WHOLE_NAME, aps_span_of(name));
    if (strlen(name) >= 8)
        add_piece(search, variable, FIRST_8_BYTES, (struct aps_span){name, 8});
    if (strlen(name) >= 16)
        add_piece(search, variable, FIRST_16_BYTES, (struct aps_span){name, 16});
    for (const char *gap = name; (gap = strchr(gap, '_')); gap++) {
        add_piece(search, variable, FIRST_PIECE, aps_span_between(name, gap + 1));
        add_piece(search, variable, LAST_PIECE, aps_span_of(gap));
    }
}

/* A linker stores a string that ends another only once, so anything may precede a whole one. */
static bool stands_alone(const struct piece *piece, const char *start, char after)
{
    if (piece->kind == FIRST_8_BYTES)
        return (unsigned char)start[-1] > '~'; /* an instruction, and no text */
    if (piece->kind == FIRST_16_BYTES)
        return true;
    if (aps_is_in_name(after))
        return false;
    if (piece->kind == WHOLE_NAME)
        return after == '\0' || !aps_is_in_name(start[-1]);
    if (piece->kind == FIRST_PIECE)
        return !aps_is_in_name(start[-1]) && strchr("%\"'${", after);
    return start[-2] == '%' || strchr("\"'}", start[-1]);
}

/* The LONGEST_NAME + 2 bytes before `start` can be read too. */
static void search_bytes(struct search *search, const char *start, const char *end)
{
    for (const char *after = start; after < end; after++) {
        const struct piece *piece = search->by_last_byte[(unsigned char)after[-1]];
        for (; piece; piece = piece->next) {
            size_t length = piece->text.length;
            if (length <= LONGEST_NAME && after[-(ptrdiff_t)length] == *piece->text.start &&
                memcmp(after - length, piece->text.start, length) == 0 &&
                stands_alone(piece, after - length, *after))
                search->has_found = piece->variable->is_mentioned = true;
        }
    }
}

static void search_stream(struct search *search, FILE *in)
{
    enum { KEPT = LONGEST_NAME + 2 };
    char buffer[KEPT + CHUNK], *fresh = buffer + KEPT;
    memset(buffer, '\n', KEPT);
    for (size_t length; in && (length = fread(fresh, 1, CHUNK, in)) > 0;) {
        search_bytes(search, fresh, fresh + length);
        memmove(buffer, buffer + length, KEPT);
    }
    *fresh = '\n';
    search_bytes(search, fresh, fresh + 1);
    if (in)
        fclose(in);
}

bool mark_mentioned(struct variables variables, struct aps_strings files, struct aps_strings texts)
{
    struct search search = {0};
    struct stat status;
    for (size_t i = 0; i < variables.count; i++)
        add_pieces(&search, &variables.items[i]);
    for (size_t i = 0; i < files.count; i++)
        if (stat(files.items[i], &status) == 0 && S_ISREG(status.st_mode))
            search_stream(&search, fopen(files.items[i], "r"));
    for (size_t i = 0; i < texts.count; i++)
        if (texts.items[i] && *texts.items[i])
            search_stream(&search, fmemopen((char *)texts.items[i], strlen(texts.items[i]), "r"));
    aps_arena_release(&search.arena);
    return search.has_found;
}
