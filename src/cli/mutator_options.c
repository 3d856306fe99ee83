#include "cli/mutator_options.h"

#include <string.h>

#include "base/number.h"
#include "gherkin/gherkin.h"
#include "ir/tags.h"
#include "os/usage.h"
#include "report/report.h"

enum { MOST_WORKERS = 256, MOST_SHARDS = 1000000, MOST_CONFIRMATIONS = 1000 };

enum {
    FEATURE = 256,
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
};

static const struct option OPTIONS[] = {
    {"feature", required_argument, NULL, FEATURE},
    {"no-features", no_argument, NULL, NO_FEATURES},
    {"dialect", required_argument, NULL, DIALECT},
    {"strict", no_argument, NULL, STRICT},
    {"do-not-infer", no_argument, NULL, DO_NOT_INFER},
    {"scope", required_argument, NULL, SCOPE},
    {"probe", no_argument, NULL, PROBE},
    {"tags", required_argument, NULL, TAGS},
    {"only", required_argument, NULL, ONLY},
    {"shard", required_argument, NULL, SHARD},
    {"list", no_argument, NULL, LIST},
    {"handlers", required_argument, NULL, HANDLERS},
    {"program", required_argument, NULL, PROGRAM},
    {"work-dir", required_argument, NULL, WORK_DIR},
    {"engine", required_argument, NULL, ENGINE},
    {"workers", required_argument, NULL, WORKERS},
    {"whole-feature", no_argument, NULL, WHOLE_FEATURE},
    {"run-under", required_argument, NULL, RUN_UNDER},
    {"device", required_argument, NULL, DEVICE},
    {"timeout", required_argument, NULL, TIMEOUT},
    {"mutation-timeout", required_argument, NULL, MUTATION_TIMEOUT},
    {"kill-on-timeout", no_argument, NULL, KILL_ON_TIMEOUT},
    {"confirm", required_argument, NULL, CONFIRM},
    {"unconfined", no_argument, NULL, UNCONFINED},
    {"mutation-memory", required_argument, NULL, MUTATION_MEMORY},
    {"mutation-disk", required_argument, NULL, MUTATION_DISK},
    {"runner-worker", required_argument, NULL, RUNNER_WORKER},
    {"generated-dir", required_argument, NULL, GENERATED_DIR},
    {"level", required_argument, NULL, LEVEL},
    {"depends-on", required_argument, NULL, DEPENDS_ON},
    {"implementation-hash", required_argument, NULL, IMPLEMENTATION_HASH},
    {"json", no_argument, NULL, JSON},
    {"report", required_argument, NULL, REPORT},
    {"min-score", required_argument, NULL, MIN_SCORE},
    {"status-interval", required_argument, NULL, STATUS_INTERVAL},
    {"merge", optional_argument, NULL, MERGE},
    APS_COMMON_OPTIONS,
};

/* A replay of one mutation needs these too. */
static const int REPLAYED[] = {
    FEATURE,    NO_FEATURES,      DIALECT,         STRICT,   SCOPE,         PROBE,
    TAGS,       HANDLERS,         PROGRAM,         WORK_DIR, WHOLE_FEATURE, RUN_UNDER,
    DEVICE,     MUTATION_TIMEOUT, KILL_ON_TIMEOUT, CONFIRM,  RUNNER_WORKER, GENERATED_DIR,
    UNCONFINED, MUTATION_MEMORY,  MUTATION_DISK};

static const int ALLOWED_WITH_MERGE[] = {DO_NOT_INFER, JSON, REPORT, MIN_SCORE, MERGE};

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
        if (!mutation_id_named(name, &id) && !probed_id_named(name, &id))
            return "use IDs such as m3,m17, or p3,p17 with --probe";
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

static const char *take_confirmations(struct settings *run, const char *value)
{
    uint64_t count;
    if (!aps_to_natural(aps_span_of(value), &count) || count > MOST_CONFIRMATIONS)
        return "use a whole number from 0 to 1000";
    run->kill_rules.confirmations = (size_t)count;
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
    for (size_t i = 0; i < APS_COUNT(units); i++, bytes *= 1024) {
        for (size_t j = 0; j < APS_COUNT(units[i]); j++) {
            if (aps_span_is_any_case(unit, units[i][j]) && bytes >= 1 && bytes < 0x1p62) {
                *setting = (uint64_t)bytes;
                return NULL;
            }
        }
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
        return aps_tags_narrow(options->arena, &run->tags, value);
    case ONLY:
        return take_ids(options, value);
    case SHARD:
        return take_shard(run, value);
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

static bool is_among(int option, const int *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (list[i] == option)
            return true;
    return false;
}

static const char *name_of(struct aps_arena *arena, int option)
{
    const struct option *known = OPTIONS;
    while (known->val != option)
        known++;
    return aps_format(arena, "--%s", known->name);
}

static const char *take_option(void *context, int option, const char *value)
{
    struct mutator_options *options = context;
    const char *name = name_of(options->arena, option);
    if (!is_among(option, ALLOWED_WITH_MERGE, APS_COUNT(ALLOWED_WITH_MERGE)))
        options->run_option = name;
    if (is_among(option, REPLAYED, APS_COUNT(REPLAYED)))
        aps_strings_extend(options->arena, &options->replayed,
                           (struct aps_strings){(const char *[]){name, value}, value ? 2 : 1});

    options->run.has_no_features |= option == NO_FEATURES;
    options->run.strict |= option == STRICT;
    options->run.probe |= option == PROBE;
    options->run.whole_feature |= option == WHOLE_FEATURE;
    options->run.kill_rules.kill_on_timeout |= option == KILL_ON_TIMEOUT;
    options->run.runner.unconfined |= option == UNCONFINED;
    options->run.list |= option == LIST;
    options->json |= option == JSON;
    options->merge |= option == MERGE;
    return value ? take_value(options, option, value) : NULL;
}

int read_mutator_options(struct aps_arena *arena, int argc, char **argv,
                         struct mutator_options *options)
{
    static const struct aps_command command = {MUTATOR, MUTATOR_HELP, OPTIONS, take_option};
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
