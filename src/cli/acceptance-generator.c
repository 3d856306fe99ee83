#include "generate/generate.h"
#include "ir/ir.h"
#include "os/input.h"
#include "os/output.h"
#include "os/usage.h"

static const char HELP[] = "Usage: acceptance-generator <json-ir> <generated-test-output>\n"
                           "Write the C source of a test program that runs a feature's JSON IR.\n"
                           "\n"
                           "  --help, --version\n"
                           "\n"
                           "Exit status: 0 written, 1 bad input or failed output, 2 wrong usage.\n";

static const struct option OPTIONS[] = {APS_COMMON_OPTIONS};
static const struct aps_command COMMAND = {"acceptance-generator", HELP, OPTIONS, NULL};

int main(int argc, char **argv)
{
    int status = aps_read_options(&COMMAND, argc, argv, NULL);
    if (status != APS_CARRY_ON)
        return status;
    if (argc - optind != 2)
        return aps_usage_error(&COMMAND, "expected an IR file and an output file");

    struct aps_arena arena = {0};
    struct aps_diagnostics diagnostics = {.path = argv[optind]};
    const char *output = argv[optind + 1];
    const char *text = aps_read_text(&arena, &diagnostics, APS_IR_LIMIT_MIB);
    const struct aps_feature *feature = text ? aps_ir_read(&arena, text, &diagnostics) : NULL;
    bool saved = feature && aps_spares_input(output, diagnostics.path) &&
                 generate_save(feature, output, &diagnostics);
    aps_arena_release(&arena);
    return saved ? APS_EXIT_SUCCESS : APS_EXIT_FAILURE;
}
