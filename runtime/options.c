#include "runtime/options.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/number.h"
#include "base/random.h"
#include "base/usage.h"
#include "ir/protocol.h"
#include "ir/tags.h"

static const char HELP[] =
    "Usage: <test-program> [options]\n"
    "Run the executions of a feature, each in a process of its own.\n"
    "\n"
    "  --list                      print the executions' names\n"
    "  --only NAME                 an execution or a scenario, by its name or as\n"
    "                              $.scenarios[i].examples[j]; repeatable\n"
    "  --tags EXPRESSION           those that match, as in '@critical and not @slow'\n"
    "  --shuffle[=SEED]            in random order; prints the seed\n"
    "  --timeout DURATION          for each execution (default 60s; 0 for none)\n"
    "  --format pretty|tap|junit   what goes to stdout\n"
    "  --dry-run                   bind every step, and run none\n"
    "  --no-fork                   stay in one process, for a debugger\n"
    "  --worker                    take jobs from a mutator on stdin\n"
    "  --help, --version\n"
    "\n"
    "Exit status: 0 all passed, 1 some failed, 2 wrong usage, 3 could not run.\n";

static const struct option OPTIONS[] = {
    {"list", no_argument, NULL, 'l'},          {"only", required_argument, NULL, 'o'},
    {"tags", required_argument, NULL, 't'},    {"shuffle", optional_argument, NULL, 's'},
    {"timeout", required_argument, NULL, 'T'}, {"format", required_argument, NULL, 'f'},
    {"dry-run", no_argument, NULL, 'd'},       {"no-fork", no_argument, NULL, 'n'},
    {"worker", no_argument, NULL, 'w'},        APS_COMMON_OPTIONS,
};

static const char *take_format(struct aps_options *options, const char *name)
{
    const struct aps_format *const formats[] = {&aps_pretty_format, &aps_tap_format,
                                                &aps_junit_format};
    for (size_t i = 0; i < APS_COUNT(formats); i++) {
        if (strcmp(name, formats[i]->name) == 0) {
            options->format = formats[i];
            return NULL;
        }
    }
    return "use pretty, tap or junit";
}

static const char *take_seed(struct aps_options *options, const char *seed)
{
    struct aps_random fresh = {(uint64_t)aps_now() + (uint64_t)getpid()};
    options->shuffle = true;
    options->seed = aps_random_below(&fresh, 1000000000);
    return !seed || aps_to_natural(aps_span_of(seed), &options->seed) ? NULL : "use a whole number";
}

static const char *take_option(void *context, int option, const char *value)
{
    struct aps_options *options = context;
    switch (option) {
    case 'o':
        aps_strings_add(options->arena, &options->only, value);
        return NULL;
    case 't':
        return aps_tags_narrow(options->arena, &options->tags, value);
    case 's':
        return take_seed(options, value);
    case 'T':
        return aps_parse_limit(value, &options->timeout) ? NULL : APS_LIMIT_EXAMPLES;
    case 'f':
        return take_format(options, value);
    case 'n':
        options->no_fork = true;
        return NULL;
    default:
        options->mode = option == 'l' ? APS_LIST_NAMES : option == 'd' ? APS_DRY_RUN : APS_SERVE;
        return NULL;
    }
}

int aps_read_run_options(struct aps_arena *arena, int argc, char **argv,
                         struct aps_options *options)
{
    *options = (struct aps_options){
        .arena = arena,
        .program = aps_base_name(argv[0]),
        .timeout = APS_DEFAULT_TIMEOUT,
        .format = &aps_pretty_format,
    };
    const struct aps_command command = {options->program, HELP, OPTIONS, take_option};
    int status = aps_read_options(&command, argc, argv, options);
    if (status != APS_CARRY_ON)
        return status;
    if (optind < argc)
        return aps_usage_error(&command, "unexpected argument '%s'", argv[optind]);
    if (options->mode == APS_SERVE && options->no_fork)
        return aps_usage_error(&command, "a worker must fork");
    return APS_CARRY_ON;
}

void aps_open_run(const struct aps_options *options, struct aps_printer *printer)
{
    bool runs = options->mode == APS_RUN;
    if (runs && options->format->open)
        options->format->open(printer);
    if (options->shuffle)
        fprintf(runs && options->format->is_for_people ? printer->out : stderr,
                "Shuffled with seed %" PRIu64 "; replay with --shuffle=%" PRIu64 "\n",
                options->seed, options->seed);
}

void aps_close_run(const struct aps_options *options, struct aps_printer *printer)
{
    if (options->mode == APS_RUN)
        options->format->close(printer);
    if (options->mode == APS_DRY_RUN)
        fprintf(printer->out, "dry run: %zu execution%s bound, %zu not\n", printer->tally.passed,
                aps_plural(printer->tally.passed), printer->tally.failed);
}
