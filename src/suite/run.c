/* Runs the program in make's own process group, so that the terminal's signals reach it. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/diagnostics.h"
#include "build/contents.h"
#include "os/clock.h"
#include "os/events.h"
#include "os/files.h"
#include "os/output.h"
#include "os/platform.h"
#include "os/process.h"
#include "os/usage.h"
#include "runtime/match/catalog.h"
#include "runtime/program/reports.h"
#include "suite/suite.h"

static const char *temporary_file(const struct suite *suite, const char *name)
{
    return aps_format(suite->arena, "%s/%s", suite->toolchain.temporary, name);
}

/* Held until the process ends, so that no other run replaces the program. */
static bool lock_build_dir(struct suite *suite)
{
    int folder = aps_make_folders(suite->build_dir)
                     ? open(suite->build_dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
                     : -1;
    if (folder < 0)
        return aps_complain(suite->build_dir, "cannot use the folder: %s", strerror(errno));
    if (flock(folder, LOCK_EX | LOCK_NB) == 0)
        toolchain_note_temporary(&suite->toolchain,
                                 aps_format(suite->arena, "%s/.temporary", suite->build_dir));
    else if (errno == EWOULDBLOCK)
        return aps_complain(suite->build_dir, "the folder is in use by another run");
    return true;
}

/* For a report, what goes to stderr is held back and copied. */
static bool build_or_report(struct suite *suite)
{
    const char *path = temporary_file(suite, "stderr");
    bool has_reader = !suite->options.format->is_for_people || suite->options.reports.count;
    int log = has_reader ? open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600) : -1;
    int own = log < 0 ? -1 : fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    if (own >= 0)
        dup2(log, STDERR_FILENO);
    bool built = lock_build_dir(suite) && suite_build(suite);
    if (own >= 0)
        dup2(own, STDERR_FILENO);
    aps_close(&own);
    aps_close(&log);

    const char *details = aps_read_file(suite->arena, path).start;
    if (details)
        fputs(details, stderr);
    if (!built)
        aps_report_no_run(&suite->options, stdout, "the suite could not be built",
                          details ? details : "");
    return built;
}

static bool write_selection(const struct suite *suite, const char *path)
{
    struct aps_builder builder;
    FILE *out = aps_builder_open(&builder);
    for (size_t i = 0; i < suite->selection.count; i++)
        fprintf(out, "%s%c", suite->selection.items[i], '\0');
    return contents_write(path, aps_builder_take(&builder, suite->arena));
}

/* Only the user's own prefix is shell text. Our words follow it as arguments. */
static struct aps_strings command_for(const struct suite *suite, const char *selection,
                                      const char *receipt)
{
    struct aps_arena *arena = suite->arena;
    struct aps_strings command = {0};
    if (suite->run_under) {
        const char *prefix = suite->run_under + strspn(suite->run_under, " ");
        /* A shell that stayed would keep signals from the program. */
        bool is_one_command = !strpbrk(prefix, ";&|(") && prefix[strcspn(prefix, "= ")] != '=';
        aps_strings_extend(
            arena, &command,
            APS_STRINGS("/bin/sh", "-c",
                        aps_format(arena, "%s%s \"$@\"", is_one_command ? "exec " : "", prefix),
                        "sh"));
    }
    const char *catalog = aps_format(arena, "%s/" APS_CATALOG_NAME, suite->build_dir);
    aps_strings_extend(arena, &command,
                       APS_STRINGS(suite->program, "--features-from", selection, "--receipt",
                                   receipt, "--catalog", catalog));
    aps_strings_extend(arena, &command, suite->flags);
    aps_strings_add(arena, &command, NULL);
    return command;
}

/* XML that broke off cannot be mended, so it is passed on only once it is known to be whole. */
static const char *file_for_stdout(const struct suite *suite)
{
    return suite->options.format == &aps_junit_format ? temporary_file(suite, "stdout") : NULL;
}

/* Only a prefix gets our stdin, since it may be a debugger. */
static void become_program(const struct suite *suite, struct aps_strings command)
{
    aps_events_release();
    signal(SIGXFSZ, SIG_DFL);
    aps_die_with_parent();
    const char *held = file_for_stdout(suite);
    if ((suite->run_under || freopen("/dev/null", "r", stdin)) &&
        (!held || freopen(held, "w", stdout)))
        execv(command.items[0], (char *const *)command.items);
    aps_complain(suite->program, "cannot start: %s", strerror(errno));
    _exit(EXIT_FAILURE);
}

/* A signal that was sent to this process alone is passed on, once. */
static int await_program(pid_t program)
{
    int status = SIGKILL;
    for (bool told = false; waitpid(program, &status, WNOHANG) == 0;) {
        if (aps_stop_signal() && !told)
            told = kill(program, aps_stop_signal()) == 0;
        struct pollfd room;
        aps_events_wait(&room, 0, APS_NEVER);
    }
    return status;
}

/* The program has written no report, so this stands in for it. */
static int give_up(const struct suite *suite, const char *cause)
{
    if (!aps_stop_signal())
        aps_complain(suite->program, "%s", cause);
    aps_report_no_run(&suite->options, stdout, cause, "");
    return APS_EXIT_CANNOT_RUN;
}

static bool pass_on_stdout(const struct suite *suite)
{
    const char *held = file_for_stdout(suite);
    if (!held)
        return true;
    struct aps_span text = aps_read_file(suite->arena, held);
    if (!text.start)
        return aps_complain(held, "cannot read the report");
    fwrite(text.start, 1, text.length, stdout);
    return aps_flush_stdout(SUITE);
}

/* Without a receipt, the program ended before it had reported, whatever its status says. */
static int exit_status_for(const struct suite *suite, int status, bool has_receipt)
{
    int code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    const char *ending = aps_describe_status(suite->arena, status);
    if (!has_receipt)
        return give_up(
            suite, aps_format(suite->arena, "the test program %s before it had reported", ending));
    if (!pass_on_stdout(suite))
        return APS_EXIT_CANNOT_RUN;
    if (code == APS_EXIT_SUCCESS || code == APS_EXIT_FAILURE || code == APS_EXIT_USAGE)
        return code;
    if (code != APS_EXIT_CANNOT_RUN && !aps_stop_signal())
        aps_complain(suite->program, "the test program %s", ending);
    return APS_EXIT_CANNOT_RUN;
}

int suite_run(struct suite *suite)
{
    const char *selection = temporary_file(suite, "selection");
    const char *receipt = temporary_file(suite, "receipt");
    if (!build_or_report(suite))
        return APS_EXIT_FAILURE;
    if (aps_stop_signal())
        return give_up(suite, "the run was interrupted");
    if (!write_selection(suite, selection))
        return give_up(suite, "the list of features cannot be written");

    struct aps_strings command = command_for(suite, selection, receipt);
    pid_t program = fork();
    if (program == 0)
        become_program(suite, command);
    if (program < 0)
        return give_up(suite, aps_format(suite->arena, "cannot start: %s", strerror(errno)));
    int status = await_program(program);
    return exit_status_for(suite, status, aps_exists(receipt));
}
