#include "campaign/campaign.h"

#include <unistd.h>

#include "campaign/state.h"
#include "os/files.h"
#include "os/usage.h"

/* After a stop, for the workers' after-all hooks, and again for checking the code. */
#define TIME_TO_WIND_UP (300 * APS_MILLISECOND)

/* A before-all that is slower than this costs a compiled mutant more than its compiler does. */
#define SLOW_BEFORE_ALL (100 * APS_MILLISECOND)

/* Whether the values are known only once the handlers have run. */
static bool lists_after_baselines(const struct settings *settings)
{
    return settings->scope_all || settings->probe;
}

/* A feature with nothing to mutate still has to pass, so that a broken suite never scores. */
static bool choose_baselines(struct campaign *campaign)
{
    const struct settings *settings = campaign->settings;
    const struct plan *plan = &campaign->plan;
    campaign->baselines = APS_NEW(campaign->arena, struct baseline, plan->subjects.count);
    campaign->observed = APS_NEW(campaign->arena, struct observed_feature, plan->subjects.count);
    for (size_t i = 0; i < campaign->results->count; i++)
        campaign->baselines[plan_subject_index(plan, campaign->results->items[i].mutation)].wanted =
            true;

    bool any = false;
    for (size_t i = 0; i < plan->subjects.count; i++) {
        struct baseline *baseline = &campaign->baselines[i];
        bool only_to_pass = !plan->is_mutated[i] && settings->only.count == 0 &&
                            settings->shard <= 1 && plan_covers(plan, &plan->subjects.items[i]);
        baseline->wanted = baseline->wanted || lists_after_baselines(settings) || only_to_pass;
        any = any || baseline->wanted;
    }
    return any;
}

static bool open_runner(struct campaign *campaign)
{
    const struct settings *settings = campaign->settings;
    return campaign->runner.settings ||
           (runner_open(&campaign->runner, &settings->runner, tests_at_once(settings->workers)) &&
            reuse_open(&campaign->reuse, &settings->reuse, settings->runner.work_dir,
                       settings->runner.program));
}

static void explain_silent_program(const struct campaign *campaign)
{
    if (campaign->results->stop)
        return;
    const struct aps_answer *answer = &campaign->inventory->answer;
    aps_complain(campaign->settings->runner.program ? campaign->settings->runner.program : MUTATOR,
                 "the suite program does not say which features it holds: %s", answer->error);
}

/* What --program holds stands in for --feature and --dialect, where those are not given. */
static bool ask_program(struct campaign *campaign, struct aps_strings *paths,
                        enum aps_dialect *dialect)
{
    if (!open_runner(campaign))
        return false;
    if (!take_inventory(campaign)) {
        explain_silent_program(campaign);
        if (campaign->results->stop)
            aps_complain(MUTATOR, "%s before the program had answered", stop_in_words(campaign));
        else
            fputs(campaign->inventory->answer.output, stderr);
        return false;
    }
    const struct aps_answer *answer = &campaign->inventory->answer;
    bool names_sources = answer->features.count == 0 || *answer->features.items[0].source;
    if (names_sources && !campaign->settings->dialect_is_given)
        *dialect = APS_FULL;
    if (!names_sources || campaign->settings->features.count)
        return true;
    *paths = (struct aps_strings){0};
    for (size_t i = 0; i < answer->features.count; i++)
        if (*answer->features.items[i].source)
            aps_strings_add(campaign->arena, paths,
                            campaign_keep(campaign, answer->features.items[i].source));
    return true;
}

static int load_features(struct campaign *campaign)
{
    const struct settings *settings = campaign->settings;
    struct aps_strings paths = settings->features;
    enum aps_dialect dialect = settings->dialect;
    if (paths.count == 0 && !settings->has_no_features)
        aps_strings_add(campaign->arena, &paths, DEFAULT_FEATURE);
    if (settings->runner.program && !ask_program(campaign, &paths, &dialect))
        return APS_EXIT_FAILURE;

    campaign->results->dialect = dialect;
    int status = plan_load(&campaign->plan, campaign->arena, settings, paths, dialect);
    if (status == APS_CARRY_ON && settings->runner.program && !match_inventory(campaign))
        return APS_EXIT_FAILURE;
    return status;
}

/* Tells whether the baselines can run. */
static bool build_tests(struct campaign *campaign)
{
    const struct settings *settings = campaign->settings;
    if (!runner_build(&campaign->runner, campaign->plan.subjects,
                      compilers_at_once(settings->workers), campaign->deadline)) {
        campaign->results->stop = reason_to_stop(campaign->deadline);
        if (!campaign->results->stop)
            fail_all_baselines(campaign, "the tests could not be built",
                               campaign->runner.toolchain.first_errors);
        return false;
    }
    if (campaign->inventory || !settings->runner.engine->uses_suite_program)
        return true;
    bool answered = take_inventory(campaign);
    if (answered && match_inventory(campaign))
        return true;
    if (!answered)
        explain_silent_program(campaign);
    if (!campaign->results->stop)
        fail_all_baselines(campaign, "the suite program could not be started",
                           campaign->inventory->answer.output);
    return false;
}

static void test_unmutated(struct campaign *campaign)
{
    const struct settings *settings = campaign->settings;
    struct results *results = campaign->results;
    bool might_suggest_scope = results->count == 0 && results->shard.selected == 0;
    if (build_tests(campaign))
        run_baselines(campaign, lists_after_baselines(settings) || might_suggest_scope);
    if (results->stop) {
        aps_complain(MUTATOR, "%s before the unmutated features had run", stop_in_words(campaign));
        results->incomplete = true;
    }
    if (settings->runner.engine == &compile_engine && campaign->before_all_time > SLOW_BEFORE_ALL)
        fprintf(stderr,
                "the before-all hooks take %s, and run again for each mutant; with --engine fork "
                "they run once for each worker\n",
                aps_format_limit(campaign->arena, campaign->before_all_time));
}

static bool exemptions_match(const struct probed_values *values)
{
    for (size_t i = 0; i < values->idle_exemptions.count; i++) {
        const struct idle_exemption *idle = &values->idle_exemptions.items[i];
        aps_error(
            &(struct aps_diagnostics){.path = idle->source}, idle->at,
            "'equivalent:' names \"%s\", which no handler of this scenario takes as an argument",
            idle->text);
    }
    return values->idle_exemptions.count == 0;
}

static bool select_observed(struct campaign *campaign)
{
    struct plan *plan = &campaign->plan;
    if (campaign->settings->probe) {
        plan_list_probed(plan, campaign->observed);
        if (!exemptions_match(&plan->values)) {
            campaign->results->incomplete = true;
            return false;
        }
        return plan_select(plan, campaign->results);
    }
    if (campaign->settings->scope_all)
        plan_list_steps(plan, campaign->observed, &plan->mutations);
    plan_observe(plan, campaign->observed);
    if (campaign->settings->scope_all)
        return plan_select(plan, campaign->results);
    return plan_deselect_skipped(plan, campaign->results);
}

/* A mutant may be what broke an after-all hook. Reusing its verdict would hide that next time. */
static void wind_up(struct campaign *campaign)
{
    bool was_stopped = campaign->results->stop;
    int64_t limit = campaign->settings->runner.execution_limit;
    if (!dismiss_workers(campaign, was_stopped ? TIME_TO_WIND_UP : aps_time_times(limit, 2)) ||
        !reuse_has_news(&campaign->reuse))
        return;
    int64_t deadline = was_stopped ? aps_now() + TIME_TO_WIND_UP : APS_NEVER;
    reuse_save(&campaign->reuse, runner_code_has_held_still(&campaign->runner, deadline));
}

static int run_tests(struct campaign *campaign)
{
    const struct settings *settings = campaign->settings;
    if (!open_runner(campaign))
        return APS_EXIT_FAILURE;
    test_unmutated(campaign);

    int status = APS_CARRY_ON;
    if (!select_observed(campaign))
        status = campaign->results->incomplete ? APS_EXIT_FAILURE : APS_EXIT_USAGE;
    if (status == APS_CARRY_ON && !settings->list) {
        if (lists_after_baselines(settings))
            progress_begin(&campaign->progress, campaign->results->count, aps_now());
        reuse_begin(&campaign->reuse, &campaign->runner, campaign->plan.subjects);
        run_mutants(campaign);
    }
    wind_up(campaign);
    return status;
}

static size_t count_values_in_steps(const struct campaign *campaign)
{
    struct mutations beyond = {0};
    if (!lists_after_baselines(campaign->settings))
        plan_list_steps(&campaign->plan, campaign->observed, &beyond);
    size_t count = 0;
    for (size_t i = 0; i < beyond.count; i++)
        count += plan_wants(&campaign->plan, &beyond.items[i]) && !beyond.items[i].skip;
    return count;
}

static void say_if_nothing_to_mutate(const struct campaign *campaign)
{
    const struct results *results = campaign->results;
    if (results->count || results->incomplete)
        return;
    fputs("nothing to mutate", stderr);
    size_t more = count_values_in_steps(campaign);
    if (campaign->plan.subjects.count == 0)
        fputs(": there are no features, and scenarios written in C hold no values", stderr);
    else if (campaign->executions_run && campaign->executions_skipped == campaign->executions_run)
        fputs(": every execution was skipped, so nothing was tested", stderr);
    else if (results->shard.selected)
        fputs(" in this shard", stderr);
    else if (more)
        fprintf(stderr,
                " in example tables; --scope all would mutate %zu value%s in steps, data tables "
                "and doc strings",
                more, aps_plural(more));
    putc('\n', stderr);
}

static void add_notes(const struct campaign *campaign)
{
    say_if_nothing_to_mutate(campaign);
    reuse_explain(&campaign->reuse);
    if (campaign->control_has_failed && !campaign->settings->kill_rules.confirmations)
        fputs("a test that passed at first failed later with nothing mutated; if it fails at "
              "random, other kills may be chance too, and --confirm 3 runs each of them again\n",
              stderr);
}

static int plan_and_run(struct campaign *campaign)
{
    const struct settings *settings = campaign->settings;
    int status = load_features(campaign);
    if (status != APS_CARRY_ON)
        return status;
    bool lists_now = !lists_after_baselines(settings) || campaign->plan.subjects.count == 0;
    if (lists_now && !plan_select(&campaign->plan, campaign->results))
        return APS_EXIT_USAGE;
    if (lists_now && !settings->list)
        progress_begin(&campaign->progress, campaign->results->count, aps_now());

    if (choose_baselines(campaign) && !(lists_now && settings->list))
        status = run_tests(campaign);
    if (status != APS_CARRY_ON)
        return status;
    if (!settings->list)
        progress_end(&campaign->progress, aps_now());
    add_notes(campaign);
    return APS_CARRY_ON;
}

int campaign_run(struct aps_arena *arena, const struct settings *settings, struct results *results)
{
    struct campaign campaign = {
        .arena = arena,
        .settings = settings,
        .results = results,
        .deadline = aps_time_sum(aps_now(), settings->timeout),
    };
    results->probing = settings->probe;
    results->may_reuse = settings->reuse.level != LEVEL_FULL;
    progress_init(&campaign.progress, stderr, isatty(STDERR_FILENO), settings->status_interval,
                  aps_now());

    int status = plan_and_run(&campaign);
    if (campaign.runner.settings)
        runner_close(&campaign.runner);
    reuse_close(&campaign.reuse);
    trial_free(campaign.inventory);
    return status;
}
