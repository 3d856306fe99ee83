#include "runtime/program/options.h"

#include <unistd.h>

#include "base/number.h"
#include "base/random.h"
#include "ir/tags.h"
#include "os/clock.h"
#include "os/files.h"
#include "os/output.h"
#include "os/platform.h"
#include "os/usage.h"
#include "protocol/protocol.h"

enum { MOST_JOBS = 256, MOST_SHARDS = 1000000 };

static const char HELP[] =
    "Usage: <test-program> [options]\n"
    "Run the executions of a feature or a suite, each in a process of its own.\n"
    "\n"
    "  --list                      print the executions' names\n"
    "  --only NAME                 an execution or a scenario, by its name, as path:LINE or\n"
    "                              as $.scenarios[i].examples[j]; repeatable\n"
    "  --tags EXPRESSION           those that match, as in '@critical and not @slow'\n"
    "  --failed                    those that failed last time, or all if none did\n"
    "  --shard K/N                 part K of N of them\n"
    "  --fail-fast                 start nothing more after the first failure\n"
    "  --jobs N                    executions at once (default 1; 0 for one on each core)\n"
    "  --shuffle[=SEED]            in random order; prints the seed\n"
    "  --retry N                   run a failed execution up to N more times\n"
    "  --timeout DURATION          for each execution (default 60s; 0 for none)\n"
    "  --format KIND               what goes to stdout: " APS_FORMAT_NAMES "\n"
    "  --report KIND=FILE          also write that format to a file; repeatable\n"
    "  --dry-run                   bind every step, and run none\n"
    "  --no-fork                   stay in one process, for a debugger\n"
    "  --worker                    take jobs from a mutator on stdin\n"
    "  --help, --version\n"
    "\n"
    "Exit status: 0 all passed, 1 some failed, 2 wrong usage, 3 could not run.\n";

enum {
    LIST = 256,
    ONLY,
    TAGS,
    FAILED,
    SHARD,
    FAIL_FAST,
    JOBS,
    SHUFFLE,
    RETRY,
    TIMEOUT,
    FORMAT,
    REPORT,
    DRY_RUN,
    NO_FORK,
    WORKER,
    FEATURES_FROM,
    RECEIPT,
    UNUSED,
    RERUN_WITH,
    CATALOG,
    WRAPPED,
};

/* The last six are private. */
static const struct option OPTIONS[] = {
    {"list", no_argument, NULL, LIST},
    {"only", required_argument, NULL, ONLY},
    {"tags", required_argument, NULL, TAGS},
    {"failed", no_argument, NULL, FAILED},
    {"shard", required_argument, NULL, SHARD},
    {"fail-fast", no_argument, NULL, FAIL_FAST},
    {"jobs", required_argument, NULL, JOBS},
    {"shuffle", optional_argument, NULL, SHUFFLE},
    {"retry", required_argument, NULL, RETRY},
    {"timeout", required_argument, NULL, TIMEOUT},
    {"format", required_argument, NULL, FORMAT},
    {"report", required_argument, NULL, REPORT},
    {"dry-run", no_argument, NULL, DRY_RUN},
    {"no-fork", no_argument, NULL, NO_FORK},
    {"worker", no_argument, NULL, WORKER},
    {"features-from", required_argument, NULL, FEATURES_FROM},
    {"receipt", required_argument, NULL, RECEIPT},
    {"unused", no_argument, NULL, UNUSED},
    {"rerun-with", required_argument, NULL, RERUN_WITH},
    {"catalog", required_argument, NULL, CATALOG},
    {"wrapped", no_argument, NULL, WRAPPED},
    APS_COMMON_OPTIONS,
};

static const char *take_format(struct aps_options *options, const char *value)
{
    const struct aps_format *format = aps_format_named(aps_span_of(value));
    if (!format)
        return "use " APS_FORMAT_NAMES;
    options->format = format;
    return NULL;
}

static const char *take_report(struct aps_options *options, const char *value)
{
    struct aps_span path = aps_span_of(value), kind;
    aps_span_cut(&path, '=', &kind);
    const struct aps_format *format = aps_format_named(kind);
    if (!format || path.length == 0)
        return "use KIND=FILE, where KIND is " APS_FORMAT_NAMES;
    static const char *const inputs[] = {".feature", ".c", ".h", ".cc", ".cpp", ".cxx", ".hpp"};
    for (size_t i = 0; i < APS_COUNT(inputs); i++)
        if (aps_ends_with(path.start, inputs[i]))
            return "the report would replace a feature or a source file";
    *APS_APPEND(options->arena, options->reports) = (struct aps_report){format, path.start};
    return NULL;
}

static const char *take_count(size_t *count, const char *value)
{
    uint64_t number;
    if (!aps_to_natural(aps_span_of(value), &number))
        return "use a whole number";
    *count = number < INT32_MAX ? (size_t)number : INT32_MAX;
    return NULL;
}

const char *aps_read_shard(const char *text, size_t *shard, size_t *shards)
{
    struct aps_span after = aps_span_of(text), before;
    uint64_t index, count;
    aps_span_cut(&after, '/', &before);
    if (!aps_to_natural(before, &index) || !aps_to_natural(after, &count) || index < 1 ||
        index > count || count > MOST_SHARDS)
        return "use K/N with K from 1 to N, as in 2/4";
    *shard = (size_t)index;
    *shards = (size_t)count;
    return NULL;
}

static const char *take_seed(struct aps_options *options, const char *seed)
{
    struct aps_random fresh = {(uint64_t)aps_now() + (uint64_t)getpid()};
    options->shuffle = true;
    options->seed = aps_random_below(&fresh, 1000000000);
    return !seed || aps_to_natural(aps_span_of(seed), &options->seed) ? NULL : "use a whole number";
}

static void take_flag(struct aps_options *options, int option)
{
    options->no_fork |= option == NO_FORK;
    options->only_failed |= option == FAILED;
    options->fail_fast |= option == FAIL_FAST;
    options->is_wrapped |= option == WRAPPED;
    options->lists_unused |= option == UNUSED;
    if (option == LIST)
        options->mode = APS_LIST_NAMES;
    else if (option == DRY_RUN)
        options->mode = APS_DRY_RUN;
    else if (option == WORKER)
        options->mode = APS_SERVE;
}

static const char *take_option(void *context, int option, const char *value)
{
    struct aps_options *options = context;
    switch (option) {
    case ONLY:
        aps_strings_add(options->arena, &options->only, value);
        return NULL;
    case TAGS:
        return aps_tags_narrow(options->arena, &options->tags, value);
    case SHARD:
        return aps_read_shard(value, &options->shard, &options->shards);
    case JOBS:
        return take_count(&options->jobs, value);
    case SHUFFLE:
        return take_seed(options, value);
    case RETRY:
        return take_count(&options->retries, value);
    case TIMEOUT:
        return aps_parse_limit(value, &options->timeout) ? NULL : APS_LIMIT_EXAMPLES;
    case FORMAT:
        return take_format(options, value);
    case REPORT:
        return take_report(options, value);
    case FEATURES_FROM:
        options->features_from = value;
        return NULL;
    case RECEIPT:
        options->receipt = value;
        return NULL;
    case CATALOG:
        options->catalog = value;
        return NULL;
    case RERUN_WITH:
        options->rerun_with = value;
        return NULL;
    default:
        take_flag(options, option);
        return NULL;
    }
}

static bool reports_are_apart(const struct aps_options *options)
{
    struct aps_strings paths = {0};
    for (size_t i = 0; i < options->reports.count; i++)
        aps_strings_add(options->arena, &paths, options->reports.items[i].path);
    return aps_outputs_are_apart(paths);
}

static int check_options(const struct aps_command *command, const struct aps_options *options)
{
    bool asks_for_report = !options->format->is_for_people || options->reports.count;
    if (options->mode == APS_SERVE && options->no_fork)
        return aps_usage_error(command, "a worker must fork");
    if (options->mode != APS_RUN && asks_for_report)
        return aps_usage_error(command, "--format and --report need a run, and so do not go with "
                                        "--list, --dry-run or --worker");
    return reports_are_apart(options) ? APS_CARRY_ON : APS_EXIT_USAGE;
}

static struct aps_options default_options(struct aps_arena *arena, const char *program)
{
    return (struct aps_options){
        .arena = arena,
        .path = program,
        .program = aps_base_name(program),
        .shard = 1,
        .shards = 1,
        .timeout = APS_DEFAULT_TIMEOUT,
        .jobs = 1,
        .format = &aps_pretty_format,
    };
}

struct aps_options aps_skim_run_options(struct aps_arena *arena, int argc, char **argv)
{
    struct aps_options options = default_options(arena, argv[0]);
    optind = 0;
    for (int option; (option = getopt_long(argc, argv, "-:h", OPTIONS, NULL)) >= 0;)
        if (option == FORMAT || option == REPORT)
            take_option(&options, option, optarg);
        else if (option == 'h' || option == 'V')
            options.mode = APS_LIST_NAMES; /* which is no run either */
        else
            take_flag(&options, option);
    optind = 0;
    return options;
}

void aps_withdraw_reports(const struct aps_options *options)
{
    for (size_t i = 0; options->mode == APS_RUN && i < options->reports.count; i++)
        aps_output_withdraw(options->reports.items[i].path);
}

int aps_read_run_options(struct aps_arena *arena, int argc, char **argv,
                         struct aps_options *options)
{
    *options = default_options(arena, argv[0]);
    const struct aps_command command = {options->program, HELP, OPTIONS, take_option};
    int status = aps_read_options(&command, argc, argv, options);
    if (status == APS_CARRY_ON && optind < argc)
        status = aps_usage_error(&command, "unexpected argument '%s'", argv[optind]);
    if (status == APS_CARRY_ON)
        status = check_options(&command, options);
    if (status == APS_EXIT_USAGE) {
        *options = aps_skim_run_options(arena, argc, argv);
        aps_withdraw_reports(options);
    }

    if (options->jobs == 0)
        options->jobs = aps_core_count();
    if (options->jobs > MOST_JOBS)
        options->jobs = MOST_JOBS;
    if (options->no_fork)
        options->jobs = 1;
    return status;
}
