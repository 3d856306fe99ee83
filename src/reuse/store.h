/*
 * The file of stored answers. After a heading with its version, each line is a key, a context and
 * an answer as the worker protocol writes it. The last line is the digest of all the others, so a
 * file that was cut or edited is known for what it is. Newer answers come first, and the oldest
 * are dropped when the file reaches its bound.
 *
 * For each context that answers have, one more line says what it is made of: that context, the
 * digest of the code, the word "inputs", and the list that inputs.h describes.
 */
#ifndef APS_REUSE_STORE_H
#define APS_REUSE_STORE_H

#include "base/map.h"
#include "os/digest.h"
#include "protocol/protocol.h"

enum { STORE_LIMIT_MIB = 32 };

struct stored_line {
    struct aps_span text; /* with its line break */
    bool was_used;        /* by this run */
};

struct stored_lines {
    struct stored_line *items;
    size_t count;
};

/* A zeroed struct is empty. */
struct store {
    struct aps_arena arena;
    const char *path;
    struct stored_lines earlier; /* in the order of the file */
    struct stored_line **by_key; /* the same, sorted */
    struct stored_lines lists;
    struct aps_map contexts; /* that still hold */
    struct stored_lines added;
    size_t added_bytes;
};

/* A file that cannot be used counts as empty, with a note on stderr. */
void store_load(struct store *store, const char *path);

/* Asks of each list that goes with this code whether its context is still the same. */
void store_check_lists(struct store *store, const struct aps_digest *code,
                       bool (*holds)(void *asker, struct aps_span list, struct aps_span context),
                       void *asker);

/* Only among earlier runs' answers. Its context must hold, unless any will do. */
bool store_find(struct store *store, const struct aps_digest *key, bool in_any_context,
                struct aps_arena *arena, struct aps_answer *answer);

/* Takes the place of an earlier answer with that key. */
void store_add(struct store *store, const struct aps_digest *key, const struct aps_answer *answer);

/*
 * Gives the added answers their context, and writes the file whole or not at all. `list` may be
 * NULL. A failure is reported on stderr.
 */
void store_save(struct store *store, const struct aps_digest *context,
                const struct aps_digest *code, const char *list);

void store_release(struct store *store);

#endif
