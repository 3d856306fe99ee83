#include "campaign/campaign.h"

#include <inttypes.h>
#include <unistd.h>

#include "base/random.h"
#include "build/build.h"
#include "campaign/state.h"
#include "os/usage.h"

/* After a stop, for the workers' after-all hooks, and again for checking the code. */
#define TIME_TO_WIND_UP (300 * APS_MILLISECOND)

/* A before-all that is slower than this costs a compiled mutant more than its compiler does. */
#define SLOW_BEFORE_ALL (100 * APS_MILLISECOND)

const char *stop_in_words(const struct campaign *campaign)
{
    if (campaign->results->stop == APS_INTERRUPTED)
        return "the run was interrupted";
    return aps_format(campaign->arena, "the run timed out after %s",
                      aps_format_limit(campaign->arena, campaign->settings->timeout));
}

const char *campaign_keep(const struct campaign *campaign, const char *text)
{
    return text && !*text ? "" : aps_copy_text(campaign->arena, text);
}

static bool open_runner(struct campaign *campaign)
{
    const struct settings *settings = campaign->settings;
    return campaign->runner.settings ||
           (runner_open(&campaign->runner, &settings->runner, tests_at_once(settings->workers)) &&
            reuse_open(&campaign->reuse, &settings->reuse, settings->runner.work_dir,
                       settings->runner.program));
}

/* What --program holds stands in for --feature and --dialect, where those are not given. */
static bool ask_program(struct campaign *campaign, struct aps_strings *paths)
{
    if (!open_runner(campaign))
        return false;
    if (!take_inventory(campaign)) {
        if (campaign->results->stop)
            aps_complain(campaign->settings->command, "%s before the program had answered",
                         stop_in_words(campaign));
        else
            fputs(campaign->inventory->answer.output, stderr);
        return false;
    }
    const struct aps_answer *answer = &campaign->inventory->answer;
    bool names_sources = answer->features.count == 0 || *answer->features.items[0].source;
    if (names_sources && !campaign->settings->dialect_is_given)
        campaign->results->dialect = APS_FULL;
    if (!names_sources || campaign->settings->features.count)
        return true;
    *paths = (struct aps_strings){0};
    for (size_t i = 0; i < answer->features.count; i++)
        if (*answer->features.items[i].source)
            aps_strings_add(campaign->arena, paths,
                            campaign_keep(campaign, answer->features.items[i].source));
    return true;
}

int campaign_open(struct campaign *campaign, struct aps_arena *arena,
                  const struct settings *settings, struct results *results)
{
    *campaign = (struct campaign){
        .arena = arena,
        .settings = settings,
        .results = results,
        .deadline = aps_time_sum(aps_now(), settings->timeout),
    };
    results->dialect = settings->dialect;
    results->may_reuse = settings->reuse.level != LEVEL_FULL;
    results->narrowing.tags = settings->tags;
    results->narrowing.by_id = settings->only.count;
    results->work_dir = settings->list ? NULL : settings->runner.work_dir;
    progress_init(&campaign->progress, stderr, isatty(STDERR_FILENO), settings->status_interval,
                  aps_now());

    struct aps_strings paths = settings->features;
    if (paths.count == 0 && !settings->has_no_features)
        aps_strings_add(arena, &paths, DEFAULT_FEATURE);
    if (settings->runner.program && !ask_program(campaign, &paths))
        return APS_EXIT_FAILURE;
    int status = load_features(campaign, paths);
    if (status == APS_CARRY_ON && settings->runner.program && !match_inventory(campaign))
        return APS_EXIT_FAILURE;
    return status;
}

/* Tells whether the baselines can run. */
static bool build_tests(struct campaign *campaign)
{
    const struct settings *settings = campaign->settings;
    if (!runner_build(&campaign->runner, campaign->features, compilers_at_once(settings->workers),
                      campaign->deadline)) {
        campaign->results->stop = reason_to_stop(campaign->deadline);
        if (!campaign->results->stop)
            fail_all_baselines(campaign, "the tests could not be built",
                               campaign->runner.toolchain.first_errors);
        return false;
    }
    if (campaign->inventory || !settings->runner.engine->uses_suite_program)
        return true;
    if (take_inventory(campaign) && match_inventory(campaign))
        return true;
    if (!campaign->results->stop)
        fail_all_baselines(campaign, "the suite program could not be started",
                           campaign->inventory->answer.output);
    return false;
}

static void identify_code(struct campaign *campaign)
{
    const struct settings *settings = campaign->settings;
    struct runner *runner = &campaign->runner;
    reuse_begin(&campaign->reuse, runner, campaign->features);
    if (!settings->shards)
        return;

    const char *stand_in = settings->reuse.implementation_hash;
    struct aps_digest built;
    if (!settings->runner.worker &&
        build_portable_digest(&runner->toolchain, settings->runner.program, campaign->deadline,
                              &built))
        campaign->results->shard.code =
            aps_format(campaign->arena, "%s%s", built.hex, stand_in ? stand_in : "");
    else
        campaign->results->shard.code = stand_in;
}

bool campaign_run_baselines(struct campaign *campaign)
{
    const struct settings *settings = campaign->settings;
    struct results *results = campaign->results;
    if (!open_runner(campaign))
        return false;
    if (build_tests(campaign)) {
        run_baselines(campaign);
        if (!settings->list && !results->stop)
            identify_code(campaign);
    }
    if (results->stop) {
        aps_complain(settings->command, "%s before the unmutated features had run",
                     stop_in_words(campaign));
        results->incomplete = true;
    }
    if (settings->runner.engine == &compile_engine && campaign->before_all_time > SLOW_BEFORE_ALL)
        fprintf(stderr,
                "the before-all hooks take %s, and run again for each mutant; with --engine fork "
                "they run once for each worker\n",
                aps_format_limit(campaign->arena, campaign->before_all_time));
    return true;
}

bool *campaign_choose(const struct campaign *campaign, char letter, size_t count)
{
    struct aps_strings only = campaign->settings->only;
    bool *chosen = APS_NEW(campaign->arena, bool, count);
    for (size_t i = 0; i < count; i++)
        chosen[i] = only.count == 0;
    for (size_t i = 0; i < only.count; i++) {
        size_t id;
        if (!id_named(letter, only.items[i], &id) || id == 0 || id > count) {
            aps_complain(campaign->settings->command, "there is no %s %s; see --list",
                         letter == 'p' ? "value" : "mutation", only.items[i]);
            return NULL;
        }
        chosen[id - 1] = true;
    }
    return chosen;
}

/* Equal for the shards of one run, and for no others. */
static const char *fingerprint(const struct campaign *campaign)
{
    const struct results *whole = campaign->results;
    const struct settings *settings = campaign->settings;
    uint64_t hash = aps_hash(APS_HASH_START, settings->whole_feature ? "whole" : "touched");
    if (settings->probe)
        hash = aps_hash(hash, "probed");
    for (size_t i = 0; i < campaign->features.count; i++)
        hash = aps_hash(aps_hash(hash, campaign->features.items[i].feature.source),
                        campaign->features.items[i].ir_text);
    for (size_t i = 0; i < whole->count; i++) {
        const struct mutation *mutation = whole->items[i].mutation;
        hash =
            aps_hash(aps_hash(aps_hash(hash, mutation->source), mutation->path), mutation->mutated);
    }
    return aps_format(campaign->arena, "%016" PRIx64, hash);
}

/* A shard is a run of neighbours, so that few baselines and controls are repeated. */
void campaign_keep_shard(const struct campaign *campaign)
{
    const struct settings *settings = campaign->settings;
    struct results *results = campaign->results;
    if (!settings->shards)
        return;
    results->shard = (struct shard){
        .index = settings->shard,
        .count = settings->shards,
        .selected = results->count,
        .fingerprint = fingerprint(campaign),
        .code = results->shard.code,
    };
    size_t first = shard_start(results->shard, settings->shard);
    size_t end = shard_start(results->shard, settings->shard + 1);
    if (first > 0)
        results->items += first;
    results->count = end - first;
    if (settings->shard == 1)
        return;
    results->skipped = 0;
    for (size_t cause = 0; cause < SKIP_CAUSE_COUNT; cause++)
        results->skipped_for[cause] = 0;
}

/* A mutant may be what broke an after-all hook. Reusing its verdict would hide that next time. */
static void wind_up(struct campaign *campaign)
{
    bool was_stopped = campaign->results->stop;
    int64_t limit = campaign->settings->runner.execution_limit;
    if (!dismiss_workers(campaign, was_stopped ? TIME_TO_WIND_UP : aps_time_times(limit, 2)) ||
        campaign->took_kills_back || !reuse_has_news(&campaign->reuse))
        return;
    int64_t deadline = was_stopped ? aps_now() + TIME_TO_WIND_UP : APS_NEVER;
    reuse_save(&campaign->reuse, runner_code_has_held_still(&campaign->runner, deadline));
}

/* A value that confinement left with no verdict counts as skipped. */
static void skip_confined(struct aps_arena *arena, struct results *results)
{
    size_t kept = 0;
    for (size_t i = 0; i < results->count; i++) {
        const struct result *result = &results->items[i];
        if (result->reason != APS_CONFINED) {
            results->items[kept++] = *result;
            continue;
        }
        const struct mutation *mutation = result->mutation;
        *APS_APPEND(arena, results->confined) = (struct notice){
            mutation->source, mutation->at, mutation_id(arena, mutation), result->error};
        results_skip(results, SKIPPED_AS_CONFINED);
        results->shard.left_out += results->shard.count > 0;
    }
    results->count = kept;
}

static void name_flaky_assertions(const struct campaign *campaign)
{
    const struct track_record *record = &campaign->track_record;
    for (size_t i = 0; i < record->assertions.count; i++) {
        const struct assertion *assertion = record->assertions.items[i];
        if (assertion->is_flaky)
            *APS_APPEND(campaign->arena, campaign->results->flaky) = (struct notice){
                .source = campaign_keep(campaign, *assertion->file ? assertion->file
                                                                   : campaign->settings->command),
                .at = {assertion->line, 0},
                .text = campaign_keep(campaign, assertion->message),
            };
    }
}

static void explain_crowding(const struct campaign *campaign)
{
    const char *shared = runner_shared_by_workers(&campaign->runner);
    if (shared)
        fprintf(stderr,
                "the workers share %s, so each test that failed beside another ran again alone; "
                "name it by aps_worker() to save that time\n",
                shared);
}

void campaign_close(struct campaign *campaign)
{
    if (campaign->runner.settings) {
        wind_up(campaign);
        explain_crowding(campaign);
        runner_close(&campaign->runner);
    }
    progress_end(&campaign->progress, aps_now());
    for (size_t i = 0; i < campaign->features.count; i++) {
        const struct subject *subject = &campaign->features.items[i];
        *APS_APPEND(campaign->arena, campaign->results->sources) =
            (struct source){.path = subject->feature.source, .text = subject->text};
    }
    skip_confined(campaign->arena, campaign->results);
    name_flaky_assertions(campaign);
    reuse_explain(&campaign->reuse);
    reuse_close(&campaign->reuse);
    track_record_release(&campaign->track_record);
    trial_free(campaign->inventory);
}
