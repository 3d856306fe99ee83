/* The content of a file, or of a folder and all that is below it. */
#ifndef APS_REUSE_TREE_H
#define APS_REUSE_TREE_H

#include "base/diagnostics.h"
#include "os/digest.h"

/*
 * Adds names below `path`, bytes, and whether each file may be run; no times and no owners. Hidden
 * files count and links are followed. The folder `left_out` is passed over wherever it is met.
 */
bool hash_tree(struct aps_hasher *hasher, const char *path, const char *left_out,
               struct aps_diagnostics *diagnostics);

/* Adds what stat() and readlink() tell of a path, and with `content` its bytes or its names. */
void hash_one_file(struct aps_hasher *hasher, const char *path, bool content);

#endif
