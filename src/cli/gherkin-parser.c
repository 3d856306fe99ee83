#include "gherkin/gherkin.h"
#include "ir/ir.h"
#include "os/output.h"
#include "os/usage.h"

static const char HELP[] =
    "Usage: gherkin-parser [options] <feature-file> <json-output>\n"
    "Parse a Gherkin feature file into the JSON IR.\n"
    "\n"
    "  --dialect portable|full   the portable subset (default), or all of Gherkin\n"
    "  --refuse-slips            fail if a slip, such as 'then', loses part of a test\n"
    "  --strict                  make warnings errors\n"
    "  --do-not-infer            changes nothing: placeholders are never inferred\n"
    "  --help, --version\n"
    "\n"
    "Exit status: 0 written, 1 bad input or failed output, 2 wrong usage.\n";

struct settings {
    enum aps_dialect dialect;
    bool strict, refuses_slips;
};

static const char *take_option(void *context, int option, const char *value)
{
    struct settings *settings = context;
    if (option == 'd')
        return gherkin_dialect_named(value, &settings->dialect);
    settings->refuses_slips |= option == 'r';
    settings->strict |= option == 's';
    return NULL;
}

static const struct option OPTIONS[] = {
    {"dialect", required_argument, NULL, 'd'},
    {"refuse-slips", no_argument, NULL, 'r'},
    {"strict", no_argument, NULL, 's'},
    {"do-not-infer", no_argument, NULL, 'i'},
    APS_COMMON_OPTIONS,
};

static const struct aps_command COMMAND = {"gherkin-parser", HELP, OPTIONS, take_option};

static bool translate(struct aps_arena *arena, const struct settings *settings,
                      struct aps_diagnostics *diagnostics, const char *path)
{
    const char *text = gherkin_read(arena, diagnostics);
    if (!text)
        return false;
    const struct aps_feature *feature =
        gherkin_salvage(arena, text, settings->dialect,
                        settings->refuses_slips ? APS_AS_ERROR : APS_AS_WARNING, diagnostics);
    struct aps_output output;
    if (diagnostics->errors || !aps_spares_input(path, diagnostics->path) ||
        !aps_output_open(&output, path))
        return false;
    if (aps_ir_write(feature, output.out, diagnostics))
        return aps_output_commit(&output);
    aps_output_discard(&output);
    return false;
}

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
    bool saved = translate(&arena, &settings, &diagnostics, argv[optind + 1]);
    aps_arena_release(&arena);
    return saved ? APS_EXIT_SUCCESS : APS_EXIT_FAILURE;
}
