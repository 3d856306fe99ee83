#include "ir/ir.h"
#include "lint/vocabulary.h"
#include "os/input.h"
#include "os/output.h"
#include "os/usage.h"

static const char HELP[] =
    "Usage: gherkin-ir-dry-checker [--include-exact] <json-ir> <report-output>\n"
    "Write a JSON report of the steps in a feature that repeat or resemble one another.\n"
    "\n"
    "  --include-exact   also list each step text that is used more than once\n"
    "  --help, --version\n"
    "\n"
    "Exit status: 0 written, whatever it found; 1 bad input or failed output; 2 wrong usage.\n";

static const char *take_option(void *include_exact, int option, const char *value)
{
    (void)option;
    (void)value;
    *(bool *)include_exact = true;
    return NULL;
}

static const struct option OPTIONS[] = {
    {"include-exact", no_argument, NULL, 'e'},
    APS_COMMON_OPTIONS,
};

static const struct aps_command COMMAND = {"gherkin-ir-dry-checker", HELP, OPTIONS, take_option};

static bool check(struct aps_arena *arena, const char *input, const char *path, bool include_exact)
{
    struct aps_diagnostics diagnostics = {.path = input};
    const struct aps_feature *feature =
        aps_ir_read(arena, aps_read_text(arena, &diagnostics, APS_IR_LIMIT_MIB), &diagnostics);
    if (!feature || !aps_spares_input(path, input))
        return false;

    struct vocabulary vocabulary = {.arena = arena};
    vocabulary_collect(&vocabulary, &feature, 1);
    vocabulary_find_duplicates(&vocabulary, include_exact);
    vocabulary_find_similar(&vocabulary);
    vocabulary_note_omitted(&vocabulary, input);

    struct aps_output output;
    if (!aps_output_open(&output, path))
        return false;
    dry_report_write(output.out, feature->name, &vocabulary);
    return aps_output_commit(&output);
}

int main(int argc, char **argv)
{
    bool include_exact = false;
    int status = aps_read_options(&COMMAND, argc, argv, &include_exact);
    if (status != APS_CARRY_ON)
        return status;
    if (argc - optind != 2)
        return aps_usage_error(&COMMAND, "expected an IR file and an output file");

    struct aps_arena arena = {0};
    bool written = check(&arena, argv[optind], argv[optind + 1], include_exact);
    aps_arena_release(&arena);
    return written ? APS_EXIT_SUCCESS : APS_EXIT_FAILURE;
}
