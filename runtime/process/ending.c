#include "runtime/process/ending.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "os/platform.h"
#include "os/process.h"
#include "os/usage.h"
#include "runtime/core/if_linked.h"
#include "runtime/execute/call.h"

/* Linux has 64 signals, and valgrind keeps the last for itself. */
enum { LAST_WATCHED_SIGNAL = 63 };

APS_IF_LINKED(void aps_gcov_dump(void), "__gcov_dump");
APS_IF_LINKED(void aps_gcov_exit(void), "__gcov_exit");
APS_IF_LINKED(int aps_llvm_profile_write(void), "__llvm_profile_write_file");
APS_IF_LINKED(void aps_gcov_reset(void), "__gcov_reset");
APS_IF_LINKED(void aps_llvm_profile_reset(void), "__llvm_profile_reset_counters");
APS_IF_LINKED(void aps_any_sanitizer(const char *), "__sanitizer_set_report_path");
APS_IF_LINKED(void aps_check_for_leaks(void), "__lsan_do_leak_check");

/*
 * A weak reference takes nothing from libgcov.a. This name is in the same member as __gcov_reset,
 * and so brings that along. Since no code refers to it, the link does not mind if it is missing.
 */
#ifdef __ELF__
__asm__(".globl __gcov_reset_int");
#endif

static const atomic_bool *is_interrupted;
static struct aps_log *reported_log;
static atomic_bool *is_exiting;
static pid_t reporting_process;
static bool needs_whole_exit;

static bool is_reporting(void)
{
    return reported_log && getpid() == reporting_process;
}

static void write_coverage(void)
{
    if (aps_gcov_dump)
        aps_gcov_dump();
    else if (aps_gcov_exit)
        aps_gcov_exit();
    if (aps_llvm_profile_write)
        aps_llvm_profile_write();
}

/* Exit handlers run last in, first out, so this one stands between the later and the earlier. */
static void finish_exit(int status)
{
    if (is_reporting()) {
        if (aps_memory_ran_out() && aps_running)
            aps_note_stop(aps_running,
                          (struct aps_stop){.status = APS_TEST_IO_ERROR,
                                            .message = "the runtime ran out of memory"});
        if (status < 0)
            status = reported_log->stage != APS_FINISHED;
    }
    if (needs_whole_exit || status < 0)
        return;
    fflush(NULL);
    write_coverage();
    if (aps_check_for_leaks)
        aps_check_for_leaks();
    if (status == 0 && is_exiting && is_reporting() && !aps_has_children() && aps_close_all()) {
        *is_exiting = true;
        aps_signal_own(getppid(), SIGCHLD);
    }
    _exit(status);
}

/* The sanitizers have their say after _exit(), and so has valgrind, which sets LD_PRELOAD. */
void aps_announce_exit_in(atomic_bool *flag)
{
    if (!aps_any_sanitizer && !getenv("LD_PRELOAD"))
        is_exiting = flag;
}

void aps_part_from_parent(void)
{
    if (aps_gcov_reset)
        aps_gcov_reset();
    if (aps_llvm_profile_reset)
        aps_llvm_profile_reset();

    /* Only its own destructor can write the coverage data of a shared library. */
    needs_whole_exit = aps_library_offers("__gcov_master") || aps_library_offers("__gcov_dump") ||
                       aps_library_offers("__llvm_profile_filename") ||
                       aps_library_offers("lprofDirMode");
    aps_on_exit(finish_exit);
}

void aps_report_end_to(struct aps_log *log)
{
    reported_log = log;
    reporting_process = getpid();
}

static bool was_sent_by_another(int number, const siginfo_t *info)
{
    /* Code that saves and restores a handler with signal() drops SA_SIGINFO, and so `info`. */
    struct sigaction action;
    if (sigaction(number, NULL, &action) != 0 || !(action.sa_flags & SA_SIGINFO))
        return false;
    bool was_sent = info->si_code == SI_USER || info->si_code == SI_QUEUE;
#ifdef SI_TKILL
    was_sent = was_sent || info->si_code == SI_TKILL;
#endif
    return was_sent && info->si_pid != reporting_process;
}

static void note_deadly_signal(int number, siginfo_t *info, void *context)
{
    (void)context;
    if (is_reporting()) {
        reported_log->signalled_from_outside = was_sent_by_another(number, info);
        if (ftrylockfile(stdout) == 0) /* the last thing that a test printed says the most */
            fflush(stdout);
    }
    signal(number, SIG_DFL);
    raise(number);
}

static bool is_deadly(int number)
{
    static const int harmless[] = {SIGCHLD, SIGCONT, SIGTSTP, SIGTTIN, SIGTTOU, SIGURG, SIGWINCH};
    for (size_t i = 0; i < APS_COUNT(harmless); i++)
        if (harmless[i] == number)
            return false;
    return true;
}

void aps_watch_signals(void)
{
    const struct sigaction watching = {.sa_sigaction = note_deadly_signal, .sa_flags = SA_SIGINFO};
    for (int number = 1; number <= LAST_WATCHED_SIGNAL; number++) {
        struct sigaction action;
        if (number != SIGKILL && number != SIGSTOP && is_deadly(number) &&
            sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_DFL)
            sigaction(number, &watching, NULL);
    }
}

static void heed_interrupt(int number)
{
    if (*is_interrupted)
        aps_interrupt(number);
}

void aps_heed_interrupt(const atomic_bool *flag)
{
    const struct sigaction heeding = {.sa_handler = heed_interrupt, .sa_flags = SA_RESTART};
    struct sigaction action;
    is_interrupted = flag;
    if (sigaction(APS_INTERRUPT_SIGNAL, NULL, &action) == 0 && action.sa_handler == SIG_DFL)
        sigaction(APS_INTERRUPT_SIGNAL, &heeding, NULL);
}

static void refuse_exit(void)
{
    struct aps_executor *run = aps_running;
    if (!run || getpid() != run->process)
        return;
    fprintf(stderr, "%s failed: exit() was called before the execution's end\n",
            run->task ? aps_execution_name(&run->arena, &run->task->execution) : "a global hook");
    fflush(NULL);
    _exit(APS_EXIT_FAILURE);
}

void aps_forbid_exit_in_executions(void)
{
    atexit(refuse_exit);
}
