/* What /proc tells of other processes. */
#ifndef APS_OS_CONFINE_PROCESSES_H
#define APS_OS_CONFINE_PROCESSES_H

#include <sys/types.h>

#include "base/text.h"

struct processes {
    pid_t *items;
    size_t count;
};

/* The number after a label such as "PPid:" in a file such as "status"; or 0. */
long long process_number(pid_t process, const char *file, const char *label);
pid_t parent_of(pid_t process);

/* The names in a folder that are numbers. */
struct processes numbers_in(struct aps_arena *arena, const char *folder);

/* The process and all its descendants. */
struct processes process_family(struct aps_arena *arena, pid_t root);

/* With a minus sign, a group. */
bool process_is_gone(pid_t process);

/* Whether this process started it, directly or not, since it began to adopt orphans. */
bool process_is_ours(pid_t process);

#endif
