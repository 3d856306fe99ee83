/*
 * The work directory, which may also hold other people's files. Each path is entered in a ledger
 * before it is created, and only what the ledger lists is ever removed. The ledger is also the
 * lock that keeps a second run out.
 */
#ifndef APS_ENGINE_WORKDIR_H
#define APS_ENGINE_WORKDIR_H

#include <sys/types.h>

#include "base/map.h"

struct claim {
    const char *path; /* relative; a folder's ends in a slash */
    off_t entry;      /* where the ledger has it */
};

struct workdir {
    struct aps_arena *arena;
    const char *path, *real_path;
    int ledger;
    off_t ledger_size;
    APS_LIST(struct claim) claims;
    struct aps_map claimed; /* by their paths, with no slash at the end */
};

/* Locks it, and clears what earlier runs left. Reports a failure on stderr. */
bool workdir_open(struct workdir *workdir, struct aps_arena *arena, const char *path);
void workdir_close(struct workdir *workdir);

/* Makes the folders above a new file, and returns its full path. On failure, NULL and `*error`. */
const char *workdir_claim(struct workdir *workdir, const char *relative, const char **error);

/* Whether this run has made the file or folder. */
bool workdir_owns(const struct workdir *workdir, const char *real_path);

/* For what is too large to hold in memory. It is gone once it is closed. NULL on failure. */
FILE *open_unnamed_file(const char *folder);

#endif
