/* Every call beyond POSIX. On other systems than Linux, each does less or nothing. */
#ifndef APS_OS_PLATFORM_H
#define APS_OS_PLATFORM_H

#include <sys/types.h>

#include "base/text.h"

/* As a spare argument of a few system calls, this lets them pass confinement's filter. */
#define APS_UNWATCHED 0x61707321L

/* kill(), for a process or a group that the caller started. Confinement does not hold it up. */
int aps_signal_own(pid_t pid, int signal);

/* Gives the signal its default action. Confinement does not hold that up either. */
void aps_reset_signal(int number);

/* Makes this process the parent of descendants that lose theirs. */
void aps_adopt_orphans(void);

/* Kills and reaps every child but those from before that, such as a shell's `>(tee log)`. */
void aps_kill_orphans(void);

/*
 * The first returns a descriptor for the second, or -1. The count includes children that have ended
 * but are not reaped. It may stop at 4, and is 0 where it cannot be known.
 */
int aps_watch_children(void);
size_t aps_count_children(int watch);

/* Keeps a child from being taken for an orphan, until the second call. */
void aps_spare_child(pid_t child);
void aps_forget_child(pid_t child);
bool aps_is_spared_child(pid_t child);

void aps_die_with_parent(void);

/* While this is on, the parent's death kills this process, its group and all its descendants. */
void aps_end_all_with_parent(pid_t parent, bool on);

/* Of this process; 1 where that cannot be known. */
size_t aps_thread_count(void);

/* Like atexit(), but the function is told the exit status, or -1 where that cannot be known. */
void aps_on_exit(void (*function)(int status));

/* Whether a shared library, and not the program itself, offers the symbol. */
bool aps_library_offers(const char *symbol);

/* Closes every descriptor, or returns false and closes none. */
bool aps_close_all(void);

/* As a child of vfork() does with its parent; false where that cannot be known. */
bool aps_share_memory(pid_t one, pid_t other);

/* The cores that this process may run on. */
size_t aps_core_count(void);

/* Hands freed memory back to the system, since every page makes fork() slower. */
void aps_return_free_memory(void);

/* The running program's file, or NULL. */
const char *aps_executable_path(struct aps_arena *arena, const char *argv0);

#endif
