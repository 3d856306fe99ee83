#include "base/number.h"
#include "gherkin/gherkin.h"
#include "lint/lint.h"
#include "os/output.h"
#include "os/usage.h"

static const char HELP[] =
    "Usage: gherkin-lint [options] <path>...\n"
    "Find what makes features test less than they seem to.\n"
    "\n"
    "  --require-proves   demand exactly one 'proves:' claim for each scenario\n"
    "  --cases FILE       check the claims against this list, with a Case on each line\n"
    "  --max-critical N   allow N scenarios tagged @critical at most\n"
    "  --trace            print each Case with its scenarios\n"
    "  --similar          note steps that resemble one another; this fails nothing\n"
    "  --help, --version\n"
    "\n"
    "Exit status: 0 no findings, 1 some, 2 wrong usage.\n";

struct settings {
    bool require_proves, trace, similar;
    const char *cases;
    uint64_t most_critical;
};

static const char *take_option(void *context, int option, const char *value)
{
    struct settings *settings = context;
    if (option == 'm')
        return aps_to_natural(aps_span_of(value), &settings->most_critical) ? NULL
                                                                            : "use a whole number";
    if (option == 'c')
        settings->cases = value;
    settings->require_proves |= option == 'r';
    settings->trace |= option == 't';
    settings->similar |= option == 's';
    return NULL;
}

static const struct option OPTIONS[] = {
    {"require-proves", no_argument, NULL, 'r'},
    {"cases", required_argument, NULL, 'c'},
    {"max-critical", required_argument, NULL, 'm'},
    {"trace", no_argument, NULL, 't'},
    {"similar", no_argument, NULL, 's'},
    APS_COMMON_OPTIONS,
};

static const struct aps_command COMMAND = {"gherkin-lint", HELP, OPTIONS, take_option};

static void lint_file(struct lint *lint, const char *path)
{
    struct aps_diagnostics diagnostics = {.path = path};
    const char *text = gherkin_read(lint->arena, &diagnostics);
    const struct aps_feature *feature =
        text ? gherkin_salvage(lint->arena, text, APS_FULL, APS_AS_WARNING, &diagnostics) : NULL;
    if (diagnostics.errors == 0) {
        *APS_APPEND(lint->arena, lint->features) = feature;
        lint_feature(feature, &diagnostics);
    }
    lint->findings += diagnostics.errors + diagnostics.warnings;
}

int main(int argc, char **argv)
{
    struct settings settings = {.most_critical = SIZE_MAX};
    int status = aps_read_options(&COMMAND, argc, argv, &settings);
    if (status != APS_CARRY_ON)
        return status;
    if (optind == argc)
        return aps_usage_error(&COMMAND, "expected feature files or folders");

    struct aps_arena arena = {0};
    struct lint lint = {.arena = &arena};
    struct aps_strings files = {0};
    bool found = gherkin_find(&arena, aps_operands(argc, argv), &files);
    for (size_t i = 0; i < files.count; i++)
        lint_file(&lint, files.items[i]);
    if (settings.require_proves)
        lint_require_proves(&lint);
    lint_critical_count(&lint, (size_t)settings.most_critical);
    lint_cases(&lint, settings.cases, settings.trace ? stdout : NULL);
    if (settings.similar)
        lint_similar(&lint);

    aps_arena_release(&arena);
    return aps_flush_stdout(COMMAND.name) && found && lint.findings == 0 ? APS_EXIT_SUCCESS
                                                                         : APS_EXIT_FAILURE;
}
