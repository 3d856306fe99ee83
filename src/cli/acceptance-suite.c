#include "os/events.h"
#include "os/usage.h"
#include "runtime/program/reports.h"
#include "suite/suite.h"

static const char HELP[] =
    "Usage: acceptance-suite [options] [-- test-program-options]\n"
    "Build and run a suite. This command serves acceptance.mk, and may change with it.\n"
    "\n"
    "  --feature PATH, --handlers PATH, --scenarios PATH   a file or a folder; repeatable\n"
    "  --build-dir PATH, --generated-dir PATH\n"
    "  --run-under COMMAND   a prefix for the test program\n"
    "  --narrowed            these are only some of the project's features\n"
    "  --withdraw-reports    only remove the files that the test program would report to\n"
    "  --help, --version\n";

static const struct option OPTIONS[] = {
    {"feature", required_argument, NULL, 'f'},
    {"handlers", required_argument, NULL, 'H'},
    {"scenarios", required_argument, NULL, 's'},
    {"build-dir", required_argument, NULL, 'b'},
    {"generated-dir", required_argument, NULL, 'g'},
    {"run-under", required_argument, NULL, 'r'},
    {"narrowed", no_argument, NULL, 'n'},
    {"withdraw-reports", no_argument, NULL, 'w'},
    APS_COMMON_OPTIONS,
};

static const char *take_option(void *context, int option, const char *value)
{
    struct suite *suite = context;
    if (option == 'f')
        aps_strings_add(suite->arena, &suite->features, value);
    else if (option == 'H')
        aps_strings_add(suite->arena, &suite->handlers, value);
    else if (option == 's')
        aps_strings_add(suite->arena, &suite->c_scenarios, value);
    else if (option == 'b')
        suite->build_dir = value;
    else if (option == 'g')
        suite->generated_dir = value;
    else if (option == 'r')
        suite->run_under = value;
    else if (option == 'w')
        suite->only_withdraws = true;
    else
        suite->narrowed = true;
    return NULL;
}

static int read_options(struct suite *suite, int argc, char **argv)
{
    static const struct aps_command command = {SUITE, HELP, OPTIONS, take_option};
    int status = aps_read_options(&command, argc, argv, suite);
    if (status != APS_CARRY_ON)
        return status;
    aps_strings_extend(suite->arena, &suite->flags, aps_operands(argc, argv));

    /* The program's own parser reads them, with its name in place of the word before them. */
    char **words = argv + optind - 1;
    words[0] = SUITE_PROGRAM;
    status = aps_read_run_options(suite->arena, argc - optind + 1, words, &suite->options);
    if (status != APS_CARRY_ON)
        return status;
    if (suite->options.mode == APS_SERVE)
        return aps_usage_error(&command, "a suite cannot be a --worker");
    aps_withdraw_reports(&suite->options);
    return suite->only_withdraws ? APS_EXIT_SUCCESS : APS_CARRY_ON;
}

int main(int argc, char **argv)
{
    struct aps_arena arena = {0};
    struct suite suite = {.arena = &arena,
                          .build_dir = "build/acceptance",
                          .generated_dir = "build/acceptance-generated"};
    const char *argv0 = argv[0];
    int status = read_options(&suite, argc, argv);
    if (status == APS_CARRY_ON) {
        status = APS_EXIT_FAILURE;
        if (toolchain_open(&suite.toolchain, &arena, &suite.pool, argv0))
            status = suite_run(&suite);
        else
            aps_report_no_run(&suite.options, stdout, "the suite could not be built", "");
        toolchain_close(&suite.toolchain);
    }
    aps_arena_release(&arena);
    aps_obey_stop_signal();
    return status;
}
