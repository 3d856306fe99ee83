/* Every call beyond POSIX. On other systems than Linux, each does less or nothing. */
#ifndef APS_BASE_PLATFORM_H
#define APS_BASE_PLATFORM_H

#include "base/text.h"

/* Makes this process the parent of descendants that lose theirs. */
void aps_adopt_orphans(void);

/* Kills and reaps every child but those from before that, such as a shell's `>(tee log)`. */
void aps_kill_orphans(void);

void aps_die_with_parent(void);

/* The cores that this process may run on. */
size_t aps_core_count(void);

/* Hands freed memory back to the system, since every page makes fork() slower. */
void aps_return_free_memory(void);

/* The running program's file, or NULL. */
const char *aps_executable_path(struct aps_arena *arena, const char *argv0);

/* A folder whose files are kept in memory, if there is one with some room; or NULL. */
const char *aps_memory_folder(void);

#endif
