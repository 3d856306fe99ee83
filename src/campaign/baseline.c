/* Runs each feature unmutated: it must pass, and it sets the time limits of its mutants. */
#include "campaign/state.h"

struct baseline_run {
    struct campaign *campaign;
    bool survey;
    size_t next;
};

static size_t index_executions(struct aps_arena *arena, const struct aps_feature *feature,
                               struct baseline *baseline)
{
    size_t count = feature->scenarios.count;
    baseline->first_execution = APS_NEW(arena, size_t, count + 1);
    for (size_t i = 0; i < count; i++)
        baseline->first_execution[i + 1] =
            baseline->first_execution[i] + aps_execution_count(&feature->scenarios.items[i]);
    return baseline->first_execution[count];
}

static struct trial *trial_of(const struct baseline_run *run, size_t index)
{
    struct campaign *campaign = run->campaign;
    const struct settings *settings = campaign->settings;
    struct baseline *baseline = &campaign->baselines[index];
    if (baseline->trial)
        return baseline->trial;

    struct subject *subject = &campaign->plan.subjects.items[index];
    struct trial *trial = baseline->trial = trial_new(TRIAL_BASELINE, subject);
    trial->job = (struct aps_job){
        .id = "baseline",
        .tags = settings->tags,
        .is_baseline = true,
        .wants_survey = run->survey,
        .wants_traces = settings->probe,
    };
    size_t executions = index_executions(campaign->arena, &subject->feature, baseline);
    trial->time_limit = aps_time_times(settings->runner.execution_limit, executions + 1);
    runner_prepare(&campaign->runner, trial);
    return trial;
}

static struct trial *next_baseline(void *context, size_t worker)
{
    (void)worker;
    struct baseline_run *run = context;
    while (run->next < run->campaign->plan.subjects.count)
        if (run->campaign->baselines[run->next++].wanted)
            return trial_of(run, run->next - 1);
    return NULL;
}

static void look_ahead(void *context, struct wave *wave)
{
    const struct baseline_run *run = context;
    size_t count = run->campaign->plan.subjects.count;
    for (size_t i = run->next - 1; i < count && wave->count < wave->capacity; i++)
        if (run->campaign->baselines[i].wanted)
            wave_offer(wave, trial_of(run, i));
}

static void keep_times(struct campaign *campaign, struct baseline *baseline,
                       const struct trial *trial)
{
    const struct aps_answer *answer = &trial->answer;
    size_t executions = baseline->first_execution[trial->subject->feature.scenarios.count];
    baseline->duration = answer->duration;
    campaign->before_all_time = aps_later(campaign->before_all_time, answer->set_up_time);
    if (answer->durations.count != executions)
        return;
    baseline->elapsed = APS_NEW(campaign->arena, int64_t, executions + 1);
    for (size_t i = 0; i < executions; i++)
        baseline->elapsed[i + 1] = aps_time_sum(baseline->elapsed[i], answer->durations.items[i]);
}

/* The results will point into the traces, so the answer's memory joins the campaign's. */
static void keep_observations(struct campaign *campaign, struct trial *trial)
{
    const struct aps_feature *feature = &trial->subject->feature;
    const struct aps_answer *answer = &trial->answer;
    campaign->observed[trial->subject->number - 1] = (struct observed_feature){
        .feature = feature,
        .survey = answer->survey,
        .traces = answer->traces.items,
        .trace_count = answer->traces.count,
        .skipped = answer->skipped.items,
        .skipped_count = answer->skipped.count,
    };
    for (size_t i = 0; i < answer->libraries.count; i++)
        if (!aps_strings_have(campaign->libraries, answer->libraries.items[i]))
            aps_strings_add(campaign->arena, &campaign->libraries, answer->libraries.items[i]);
    for (struct aps_execution execution = {.feature = feature}; aps_next_execution(&execution);)
        campaign->executions_run += aps_execution_matches(&execution, campaign->settings->tags);
    campaign->executions_skipped += answer->skipped.count;
    aps_arena_adopt(campaign->arena, &trial->arena);
}

static void add_breakage(struct campaign *campaign, struct breakage breakage)
{
    bool is_on_stderr = breakage.output == campaign->runner.toolchain.first_errors;
    breakage.step = campaign_keep(campaign, breakage.step);
    breakage.message = campaign_keep(campaign, breakage.message);
    breakage.output = campaign_keep(campaign, breakage.output);
    *APS_APPEND(campaign->arena, campaign->results->breakages) = breakage;
    campaign->results->incomplete = true;
    if (breakage.output && *breakage.output && !is_on_stderr)
        fprintf(stderr, "%s%s", breakage.output, aps_ends_with(breakage.output, "\n") ? "" : "\n");
}

static bool has_breakage(const struct results *results, enum breakage_kind kind)
{
    for (size_t i = 0; i < results->breakages.count; i++)
        if (results->breakages.items[i].kind == kind)
            return true;
    return false;
}

static void report_failure(struct campaign *campaign, const struct trial *trial)
{
    const struct aps_answer *answer = &trial->answer;
    const struct aps_first_failure *failure = &answer->failure;
    struct breakage breakage = {
        .kind = trial->answered ? BROKEN_FEATURE : BROKEN_BUILD,
        .source = trial->subject->feature.source,
        .line = failure->line,
        .step = failure->step && *failure->step ? failure->step : NULL,
        .message = *answer->error ? answer->error : failure->message,
        .output = answer->output,
    };
    progress_clear(&campaign->progress);
    if (failure->in_global_hook) {
        if (has_breakage(campaign->results, BROKEN_BEFORE_ALL))
            return;
        breakage.kind = BROKEN_BEFORE_ALL;
        breakage.source = NULL;
        aps_complain(MUTATOR, "%s", breakage.message);
    } else if (answer->status == APS_KILLED) {
        aps_complain(breakage.source, "the unmutated feature fails");
    } else {
        aps_complain(breakage.source, "the unmutated feature cannot be run: %s", answer->error);
    }
    add_breakage(campaign, breakage);
}

static void baseline_done(void *context, size_t worker, struct trial *trial)
{
    (void)worker;
    struct campaign *campaign = ((struct baseline_run *)context)->campaign;
    struct baseline *baseline = &campaign->baselines[trial->subject->number - 1];
    baseline->passed = trial->answer.status == APS_SURVIVED;
    baseline->failed = !baseline->passed;
    keep_times(campaign, baseline, trial);
    if (baseline->failed)
        report_failure(campaign, trial);
    if (trial->answered && trial->answer.id)
        keep_observations(campaign, trial);
    trial_free(trial);
    baseline->trial = NULL;
}

static void mark_all_failed(const struct campaign *campaign)
{
    for (size_t i = 0; i < campaign->plan.subjects.count; i++) {
        campaign->baselines[i].passed = false;
        campaign->baselines[i].failed = true;
    }
}

void fail_all_baselines(struct campaign *campaign, const char *message, const char *output)
{
    add_breakage(campaign,
                 (struct breakage){.kind = BROKEN_BUILD, .message = message, .output = output});
    mark_all_failed(campaign);
}

bool dismiss_workers(struct campaign *campaign, int64_t patience)
{
    struct ending ending = runner_dismiss_workers(&campaign->runner, campaign->arena, patience);
    if (!ending.fault || campaign->results->stop)
        return true;
    if (has_breakage(campaign->results, BROKEN_BEFORE_ALL))
        return false;
    const char *message =
        aps_format(campaign->arena, "the test program %s after its tests", ending.fault);
    progress_clear(&campaign->progress);
    aps_complain(MUTATOR, "%s", message);
    add_breakage(
        campaign,
        (struct breakage){.kind = BROKEN_AFTER_ALL, .message = message, .output = ending.output});
    return false;
}

void run_baselines(struct campaign *campaign, bool survey)
{
    const struct runner_settings *settings = &campaign->settings->runner;
    struct schedule schedule = campaign_schedule(campaign);
    schedule.next = next_baseline;
    schedule.done = baseline_done;
    schedule.look_ahead = look_ahead;
    schedule.context = &(struct baseline_run){campaign, survey, 0};
    campaign->results->stop = schedule_run(&schedule);
    progress_clear(&campaign->progress);

    for (size_t i = 0; i < campaign->plan.subjects.count; i++)
        trial_free(campaign->baselines[i].trial);

    /* A wrapper may give its findings as its exit status, which no mutant must be blamed for. */
    if (settings->run_under && !campaign->results->stop &&
        !dismiss_workers(campaign, aps_time_times(settings->execution_limit, 2)))
        mark_all_failed(campaign);
}

int64_t unmutated_time(const struct campaign *campaign, const struct scope *scope)
{
    const struct baseline *baseline = &campaign->baselines[scope->subject];
    if (!baseline->elapsed || scope->is_whole || scope->site.kind == APS_SITE_RULE)
        return baseline->duration;

    size_t first = baseline->first_execution[scope->site.scenario];
    size_t end = baseline->first_execution[scope->site.scenario + 1];
    if (scope->site.kind == APS_SITE_EXAMPLE) {
        first += scope->site.row;
        end = first + 1;
    }
    return baseline->elapsed[end] - baseline->elapsed[first];
}
