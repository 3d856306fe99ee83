/*
 * The file of stored answers. After a heading with its version, each line is a key, a context and
 * an answer as the worker protocol writes it. The last line is the digest of all the others, so a
 * file that was cut or edited is known for what it is. Newer answers come first, and the oldest
 * are dropped when the file reaches its bound.
 */
#ifndef APS_REUSE_STORE_H
#define APS_REUSE_STORE_H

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
    struct stored_lines added;
    size_t added_bytes;
};

/* A file that cannot be used counts as empty, with a note on stderr. */
void store_load(struct store *store, const char *path);

/* Only among earlier runs' answers. With a NULL `context`, any will do. */
bool store_find(struct store *store, const struct aps_digest *key, const struct aps_digest *context,
                struct aps_arena *arena, struct aps_answer *answer);

/* Takes the place of an earlier answer with that key. */
void store_add(struct store *store, const struct aps_digest *key, const struct aps_digest *context,
               const struct aps_answer *answer);

/* Writes the file whole or not at all. A failure is reported on stderr. */
void store_save(struct store *store);

void store_release(struct store *store);

#endif
