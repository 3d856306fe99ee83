#include "cli/mutator_options.h"

#include <stdlib.h>
#include <string.h>

#include "base/escape.h"
#include "base/number.h"
#include "base/usage.h"
#include "gherkin/gherkin.h"
#include "ir/tags.h"
#include "report/report.h"

enum { MOST_WORKERS = 256, MOST_SHARDS = 1000000 };

static const char HELP[] =
    "Usage: gherkin-mutator [options]\n"
    "Change each example value in turn, and report those that the tests do not notice.\n"
    "\n"
    "What to mutate:\n"
    "  --feature PATH               a file or a folder; repeatable (features/a-feature.feature)\n"
    "  --dialect portable|full      the portable subset (default), or all of Gherkin\n"
    "  --strict                     make the parser's warnings errors\n"
    "  --scope examples|all         'all' adds step arguments, data tables and doc strings\n"
    "  --tags EXPRESSION            only the executions that match\n"
    "  --only ID[,ID...]            only these mutations\n"
    "  --shard K/N                  only part K of N, from 1\n"
    "  --list                       print the mutations, and run none\n"
    "\n"
    "How to run:\n"
    "  --handlers PATH              a .c or .o file, or a folder; repeatable (step_handlers)\n"
    "  --work-dir PATH              for generated files (build/acceptance-mutation)\n"
    "  --engine compile|fork        a program for each mutation (default), or one for all\n"
    "  --workers N                  mutations at once (one test, and a compiler on each core)\n"
    "  --whole-feature              run every execution for each mutation\n"
    "  --run-under COMMAND          a prefix for test programs, such as valgrind\n"
    "  --timeout DURATION           for the whole run, as in 500ms, 30s, 5m or 1h\n"
    "  --mutation-timeout DURATION  for one test run (10 times the unmutated, at least 10s)\n"
    "  --runner-worker COMMAND      use another implementation's worker\n"
    "  --generated-dir PATH         where that worker's generated tests are\n"
    "\n"
    "What to report:\n"
    "  --json                       JSON on stdout, in place of text\n"
    "  --report KIND=FILE           also write json, html, junit or elements; repeatable\n"
    "  --min-score PERCENT          tolerate survivors from this kill rate up (100)\n"
    "  --merge REPORT...            combine the JSON reports of a run's shards\n"
    "  --help, --version\n"
    "\n"
    "Compiles with CC, CPPFLAGS, CFLAGS, LDFLAGS and LDLIBS from the environment.\n"
    "Exit status: 0 all killed, 1 a survivor or an error, 2 wrong usage.\n";

/* In three runs: repeated in a replay, only for a run of its own, and also for --merge. */
enum {
    FEATURE = 256,
    DIALECT,
    STRICT,
    SCOPE,
    TAGS,
    HANDLERS,
    WORK_DIR,
    WHOLE_FEATURE,
    RUN_UNDER,
    MUTATION_TIMEOUT,
    RUNNER_WORKER,
    GENERATED_DIR,
    ONLY,
    SHARD,
    LIST,
    ENGINE,
    WORKERS,
    TIMEOUT,
    JSON,
    REPORT,
    MIN_SCORE,
    MERGE,
};

static const struct option OPTIONS[] = {
    {"feature", required_argument, NULL, FEATURE},
    {"dialect", required_argument, NULL, DIALECT},
    {"strict", no_argument, NULL, STRICT},
    {"scope", required_argument, NULL, SCOPE},
    {"tags", required_argument, NULL, TAGS},
    {"handlers", required_argument, NULL, HANDLERS},
    {"work-dir", required_argument, NULL, WORK_DIR},
    {"whole-feature", no_argument, NULL, WHOLE_FEATURE},
    {"run-under", required_argument, NULL, RUN_UNDER},
    {"mutation-timeout", required_argument, NULL, MUTATION_TIMEOUT},
    {"runner-worker", required_argument, NULL, RUNNER_WORKER},
    {"generated-dir", required_argument, NULL, GENERATED_DIR},
    {"only", required_argument, NULL, ONLY},
    {"shard", required_argument, NULL, SHARD},
    {"list", no_argument, NULL, LIST},
    {"engine", required_argument, NULL, ENGINE},
    {"workers", required_argument, NULL, WORKERS},
    {"timeout", required_argument, NULL, TIMEOUT},
    {"json", no_argument, NULL, JSON},
    {"report", required_argument, NULL, REPORT},
    {"min-score", required_argument, NULL, MIN_SCORE},
    {"merge", optional_argument, NULL, MERGE},
    APS_COMMON_OPTIONS,
};

static const char *take_text(const char **setting, const char *value)
{
    *setting = value;
    return *value ? NULL : "it cannot be empty";
}

static const char *take_ids(struct mutator_options *options, const char *value)
{
    struct aps_span rest = aps_span_of(value), piece;
    while (aps_span_cut(&rest, ',', &piece)) {
        const char *name = aps_copy(options->arena, piece);
        size_t id;
        name += strspn(name, " ");
        if (!mutation_id_named(name, &id))
            return "use IDs such as m3,m17";
        aps_strings_add(options->arena, &options->run.only, name);
    }
    return NULL;
}

static const char *take_shard(struct settings *run, const char *value)
{
    struct aps_span rest = aps_span_of(value), first;
    uint64_t index, count;
    aps_span_cut(&rest, '/', &first);
    if (!aps_to_natural(first, &index) || !aps_to_natural(rest, &count) || index < 1 ||
        index > count || count > MOST_SHARDS)
        return "use K/N, with K from 1 to N";
    run->shard = (size_t)index;
    run->shards = (size_t)count;
    return NULL;
}

static const char *take_workers(struct settings *run, const char *value)
{
    struct aps_decimal number;
    uint64_t count;
    if (!aps_scan_decimal(value, &number) || !aps_decimal_is_integer(&number))
        return "use a whole number";
    if (!aps_to_natural(number.whole, &count) || count > MOST_WORKERS)
        count = MOST_WORKERS;
    run->workers = count == 0 || aps_span_is(number.sign, "-") ? 1 : (size_t)count;
    return NULL;
}

static const char *take_report(struct mutator_options *options, const char *value)
{
    static const struct report_file kinds[] = {
        {"json=", report_json, false},
        {"junit=", report_junit, false},
        {"html=", report_html, true},
        {"elements=", report_elements, true},
    };
    for (size_t i = 0; i < APS_COUNT(kinds); i++) {
        size_t length = strlen(kinds[i].path);
        if (strncmp(value, kinds[i].path, length) == 0 && value[length]) {
            *APS_APPEND(options->arena, options->reports) =
                (struct report_file){value + length, kinds[i].write, kinds[i].needs_sources};
            return NULL;
        }
    }
    return "use json=FILE, html=FILE, junit=FILE or elements=FILE";
}

static const char *take_score(struct mutator_options *options, const char *value)
{
    const char *digits = aps_copy(
        options->arena, (struct aps_span){value, strlen(value) - aps_ends_with(value, "%")});
    struct aps_decimal number;
    bool valid = aps_scan_decimal(digits, &number) && aps_to_double(digits, &options->min_score) &&
                 options->min_score >= 0 && options->min_score <= 100;
    return valid ? NULL : "use a number from 0 to 100";
}

static const char *take_value(struct mutator_options *options, int option, const char *value)
{
    struct settings *run = &options->run;
    switch (option) {
    case FEATURE:
        return take_text(APS_APPEND(options->arena, run->features), value);
    case HANDLERS:
        return take_text(APS_APPEND(options->arena, run->runner.handlers), value);
    case WORK_DIR:
        return take_text(&run->runner.work_dir, value);
    case RUN_UNDER:
        return take_text(&run->runner.run_under, value);
    case RUNNER_WORKER:
        return take_text(&run->runner.worker, value);
    case GENERATED_DIR:
        return take_text(&run->runner.generated_dir, value);
    case DIALECT:
        return gherkin_dialect_named(value, &run->dialect);
    case SCOPE:
        run->scope_all = strcmp(value, "all") == 0;
        return run->scope_all || strcmp(value, "examples") == 0 ? NULL : "use examples or all";
    case ENGINE:
        run->runner.engine = strcmp(value, "fork") == 0 ? &fork_engine : &compile_engine;
        return run->runner.engine == &fork_engine || strcmp(value, "compile") == 0
                   ? NULL
                   : "use compile or fork";
    case TAGS:
        return aps_tags_narrow(options->arena, &run->tags, value);
    case ONLY:
        return take_ids(options, value);
    case SHARD:
        return take_shard(run, value);
    case WORKERS:
        return take_workers(run, value);
    case TIMEOUT:
        return aps_parse_limit(value, &run->timeout) ? NULL : APS_LIMIT_EXAMPLES;
    case MUTATION_TIMEOUT:
        return aps_parse_limit(value, &run->mutation_timeout) ? NULL : APS_LIMIT_EXAMPLES;
    case REPORT:
        return take_report(options, value);
    case MIN_SCORE:
        return take_score(options, value);
    default:
        return take_text(APS_APPEND(options->arena, options->shard_reports), value);
    }
}

static const char *take_option(void *context, int option, const char *value)
{
    struct mutator_options *options = context;
    const char *name = aps_format(options->arena, "--%s", OPTIONS[option - FEATURE].name);
    if (option < JSON)
        options->run_option = name;
    if (option < ONLY)
        aps_strings_extend(options->arena, &options->replayed,
                           (struct aps_strings){(const char *[]){name, value}, value ? 2 : 1});

    options->run.strict |= option == STRICT;
    options->run.whole_feature |= option == WHOLE_FEATURE;
    options->run.list |= option == LIST;
    options->json |= option == JSON;
    options->merge |= option == MERGE;
    return value ? take_value(options, option, value) : NULL;
}

static const char *find_conflict(const struct mutator_options *options)
{
    const struct runner_settings *runner = &options->run.runner;
    if (options->merge && options->run_option)
        return aps_format(options->arena, "--merge runs nothing, so it cannot take %s",
                          options->run_option);
    if (options->merge && options->shard_reports.count == 0)
        return "--merge needs the shards' JSON reports";
    if (!options->merge && options->shard_reports.count)
        return aps_format(options->arena, "unexpected argument '%s'; name a feature with --feature",
                          options->shard_reports.items[0]);
    if (options->run.list && options->reports.count)
        return "--list runs nothing, so it cannot take --report";
    if (runner->generated_dir && !runner->worker)
        return "--generated-dir is for --runner-worker";
    if (runner->worker && options->run.scope_all)
        return "--scope all needs our own runtime, so it cannot be used with --runner-worker";
    if (runner->worker && (runner->engine || runner->run_under))
        return "--runner-worker takes the place of --engine and --run-under";
    return NULL;
}

static void fill_in_defaults(struct aps_arena *arena, struct settings *run)
{
    if (run->features.count == 0)
        aps_strings_add(arena, &run->features, "features/a-feature.feature");
    if (run->runner.handlers.count == 0)
        aps_strings_add(arena, &run->runner.handlers, "step_handlers");
    if (!run->runner.engine)
        run->runner.engine = run->runner.worker ? &foreign_engine : &compile_engine;
    run->runner.execution_limit = aps_later(APS_DEFAULT_TIMEOUT, run->mutation_timeout);
}

int read_mutator_options(struct aps_arena *arena, int argc, char **argv,
                         struct mutator_options *options)
{
    static const struct aps_command command = {MUTATOR, HELP, OPTIONS, take_option};
    *options = (struct mutator_options){
        .arena = arena,
        .run = {.timeout = APS_NEVER,
                .runner = {.argv0 = argv[0], .work_dir = "build/acceptance-mutation"}},
        .min_score = 100,
    };
    int status = aps_read_options(&command, argc, argv, options);
    if (status != APS_CARRY_ON)
        return status;
    aps_strings_extend(arena, &options->shard_reports, aps_operands(argc, argv));

    const char *conflict = find_conflict(options);
    if (conflict)
        return aps_usage_error(&command, "%s", conflict);
    fill_in_defaults(arena, &options->run);
    return APS_CARRY_ON;
}

const char *replay_command(const struct mutator_options *options)
{
    static const char *const variables[] = {"CC", "CPPFLAGS", "CFLAGS", "LDFLAGS", "LDLIBS"};
    struct aps_builder command;
    FILE *out = aps_builder_open(&command);
    for (size_t i = 0; i < APS_COUNT(variables); i++) {
        const char *value = getenv(variables[i]);
        if (value && value[strspn(value, " ")]) {
            fprintf(out, "%s=", variables[i]);
            aps_put_shell_word(out, value);
            putc(' ', out);
        }
    }
    aps_put_shell_word(out, options->run.runner.argv0);
    for (size_t i = 0; i < options->replayed.count; i++) {
        putc(' ', out);
        aps_put_shell_word(out, options->replayed.items[i]);
    }
    return aps_builder_close(&command, options->arena);
}
