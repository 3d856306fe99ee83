/*
 * The work directory, which may also hold other people's files. Each path is entered in a ledger
 * before it is created, and only what the ledger lists is ever removed. The ledger is also the
 * lock that keeps a second run out.
 */
#ifndef APS_ENGINE_WORKDIR_H
#define APS_ENGINE_WORKDIR_H

#include <sys/types.h>

#include "base/text.h"

struct claim {
    const char *path; /* relative; a folder's ends in a slash */
    off_t entry;      /* where the ledger has it */
};

struct workdir {
    struct aps_arena *arena;
    const char *path;
    int ledger;
    off_t ledger_size;
    APS_LIST(struct claim) claims;
};

/* Locks it, and clears what earlier runs left. Reports a failure on stderr. */
bool workdir_open(struct workdir *workdir, struct aps_arena *arena, const char *path);
void workdir_close(struct workdir *workdir);

/* Makes the folders above a new file, and returns its full path. On failure, NULL and `*error`. */
const char *workdir_claim(struct workdir *workdir, const char *relative, const char **error);

#endif
