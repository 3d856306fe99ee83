/* Turns the files and folders named on a command line into a list of files. */
#ifndef APS_BASE_SEARCH_H
#define APS_BASE_SEARCH_H

#include "base/text.h"

/*
 * A file stands for itself, and a folder for the files below it that end in `suffix`, in byte
 * order and less hidden ones. A file that is reached twice is listed once. Failures are reported
 * on stderr.
 */
bool aps_find_files(struct aps_arena *arena, struct aps_strings paths, const char *suffix,
                    struct aps_strings *files);

#endif
