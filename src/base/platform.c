#define _GNU_SOURCE
#include "base/platform.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"

#ifdef __linux__
#include <sched.h>
#include <sys/prctl.h>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif

struct children {
    pid_t pids[256];
    size_t count;
};

static struct children inherited;

static struct children list_children(void)
{
    struct children children = {0};
    char path[64], pid[24];
    snprintf(path, sizeof path, "/proc/self/task/%ld/children", (long)getpid());
    FILE *list = fopen(path, "r");
    if (!list)
        return children;
    while (children.count < APS_COUNT(children.pids) && fscanf(list, "%23s", pid) == 1)
        children.pids[children.count++] = (pid_t)strtol(pid, NULL, 10);
    fclose(list);
    return children;
}

void aps_adopt_orphans(void)
{
    inherited = list_children();
#ifdef __linux__
    prctl(PR_SET_CHILD_SUBREAPER, 1);
#endif
}

void aps_die_with_parent(void)
{
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
}

static bool is_inherited(pid_t child)
{
    for (size_t i = 0; i < inherited.count; i++)
        if (inherited.pids[i] == child)
            return true;
    return false;
}

/* Each one that dies may leave children of its own to us. */
void aps_kill_orphans(void)
{
    siginfo_t unused;
    for (bool any = true; any && waitid(P_ALL, 0, &unused, WEXITED | WNOHANG | WNOWAIT) == 0;) {
        struct children children = list_children();
        any = false;
        for (size_t i = 0; i < children.count; i++)
            if (!is_inherited(children.pids[i]) && kill(children.pids[i], SIGKILL) == 0)
                any = waitpid(children.pids[i], NULL, 0) > 0 || any;
    }
}

size_t aps_core_count(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (size_t)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 1 ? (size_t)online : 1;
}

void aps_return_free_memory(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

const char *aps_executable_path(struct aps_arena *arena, const char *argv0)
{
    const char *path = aps_real_path(arena, "/proc/self/exe");
    return path ? path : aps_real_path(arena, argv0);
}

const char *aps_memory_folder(void)
{
    const char *folder = "/dev/shm";
    const uint64_t enough = 32 << 20;
    struct statvfs space;
    return statvfs(folder, &space) == 0 && (uint64_t)space.f_bavail * space.f_frsize >= enough
               ? folder
               : NULL;
}
