#include "base/diagnostics.h"
#include "config.h"
#include "os/usage.h"
#include "source/launcher.h"

static const char HELP[] =
    "Usage: source-mutator-cc <compiler> <argument>...\n"
    "Compile C with every mutant behind a switch, for source-mutator.\n"
    "\n"
    "Put it before gcc or clang, as in CC=\"source-mutator-cc cc\", or name it in\n"
    "CMAKE_C_COMPILER_LAUNCHER. What it builds behaves as usual, but more slowly, until\n"
    "source-mutator switches a mutant on. Your files are not changed. A file that includes\n"
    "acceptance.h is built as it is.\n"
    "\n"
    "  --help, --version\n"
    "\n"
    "Exit status: the compiler's, or 2 for wrong usage.\n";

static const struct option OPTIONS[] = {APS_COMMON_OPTIONS};

static const struct aps_command COMMAND = {LAUNCHER, HELP, OPTIONS, NULL};

int main(int argc, char **argv)
{
    if (argc < 2 || *argv[1] == '-') {
        int status = aps_read_options(&COMMAND, argc < 2 ? argc : 2, argv, NULL);
        return status == APS_CARRY_ON ? aps_usage_error(&COMMAND, "expected a compiler") : status;
    }
    if (!APS_HAVE_LIBCLANG) {
        aps_complain(LAUNCHER, "%s", HOW_TO_GET_PARSER);
        return APS_EXIT_FAILURE;
    }
    return launch_compiler((struct aps_strings){(const char **)argv + 1, (size_t)argc - 1});
}
