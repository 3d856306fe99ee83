/* Finds the file that another process means by a path, as the kernel would. */
#ifndef APS_OS_CONFINE_PATHS_H
#define APS_OS_CONFINE_PATHS_H

#include <sys/stat.h>
#include <sys/types.h>

#include "base/text.h"

/*
 * Puts the thread's root, its working directory (AT_FDCWD) or its open file before `name`, which
 * may be empty. NULL with ENOENT if that descriptor is no file's, or with another errno.
 */
const char *absolute_path(struct aps_arena *arena, pid_t thread, int descriptor, const char *name);

enum presence {
    PRESENT,
    ABSENT,      /* from a folder that exists */
    UNREACHABLE, /* the call will fail, or concerns a pipe or the like */
    HIDDEN,      /* from us, though perhaps not from the caller */
};

struct place {
    const char *path; /* with no links, "." or ".." */
    enum presence presence;
    struct stat status; /* if it is present */
};

struct place find_place(struct aps_arena *arena, pid_t thread, const char *absolute,
                        bool follows_last_link);

#endif
