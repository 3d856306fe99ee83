#include "runtime/program/preparation.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/events.h"
#include "os/files.h"
#include "os/output.h"
#include "os/platform.h"
#include "protocol/protocol.h"
#include "runtime/execute/libraries.h"
#include "runtime/process/ending.h"
#include "runtime/program/options.h"

#define THREADS_VARIABLE "ACCEPTANCE_ALLOW_THREADS"

static int claimed_stdout = -1;

int aps_claim_stdout(void)
{
    if (claimed_stdout < 0) {
        aps_guard_standard_streams();
        claimed_stdout = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        dup2(STDERR_FILENO, STDOUT_FILENO);
    }
    return claimed_stdout;
}

bool aps_has_claimed_stdout(void)
{
    return claimed_stdout >= 0;
}

void aps_leave_stdout_behind(void)
{
    aps_close(&claimed_stdout);
}

/* Executions keep the signal handling that the code sets up, but not what our caller ignored. */
void aps_prepare_early(int argc, char **argv)
{
    static const int inherited[] = {SIGCHLD, SIGPIPE, SIGALRM, SIGINT, SIGTERM, SIGQUIT};
    for (size_t i = 0; i < APS_COUNT(inherited); i++)
        signal(inherited[i], SIG_DFL);
    if (argc < 2)
        return;

    /* A constructor may print, or crash. */
    struct aps_arena arena = {0};
    struct aps_options options = aps_skim_run_options(&arena, argc, argv);
    aps_withdraw_reports(&options);
    if (options.mode == APS_SERVE || !options.format->is_for_people)
        aps_claim_stdout();
    aps_arena_release(&arena);
}

/* A library may stop its threads before a fork, or start them again after it. A fork will tell. */
static bool forks_lose_threads(void)
{
    if (aps_thread_count() == 1)
        return false;
    fflush(NULL);
    pid_t child = fork();
    if (child == 0)
        _exit(aps_thread_count() < 255 ? (int)aps_thread_count() : 255);
    int status = 0;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    size_t kept = (size_t)WEXITSTATUS(status);
    return kept > 0 && kept < 255 && kept < aps_thread_count();
}

/* Executions are not in the terminal's process group, and would be stopped for reading it. */
static bool detach_stdin(void)
{
    int null = open("/dev/null", O_RDONLY);
    bool detached = null >= 0 && dup2(null, STDIN_FILENO) >= 0;
    aps_close(&null);
    return detached;
}

const char *aps_cannot_set_up(struct aps_arena *arena)
{
    return aps_format(arena, "cannot set up: %s", strerror(errno));
}

const char *aps_prepare_process(struct aps_arena *arena, bool no_fork, struct aps_host *host)
{
    const char *given = getenv(APS_SCRATCH_VARIABLE), *root = given ? given : aps_temporary_root();
    host->scratch_root = aps_real_path(arena, root);
    if (!host->scratch_root || access(root, W_OK | X_OK) != 0)
        return aps_format(arena, "cannot use the temporary folder %s: %s", root, strerror(errno));
    unsetenv(APS_SCRATCH_VARIABLE); /* it is meant for us, and not for the tests */
    aps_output_restore_signal();
    if (aps_libraries_fault())
        return aps_libraries_fault();

    aps_adopt_orphans();
    if (no_fork) {
        aps_forbid_exit_in_executions();
        return NULL;
    }
    if (!aps_events_init() || !detach_stdin())
        return aps_cannot_set_up(arena);
    if (!getenv(THREADS_VARIABLE) && forks_lose_threads())
        return "a thread was started before main(). Each execution is a fork, which would lack "
               "that thread and could wait for it forever. Start it in an APS_BEFORE hook, or run "
               "with --no-fork. If no step needs it, set " THREADS_VARIABLE "=1";
    return NULL;
}
