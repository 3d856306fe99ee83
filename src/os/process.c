#include "os/process.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>

#include "os/platform.h"

bool aps_process_has_ended(pid_t pid)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

bool aps_has_children(void)
{
    siginfo_t unused;
    return waitid(P_ALL, 0, &unused, WEXITED | WNOHANG | WNOWAIT) == 0;
}

int aps_process_finish(pid_t pid)
{
    aps_signal_own(-pid, SIGKILL);
    aps_signal_own(pid, SIGKILL); /* it may have left its group */

    int status = SIGKILL;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    /* Adopted members of the group may still hold a port or a lock. */
    while (waitpid(-pid, NULL, 0) > 0)
        continue;
    return status;
}

/* strsignal() would follow the locale. */
static const char *signal_name(int number)
{
    static const struct {
        int number;
        const char *name;
    } names[] = {
        {SIGABRT, " (SIGABRT)"}, {SIGALRM, " (SIGALRM)"}, {SIGBUS, " (SIGBUS)"},
        {SIGFPE, " (SIGFPE)"},   {SIGILL, " (SIGILL)"},   {SIGINT, " (SIGINT)"},
        {SIGKILL, " (SIGKILL)"}, {SIGPIPE, " (SIGPIPE)"}, {SIGSEGV, " (SIGSEGV)"},
        {SIGTERM, " (SIGTERM)"}, {SIGXCPU, " (SIGXCPU)"}, {SIGXFSZ, " (SIGXFSZ)"},
    };
    for (size_t i = 0; i < APS_COUNT(names); i++)
        if (names[i].number == number)
            return names[i].name;
    return "";
}

const char *aps_describe_status(struct aps_arena *arena, int status)
{
    if (WIFEXITED(status))
        return aps_format(arena, "exited with status %d", WEXITSTATUS(status));
    return aps_format(arena, "was ended by signal %d%s", WTERMSIG(status),
                      signal_name(WTERMSIG(status)));
}
