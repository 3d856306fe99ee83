#include <locale.h>

#include "lsp/server.h"
#include "os/usage.h"

static const char HELP[] =
    "Usage: gherkin-lsp [--build-dir PATH]\n"
    "Serve an editor on stdin and stdout, by the Language Server Protocol.\n"
    "\n"
    "  --build-dir PATH   look there too for built suites, as well as in the project\n"
    "  --stdio            changes nothing: some editors pass it\n"
    "  --help, --version\n"
    "\n"
    "Exit status: 0 the editor asked for a shutdown, 1 it did not, 2 wrong usage.\n";

static const char *take_option(void *build_folder, int option, const char *value)
{
    if (option == 'b')
        *(const char **)build_folder = value;
    return NULL;
}

static const struct option OPTIONS[] = {
    {"build-dir", required_argument, NULL, 'b'},
    {"stdio", no_argument, NULL, 's'},
    APS_COMMON_OPTIONS,
};

static const struct aps_command COMMAND = {"gherkin-lsp", HELP, OPTIONS, take_option};

int main(int argc, char **argv)
{
    const char *build_folder = NULL;
    int status = aps_read_options(&COMMAND, argc, argv, &build_folder);
    if (status != APS_CARRY_ON)
        return status;
    if (optind < argc)
        return aps_usage_error(&COMMAND, "expected no operands");

    setlocale(LC_CTYPE, "C.UTF-8"); /* for the widths of characters */
    return lsp_serve(build_folder) ? APS_EXIT_SUCCESS : APS_EXIT_FAILURE;
}
