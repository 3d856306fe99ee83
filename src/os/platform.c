#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "os/platform.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/files.h"
#include "os/process.h"

#ifdef __linux__
#include <linux/kcmp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#pragma weak dlsym /* before glibc 2.34 it is in a library that programs need not link */
#endif

struct children {
    pid_t pids[512];
    size_t count;
};

static struct children spared;

void aps_reset_signal(int number)
{
#ifdef __linux__
    static const long default_action[8];
    syscall(SYS_rt_sigaction, number, default_action, NULL, (size_t)_NSIG / 8, APS_UNWATCHED);
#else
    signal(number, SIG_DFL);
#endif
}

int aps_signal_own(pid_t pid, int signal)
{
#ifdef __linux__
    return (int)syscall(SYS_kill, pid, signal, 0L, APS_UNWATCHED);
#else
    return kill(pid, signal);
#endif
}

static int open_unwatched(const char *path)
{
#ifdef __linux__
    return (int)syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC, APS_UNWATCHED);
#else
    return open(path, O_RDONLY | O_CLOEXEC);
#endif
}

int aps_watch_children(void)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/self/task/%ld/children", (long)getpid());
    return open_unwatched(path);
}

size_t aps_count_children(int watch)
{
    char text[32];
    size_t count = 0;
    for (ssize_t length = pread(watch, text, sizeof text, 0); length > 0; length--)
        count += text[length - 1] == ' ';
    return count;
}

/* Without stdio's streams, so that a signal handler can call it. */
static struct children list_children(void)
{
    struct children children = {0};
    char text[APS_COUNT(children.pids) * 8];
    int list = aps_watch_children();
    if (list < 0)
        return children;
    ssize_t length = read(list, text, sizeof text - 1);
    close(list);
    text[length > 0 ? length : 0] = '\0';

    /* A number that was cut short has no space after it. */
    for (char *at = text; children.count < APS_COUNT(children.pids) && strchr(at, ' '); at++)
        children.pids[children.count++] = (pid_t)strtol(at, &at, 10);
    return children;
}

void aps_adopt_orphans(void)
{
    spared = list_children();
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

void aps_spare_child(pid_t child)
{
    if (spared.count < APS_COUNT(spared.pids))
        spared.pids[spared.count++] = child;
}

void aps_forget_child(pid_t child)
{
    for (size_t i = 0; i < spared.count; i++)
        if (spared.pids[i] == child)
            spared.pids[i] = spared.pids[--spared.count];
}

bool aps_is_spared_child(pid_t child)
{
    for (size_t i = 0; i < spared.count; i++)
        if (spared.pids[i] == child)
            return true;
    return false;
}

/* Each one that dies may leave children of its own to us. */
void aps_kill_orphans(void)
{
    for (bool any = true; any && aps_has_children();) {
        struct children children = list_children();
        any = false;
        for (size_t i = 0; i < children.count; i++)
            if (!aps_is_spared_child(children.pids[i]) &&
                aps_signal_own(children.pids[i], SIGKILL) == 0)
                any = waitpid(children.pids[i], NULL, 0) > 0 || any;
    }
}

#ifdef __linux__
static void end_all(int number)
{
    (void)number;
    aps_kill_orphans();
    aps_signal_own(0, SIGKILL);
}

void aps_end_all_with_parent(pid_t parent, bool on)
{
    sigaction(SIGPWR, &(struct sigaction){.sa_handler = on ? end_all : SIG_DFL}, NULL);
    prctl(PR_SET_PDEATHSIG, on ? SIGPWR : 0);
    if (on && getppid() != parent)
        end_all(SIGPWR);
}

size_t aps_thread_count(void)
{
    struct stat tasks;
    bool is_known = stat("/proc/self/task", &tasks) == 0 && tasks.st_nlink > 2;
    return is_known ? (size_t)tasks.st_nlink - 2 : 1;
}
#else
void aps_end_all_with_parent(pid_t parent, bool on)
{
    (void)parent, (void)on;
}

size_t aps_thread_count(void)
{
    return 1;
}
#endif

static void (*exit_function)(int status);

#ifdef __GLIBC__
static void call_exit_function(int status, void *unused)
{
    (void)unused;
    exit_function(status);
}

void aps_on_exit(void (*function)(int status))
{
    exit_function = function;
    on_exit(call_exit_function, NULL);
}

bool aps_library_offers(const char *symbol)
{
    return dlsym && dlsym(RTLD_NEXT, symbol);
}
#else
static void call_exit_function(void)
{
    exit_function(-1);
}

void aps_on_exit(void (*function)(int status))
{
    exit_function = function;
    atexit(call_exit_function);
}

bool aps_library_offers(const char *symbol)
{
    return dlsym(RTLD_NEXT, symbol);
}
#endif

bool aps_close_all(void)
{
#ifdef SYS_close_range
    return syscall(SYS_close_range, 0U, ~0U, 0U) == 0;
#else
    return false;
#endif
}

bool aps_share_memory(pid_t one, pid_t other)
{
#ifdef __linux__
    return syscall(SYS_kcmp, one, other, KCMP_VM, 0L, 0L) == 0;
#else
    (void)one, (void)other;
    return false;
#endif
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
    /*
     * Allocating sorts the blocks that were freed, and freeing leaves one of each small size at
     * hand. Each fork would otherwise search the heap itself, and copy every page that it touched.
     */
    for (size_t size = 16; size <= 1024; size += 16) {
        void *volatile block = malloc(size);
        free(block);
    }
    malloc_trim(0);
#endif
}

const char *aps_executable_path(struct aps_arena *arena, const char *argv0)
{
    const char *path = aps_real_path(arena, "/proc/self/exe");
    return path ? path : aps_real_path(arena, argv0);
}
