#include "gherkin/gherkin.h"
#include "ir/ir.h"
#include "os/output.h"
#include "os/usage.h"

static const char HELP[] =
    "Usage: gherkin-parser [options] <feature-file> <json-output>\n"
    "Parse a Gherkin feature file into the JSON IR.\n"
    "\n"
    "  --dialect portable|full   the portable subset (default), or all of Gherkin\n"
    "  --strict                  make warnings errors\n"
    "  --do-not-infer            changes nothing: placeholders are never inferred\n"
    "  --help, --version\n"
    "\n"
    "Exit status: 0 written, 1 bad input or failed output, 2 wrong usage.\n";

struct settings {
    enum aps_dialect dialect;
    bool strict;
};

static const char *take_option(void *context, int option, const char *value)
{
    struct settings *settings = context;
    if (option == 'd')
        return gherkin_dialect_named(value, &settings->dialect);
    settings->strict |= option == 's';
    return NULL;
}

static const struct option OPTIONS[] = {
    {"dialect", required_argument, NULL, 'd'},
    {"strict", no_argument, NULL, 's'},
    {"do-not-infer", no_argument, NULL, 'i'},
    APS_COMMON_OPTIONS,
};

static const struct aps_command COMMAND = {"gherkin-parser", HELP, OPTIONS, take_option};

int main(int argc, char **argv)
{
    struct settings settings = {0};
    int status = aps_read_options(&COMMAND, argc, argv, &settings);
    if (status != APS_CARRY_ON)
        return status;
    if (argc - optind != 2)
        return aps_usage_error(&COMMAND, "expected a feature file and an output file");

    struct aps_arena arena = {0};
    struct aps_diagnostics diagnostics = {.path = argv[optind], .strict = settings.strict};
    const char *output = argv[optind + 1];
    const struct aps_feature *feature = gherkin_load(&arena, settings.dialect, &diagnostics);
    bool saved = feature && aps_spares_input(output, diagnostics.path) &&
                 aps_ir_save(feature, output, &diagnostics);
    aps_arena_release(&arena);
    return saved ? APS_EXIT_SUCCESS : APS_EXIT_FAILURE;
}
