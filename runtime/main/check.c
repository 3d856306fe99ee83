/*
 * Check's functions, for objects that saw <check.h> and not our header.
 * Check's own would need its runner, which writes to a file at each assertion and loses a
 * failure when that file is closed. These are weak, so a program that uses the runner still links.
 */
#include <stdarg.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runtime/core/port.h"

#undef _ck_assert_failed
#undef _mark_point

// NOLINTBEGIN(bugprone-reserved-identifier): the names are Check's
__attribute__((weak)) void _ck_assert_failed(const char *file, int line, const char *expr,
                                             const char *msg, ...)
{
    va_list arguments;
    va_start(arguments, msg);
    if (msg)
        aps_port_report(&(struct aps_stop_report){APS_STOP_FAILING, .file = file, .line = line},
                        msg, arguments);
    va_end(arguments);
    if (!msg)
        aps_assertion_failed_(file, line, expr, NULL);
    aps_port_leave();
}

__attribute__((weak)) void _mark_point(const char *file, int line)
{
    (void)file, (void)line;
}
// NOLINTEND(bugprone-reserved-identifier)

/* Using one of the rest from Check's library would bring its assertion functions along. */

__attribute__((weak)) int check_major_version = CHECK_MAJOR_VERSION;
__attribute__((weak)) int check_minor_version = CHECK_MINOR_VERSION;
__attribute__((weak)) int check_micro_version = CHECK_MICRO_VERSION;

__attribute__((weak)) const char *tcase_name(void)
{
    return "execution";
}

__attribute__((weak)) pid_t check_fork(void)
{
    return fork();
}

__attribute__((weak)) void check_waitpid_and_exit(pid_t pid)
{
    int status = 0;
    while (pid > 0 && waitpid(pid, &status, 0) != pid)
        continue;
    exit(status == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}
