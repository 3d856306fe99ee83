/* Paths and folders. On failure, errno says why. */
#ifndef APS_OS_FILES_H
#define APS_OS_FILES_H

#include "base/text.h"

const char *aps_base_name(const char *path);
const char *aps_folder_of(struct aps_arena *arena, const char *path);

/* The part of `path` below `folder`, which is "" for the folder itself; or NULL. */
const char *aps_path_below(const char *path, const char *folder);

/* Absolute, with links followed; NULL if there is no such file. */
const char *aps_real_path(struct aps_arena *arena, const char *path);

bool aps_exists(const char *path);
bool aps_same_file(const char *left, const char *right);
bool aps_is_among_files(const char *path, struct aps_strings files);

/* All the bytes of a regular file, with a NUL after them. `start` is NULL on failure. */
struct aps_span aps_read_file(struct aps_arena *arena, const char *path);

bool aps_make_folders(const char *path);
bool aps_remove_tree(const char *path);

/* To a new file, with the same permissions. */
bool aps_copy_file(const char *from, const char *to);

/* $TMPDIR, or else /tmp. */
const char *aps_temporary_root(void);

#endif
