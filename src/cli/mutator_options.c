#include "cli/mutator_options.h"

#include <string.h>

#include "base/number.h"
#include "gherkin/gherkin.h"
#include "ir/tags.h"
#include "os/output.h"
#include "report/report.h"
#include "runtime/program/options.h"

enum { MOST_WORKERS = 256, MOST_CONFIRMATIONS = 1000 };

enum {
    FEATURE,
    NO_FEATURES,
    DIALECT,
    STRICT,
    DO_NOT_INFER,
    SCOPE,
    PROBE,
    TAGS,
    ONLY,
    SHARD,
    LIST,
    HANDLERS,
    PROGRAM,
    WORK_DIR,
    ENGINE,
    WORKERS,
    WHOLE_FEATURE,
    RUN_UNDER,
    DEVICE,
    TIMEOUT,
    MUTATION_TIMEOUT,
    KILL_ON_TIMEOUT,
    CONFIRM,
    UNCONFINED,
    MUTATION_MEMORY,
    MUTATION_DISK,
    RUNNER_WORKER,
    GENERATED_DIR,
    LEVEL,
    DEPENDS_ON,
    IMPLEMENTATION_HASH,
    JSON,
    REPORT,
    MIN_SCORE,
    STATUS_INTERVAL,
    MERGE,
    BUILT,
    DISCARD_REPORTS,
};

/* getopt_long() knows each of those by a value that no character has. */
enum { FIRST_SHARED_OPTION = 256 };

enum {
    REPLAYED = 1,   /* a replay of one mutation needs it too */
    BUILDS = 2,     /* but only if it builds the tests */
    WITH_MERGE = 4, /* --merge can take it */
    FOR_VALUES = 8, /* it has no meaning for mutants of C code */
};

static const struct {
    const char *name;
    int has_value;
    unsigned traits;
} OPTIONS[] = {
    [FEATURE] = {"feature", required_argument, REPLAYED},
    [NO_FEATURES] = {"no-features", no_argument, REPLAYED},
    [DIALECT] = {"dialect", required_argument, REPLAYED},
    [STRICT] = {"strict", no_argument, REPLAYED},
    [DO_NOT_INFER] = {"do-not-infer", no_argument, WITH_MERGE | FOR_VALUES},
    [SCOPE] = {"scope", required_argument, REPLAYED | FOR_VALUES},
    [PROBE] = {"probe", no_argument, REPLAYED | FOR_VALUES},
    [TAGS] = {"tags", required_argument, REPLAYED},
    [ONLY] = {"only", required_argument, 0},
    [SHARD] = {"shard", required_argument, 0},
    [LIST] = {"list", no_argument, 0},
    [HANDLERS] = {"handlers", required_argument, REPLAYED | BUILDS},
    [PROGRAM] = {"program", required_argument, REPLAYED},
    [WORK_DIR] = {"work-dir", required_argument, REPLAYED},
    [ENGINE] = {"engine", required_argument, FOR_VALUES},
    [WORKERS] = {"workers", required_argument, 0},
    [WHOLE_FEATURE] = {"whole-feature", no_argument, REPLAYED | FOR_VALUES},
    [RUN_UNDER] = {"run-under", required_argument, REPLAYED},
    [DEVICE] = {"device", required_argument, REPLAYED},
    [TIMEOUT] = {"timeout", required_argument, 0},
    [MUTATION_TIMEOUT] = {"mutation-timeout", required_argument, REPLAYED},
    [KILL_ON_TIMEOUT] = {"kill-on-timeout", no_argument, REPLAYED | FOR_VALUES},
    [CONFIRM] = {"confirm", required_argument, REPLAYED},
    [UNCONFINED] = {"unconfined", no_argument, REPLAYED},
    [MUTATION_MEMORY] = {"mutation-memory", required_argument, REPLAYED},
    [MUTATION_DISK] = {"mutation-disk", required_argument, REPLAYED},
    [RUNNER_WORKER] = {"runner-worker", required_argument, REPLAYED | FOR_VALUES},
    [GENERATED_DIR] = {"generated-dir", required_argument, REPLAYED | FOR_VALUES},
    [LEVEL] = {"level", required_argument, 0},
    [DEPENDS_ON] = {"depends-on", required_argument, 0},
    [IMPLEMENTATION_HASH] = {"implementation-hash", required_argument, 0},
    [JSON] = {"json", no_argument, WITH_MERGE},
    [REPORT] = {"report", required_argument, WITH_MERGE},
    [MIN_SCORE] = {"min-score", required_argument, WITH_MERGE},
    [STATUS_INTERVAL] = {"status-interval", required_argument, 0},
    [MERGE] = {"merge", optional_argument, WITH_MERGE},
    [BUILT] = {"built", required_argument, WITH_MERGE},
    [DISCARD_REPORTS] = {"discard-reports", no_argument, WITH_MERGE},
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
        if (options->command->id_letter == 's' && !id_named('s', name, &id))
            return "use IDs such as s3,s17";
        if (options->command->id_letter != 's' && !id_named('m', name, &id) &&
            !id_named('p', name, &id))
            return "use IDs such as m3,m17, or p3,p17 with --probe";
        aps_strings_add(options->arena, &options->run.only, name);
    }
    return NULL;
}

static const char *take_tags(struct mutator_options *options, const char *value)
{
    const char *fault = aps_tags_narrow(options->arena, &options->run.tags, value);
    return fault ? fault : aps_tags_missing_at(options->arena, value);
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

static const char *take_confirmations(struct settings *run, const char *value)
{
    uint64_t count;
    if (!aps_to_natural(aps_span_of(value), &count) || count > MOST_CONFIRMATIONS)
        return "use a whole number from 0 to 1000";
    run->confirmations = (size_t)count;
    return NULL;
}

static const char *take_level(struct settings *run, const char *value)
{
    static const char *const names[] = {
        [LEVEL_FULL] = "full", [LEVEL_HARD] = "hard", [LEVEL_SOFT] = "soft"};
    for (size_t level = 0; level < APS_COUNT(names); level++) {
        if (strcmp(value, names[level]) == 0) {
            run->reuse.level = (enum reuse_level)level;
            return NULL;
        }
    }
    return "use full, hard or soft";
}

static const char *take_engine(struct settings *run, const char *value)
{
    if (strcmp(value, "fork") == 0)
        run->runner.engine = &fork_engine;
    else if (strcmp(value, "compile") == 0)
        run->runner.engine = &compile_engine;
    else
        return "use compile or fork";
    return NULL;
}

/* Where an option's value goes, if it is plain text. */
static const char **text_setting(struct mutator_options *options, int option)
{
    struct settings *run = &options->run;
    switch (option) {
    case FEATURE:
        return APS_APPEND(options->arena, run->features);
    case HANDLERS:
        return APS_APPEND(options->arena, run->runner.handlers);
    case DEPENDS_ON:
        return APS_APPEND(options->arena, run->reuse.depends_on);
    case PROGRAM:
        return &run->runner.program;
    case BUILT:
        return &options->built;
    case WORK_DIR:
        return &run->runner.work_dir;
    case RUN_UNDER:
        return &run->runner.run_under;
    case DEVICE:
        return &run->runner.device;
    case RUNNER_WORKER:
        return &run->runner.worker;
    case GENERATED_DIR:
        return &run->runner.generated_dir;
    case IMPLEMENTATION_HASH:
        return &run->reuse.implementation_hash;
    default:
        return APS_APPEND(options->arena, options->shard_reports);
    }
}

static const char *take_limit(int64_t *setting, const char *value)
{
    return aps_parse_limit(value, setting) ? NULL : APS_LIMIT_EXAMPLES;
}

/* As in 512M, 1.5GiB or 4096. Every unit is a power of 1024. */
static const char *take_size(struct aps_arena *arena, uint64_t *setting, const char *value)
{
    static const char *const units[][3] = {{"", "b", "b"},
                                           {"k", "kb", "kib"},
                                           {"m", "mb", "mib"},
                                           {"g", "gb", "gib"},
                                           {"t", "tb", "tib"}};
    size_t length = strspn(value, APS_DIGITS ".");
    const char *digits = aps_copy(arena, (struct aps_span){value, length});
    struct aps_span unit = aps_span_of(value + length + strspn(value + length, " "));
    struct aps_decimal number;
    double bytes = 0;
    if (aps_scan_decimal(digits, &number))
        aps_to_double(digits, &bytes);
    for (size_t i = 0; i < APS_COUNT(units); i++) {
        for (size_t j = 0; j < APS_COUNT(units[i]); j++) {
            if (aps_span_is_any_case(unit, units[i][j]) && bytes >= 1 && bytes < 0x1p62) {
                *setting = (uint64_t)bytes;
                return NULL;
            }
        }
        bytes *= 1024;
    }
    return "use a size such as 512M or 2G";
}

static const char *take_value(struct mutator_options *options, int option, const char *value)
{
    struct settings *run = &options->run;
    switch (option) {
    case DIALECT:
        run->dialect_is_given = true;
        return gherkin_dialect_named(value, &run->dialect);
    case SCOPE:
        run->scope_all = strcmp(value, "all") == 0;
        return run->scope_all || strcmp(value, "examples") == 0 ? NULL : "use examples or all";
    case ENGINE:
        return take_engine(run, value);
    case TAGS:
        return take_tags(options, value);
    case ONLY:
        return take_ids(options, value);
    case SHARD:
        return aps_read_shard(value, &run->shard, &run->shards);
    case WORKERS:
        return take_workers(run, value);
    case CONFIRM:
        return take_confirmations(run, value);
    case LEVEL:
        return take_level(run, value);
    case TIMEOUT:
        return take_limit(&run->timeout, value);
    case MUTATION_TIMEOUT:
        return take_limit(&run->mutation_timeout, value);
    case MUTATION_MEMORY:
        return take_size(options->arena, &run->runner.mutation_memory, value);
    case MUTATION_DISK:
        return take_size(options->arena, &run->runner.mutation_disk, value);
    case STATUS_INTERVAL:
        return take_limit(&run->status_interval, value);
    case REPORT:
        return take_report(options, value);
    case MIN_SCORE:
        return take_score(options, value);
    default:
        return take_text(text_setting(options, option), value);
    }
}

static void note_option(struct mutator_options *options, const char *name, unsigned traits,
                        const char *value)
{
    const char *word = aps_format(options->arena, "--%s", name);
    if (!(traits & WITH_MERGE))
        options->run_option = word;
    if (traits & REPLAYED)
        aps_strings_extend(options->arena,
                           traits & BUILDS ? &options->replayed_to_build : &options->replayed,
                           (struct aps_strings){(const char *[]){word, value}, value ? 2 : 1});
}

static const char *take_own_option(struct mutator_options *options, int option, const char *value)
{
    const struct option *own = options->command->own_options;
    while (own->val != option)
        own++;
    note_option(options, own->name, option < FIRST_UNREPLAYED_OPTION ? REPLAYED : 0, value);
    return options->command->take_own(options->command->own, option, value);
}

static const char *take_option(void *context, int option, const char *value)
{
    struct mutator_options *options = context;
    if (option >= FIRST_OWN_OPTION)
        return take_own_option(options, option, value);
    option -= FIRST_SHARED_OPTION;
    note_option(options, OPTIONS[option].name, OPTIONS[option].traits, value);

    options->run.has_no_features |= option == NO_FEATURES;
    options->run.strict |= option == STRICT;
    options->run.probe |= option == PROBE;
    options->run.whole_feature |= option == WHOLE_FEATURE;
    options->run.kill_on_timeout |= option == KILL_ON_TIMEOUT;
    options->run.runner.unconfined |= option == UNCONFINED;
    options->run.list |= option == LIST;
    options->json |= option == JSON;
    options->only_discards_reports |= option == DISCARD_REPORTS;
    options->merge |= option == MERGE;
    return value ? take_value(options, option, value) : NULL;
}

static const struct option *options_of(struct aps_arena *arena,
                                       const struct mutator_command *command)
{
    static const struct option common[] = {APS_COMMON_OPTIONS};
    APS_LIST(struct option) all = {0};
    for (int i = 0; i < (int)APS_COUNT(OPTIONS); i++)
        if (command->id_letter != 's' || !(OPTIONS[i].traits & FOR_VALUES))
            *APS_APPEND(arena, all) = (struct option){OPTIONS[i].name, OPTIONS[i].has_value, NULL,
                                                      FIRST_SHARED_OPTION + i};
    for (const struct option *own = command->own_options; own && own->name; own++)
        *APS_APPEND(arena, all) = *own;
    for (size_t i = 0; i < APS_COUNT(common); i++)
        *APS_APPEND(arena, all) = common[i];
    return all.items;
}

static bool reports_are_apart(const struct mutator_options *options)
{
    struct aps_strings paths = {0};
    for (size_t i = 0; i < options->reports.count; i++)
        aps_strings_add(options->arena, &paths, options->reports.items[i].path);
    return aps_outputs_are_apart(paths);
}

int read_mutator_options(struct aps_arena *arena, const struct mutator_command *command, int argc,
                         char **argv, struct mutator_options *options)
{
    const struct aps_command usage = {command->name, command->help, options_of(arena, command),
                                      take_option};
    *options = (struct mutator_options){
        .arena = arena,
        .command = command,
        .run = {.command = command->name,
                .timeout = APS_NEVER,
                .runner = {.argv0 = argv[0], .work_dir = "build/acceptance-mutation"}},
        .min_score = 100,
    };
    if (command->id_letter == 's') {
        options->run.dialect = APS_FULL;
        options->run.runner.engine = &fork_engine;
        options->run.runner.work_dir = "build/acceptance-source";
    }
    int status = aps_read_options(&usage, argc, argv, options);
    if (status != APS_CARRY_ON)
        return status;
    aps_strings_extend(arena, &options->shard_reports, aps_operands(argc, argv));

    const char *conflict = find_conflict(options);
    if (conflict)
        return aps_usage_error(&usage, "%s", conflict);
    fill_in_defaults(options);
    return reports_are_apart(options) ? APS_CARRY_ON : APS_EXIT_USAGE;
}
