/*
 * The file of stored answers. After a heading with its version, each line is a key, a context and
 * an answer as the worker protocol writes it. The last line is the digest of all the others, so a
 * file that was cut or edited is known for what it is. Newer answers come first, and the oldest
 * are dropped when the file reaches its bound. Answers stay on disk, and only an index is held.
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

struct stored_answer {
    uint64_t key;            /* its first bits */
    uint32_t offset, length; /* of its line, with the line break */
    bool was_used;           /* by this run */
};

struct stored_answers {
    FILE *file;
    struct stored_answer *items;
    size_t count;
};

/* A zeroed struct is empty. */
struct store {
    struct aps_arena arena;
    const char *path;
    struct stored_answers earlier; /* by key */
    struct stored_answers added;   /* in a file with no name, and with no context yet */
    size_t added_bytes;
    struct aps_strings lists; /* whole lines */
    struct aps_map contexts;  /* that still hold */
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
 * NULL. A failure is reported on stderr. Nothing can be found afterwards.
 */
void store_save(struct store *store, const struct aps_digest *context,
                const struct aps_digest *code, const char *list);

void store_release(struct store *store);

#endif
