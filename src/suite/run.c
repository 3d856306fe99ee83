#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "base/clock.h"
#include "base/events.h"
#include "base/output.h"
#include "base/process.h"
#include "base/random.h"
#include "base/usage.h"
#include "runtime/tally.h"
#include "suite/suite.h"

static struct aps_strings command_for(const struct suite *suite, const char *program)
{
    struct aps_strings command = {0};
    aps_strings_add(suite->arena, &command, program);
    aps_strings_extend(suite->arena, &command, suite->flags);
    if (suite->options.shuffle)
        aps_strings_add(suite->arena, &command,
                        aps_format(suite->arena, "--shuffle=%" PRIu64, suite->options.seed));
    return command;
}

static int run_program(struct suite *suite, const char *program, const char *tally_path,
                       struct aps_tally *tally)
{
    fflush(stdout);
    struct child *child =
        aps_tally_write(tally_path, APS_FROM_SUITE, *tally)
            ? pool_spawn(&suite->pool, command_for(suite, program), NULL, INHERITED)
            : NULL;
    if (!child) {
        aps_complain(program, "cannot start: %s", strerror(errno));
        return APS_EXIT_CANNOT_RUN;
    }
    pool_await(&suite->pool, child);
    int status = child->status;
    pool_release(&suite->pool, child);

    bool reported = aps_tally_read(tally_path, APS_FROM_PROGRAM, tally);
    if (reported && WIFEXITED(status) && WEXITSTATUS(status) <= APS_EXIT_FAILURE)
        return WEXITSTATUS(status);
    aps_complain(program, "the suite stops here: this program %s",
                 aps_describe_status(suite->arena, status));
    return APS_EXIT_CANNOT_RUN;
}

int suite_run(struct suite *suite)
{
    const struct aps_options *options = &suite->options;
    const char *tally_path = aps_format(suite->arena, "%s/tally", suite->toolchain.temporary);
    setenv(APS_TALLY_VARIABLE, tally_path, true);
    if (options->shuffle)
        aps_shuffle(options->seed, suite->programs.items, suite->programs.count,
                    sizeof *suite->programs.items);

    struct aps_printer printer = aps_stdout_printer();
    int worst = APS_EXIT_SUCCESS;
    aps_open_run(options, &printer);
    for (size_t i = 0; i < suite->programs.count && !aps_stop_signal(); i++) {
        int status = run_program(suite, suite->programs.items[i], tally_path, &printer.tally);
        if (status == APS_EXIT_CANNOT_RUN)
            return status;
        worst = status > worst ? status : worst;
    }
    if (printer.tally.passed + printer.tally.failed == 0) {
        aps_complain(SUITE, "no execution was selected, so nothing was tested");
        worst = APS_EXIT_USAGE;
    }
    aps_close_run(options, &printer);
    return aps_flush_stdout(SUITE) ? worst : APS_EXIT_CANNOT_RUN;
}
