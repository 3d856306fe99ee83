/* Runs each feature unmutated: only a passing execution can kill, and it sets the time limits. */
#include "campaign/state.h"

struct baseline_run {
    struct campaign *campaign;
    size_t next;
    APS_LIST(struct baseline *) passed_on; /* to another worker */
};

static void index_executions(struct aps_arena *arena, const struct aps_feature *feature,
                             struct baseline *baseline)
{
    size_t count = feature->scenarios.count;
    baseline->first_execution = APS_NEW(arena, size_t, count + 1);
    for (size_t i = 0; i < count; i++)
        baseline->first_execution[i + 1] =
            baseline->first_execution[i] + aps_execution_count(&feature->scenarios.items[i]);
}

static size_t count_executions(const struct campaign *campaign, size_t subject)
{
    return campaign->baselines[subject]
        .first_execution[campaign->features.items[subject].feature.scenarios.count];
}

int64_t baseline_limit(const struct campaign *campaign, size_t subject)
{
    return aps_time_times(campaign->settings->runner.execution_limit,
                          count_executions(campaign, subject) + 1);
}

static struct trial *trial_of(const struct baseline_run *run, size_t index)
{
    struct campaign *campaign = run->campaign;
    const struct settings *settings = campaign->settings;
    struct baseline *baseline = &campaign->baselines[index];
    if (baseline->trial)
        return baseline->trial;

    struct subject *subject = &campaign->features.items[index];
    struct trial *trial = baseline->trial = trial_new(TRIAL_BASELINE, subject);
    trial->job = (struct aps_job){
        .id = "baseline",
        .tags = settings->tags,
        .is_baseline = true,
        .wants_survey = campaign->wants_survey,
        .wants_traces = campaign->wants_traces,
    };
    index_executions(campaign->arena, &subject->feature, baseline);
    trial->time_limit = baseline_limit(campaign, index);
    trial->runs_alone =
        must_run_alone(campaign, &(struct scope){.subject = index, .is_whole = true});
    runner_prepare(&campaign->runner, trial);
    return trial;
}

static struct trial *next_baseline(void *context, size_t worker)
{
    struct baseline_run *run = context;
    for (size_t i = 0; i < run->passed_on.count; i++) {
        struct baseline *baseline = run->passed_on.items[i];
        if (baseline->worker == worker) {
            run->passed_on.items[i] = run->passed_on.items[--run->passed_on.count];
            return baseline->trial;
        }
    }
    while (run->next < run->campaign->features.count)
        if (!run->campaign->baselines[run->next++].is_unwanted)
            return trial_of(run, run->next - 1);
    return NULL;
}

static void look_ahead(void *context, struct wave *wave)
{
    const struct baseline_run *run = context;
    size_t count = run->campaign->features.count;
    for (size_t i = run->next - 1; i < count && wave->count < wave->capacity; i++)
        if (!run->campaign->baselines[i].is_unwanted)
            wave_offer(wave, trial_of(run, i));
}

static void keep_times(struct campaign *campaign, struct baseline *baseline,
                       const struct trial *trial)
{
    const struct aps_answer *answer = &trial->answer;
    size_t executions = count_executions(campaign, trial->subject->number - 1);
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
    for (struct aps_execution execution = {.feature = feature}; aps_next_execution(&execution);)
        campaign->executions_run += aps_execution_matches(&execution, campaign->settings->tags);
    campaign->executions_skipped += answer->skipped.count;
    aps_arena_adopt(campaign->arena, &trial->arena);
}

static void mark_execution(const struct baseline *baseline, const struct aps_feature *feature,
                           size_t scenario, size_t row, enum unmutated ending)
{
    if (aps_has_execution(feature, scenario, row))
        baseline->endings[baseline->first_execution[scenario] + row] = ending;
}

static void keep_endings(struct campaign *campaign, struct baseline *baseline,
                         const struct trial *trial)
{
    const struct aps_answer *answer = &trial->answer;
    const struct aps_feature *feature = &trial->subject->feature;
    baseline->endings = APS_NEW(campaign->arena, enum unmutated,
                                count_executions(campaign, trial->subject->number - 1));
    for (struct aps_execution each = {.feature = feature}; aps_next_execution(&each);)
        if (aps_execution_matches(&each, campaign->settings->tags))
            mark_execution(baseline, feature, each.scenario_index, each.example_index,
                           RAN_AND_PASSED);
    for (size_t i = 0; i < answer->skipped.count; i++)
        mark_execution(baseline, feature, answer->skipped.items[i].scenario,
                       answer->skipped.items[i].row, NOT_RUN);
    for (size_t i = 0; i < answer->failures.count; i++)
        mark_execution(baseline, feature, answer->failures.items[i].scenario,
                       answer->failures.items[i].row, RAN_AND_FAILED);
}

/* A before-all hook may skip in one worker only, and that must not hide the feature. */
static bool pass_on_if_skipped(struct baseline_run *run, struct baseline *baseline)
{
    const struct aps_answer *answer = &baseline->trial->answer;
    size_t workers = tests_at_once(run->campaign->settings->workers);
    if (answer->status != APS_SURVIVED || answer->skipped.count == 0 || answer->passes.count ||
        ++baseline->tries == workers)
        return false;
    trial_rewind(baseline->trial);
    baseline->worker = (baseline->worker + 1) % workers;
    *APS_APPEND(run->campaign->arena, run->passed_on) = baseline;
    return true;
}

static void baseline_done(void *context, size_t worker, struct trial *trial)
{
    struct campaign *campaign = ((struct baseline_run *)context)->campaign;
    struct baseline *baseline = &campaign->baselines[trial->subject->number - 1];
    baseline->worker = worker;
    if (pass_on_if_skipped(context, baseline))
        return;

    bool passed = trial->answer.status == APS_SURVIVED;
    baseline->has_failures = !passed && trial->answer.ran_all;
    baseline->is_broken = !passed && !trial->answer.ran_all;
    note_baseline(&campaign->track_record, &trial->answer);
    keep_times(campaign, baseline, trial);
    keep_endings(campaign, baseline, trial);
    if (!passed)
        report_failed_baseline(campaign, trial);
    if (trial->answered && trial->answer.id)
        keep_observations(campaign, trial);
    trial_free(trial);
    baseline->trial = NULL;
}

static void mark_all_failed(const struct campaign *campaign)
{
    for (size_t i = 0; i < campaign->features.count; i++)
        campaign->baselines[i].is_broken = true;
}

void fail_all_baselines(struct campaign *campaign, const char *message, const char *output)
{
    add_breakage(campaign,
                 (struct breakage){.kind = BROKEN_BUILD, .message = message, .output = output});
    mark_all_failed(campaign);
}

void run_baselines(struct campaign *campaign)
{
    const struct runner_settings *settings = &campaign->settings->runner;
    struct schedule schedule = campaign_schedule(campaign);
    schedule.next = next_baseline;
    schedule.done = baseline_done;
    schedule.look_ahead = look_ahead;
    schedule.context = &(struct baseline_run){.campaign = campaign};
    campaign->results->stop = schedule_run(&schedule);
    if (!campaign->results->stop && runner_wants_rehearsal(&campaign->runner))
        rehearse_features(campaign);
    progress_clear(&campaign->progress);

    for (size_t i = 0; i < campaign->features.count; i++)
        trial_free(campaign->baselines[i].trial);

    /* A wrapper may give its findings as its exit status, which no mutant must be blamed for. */
    if (settings->run_under && !campaign->results->stop &&
        !dismiss_workers(campaign, aps_time_times(settings->execution_limit, 2)))
        mark_all_failed(campaign);
}

int64_t unmutated_time(const struct campaign *campaign, const struct scope *scope)
{
    const struct baseline *baseline = &campaign->baselines[scope->subject];
    if (scope->is_empty)
        return 0;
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

static enum unmutated ending_of(const struct baseline *baseline, size_t scenario, size_t row)
{
    if (baseline->is_broken || !baseline->endings)
        return NOT_RUN;
    return baseline->endings[baseline->first_execution[scenario] + row];
}

bool campaign_passed(const struct campaign *campaign, size_t subject, size_t scenario, size_t row)
{
    return ending_of(&campaign->baselines[subject], scenario, row) == RAN_AND_PASSED &&
           campaign_picks(campaign, subject, scenario, row);
}

bool baseline_rules_out(const struct campaign *campaign, const struct scope *scope)
{
    const struct baseline *baseline = &campaign->baselines[scope->subject];
    if (!baseline->has_failures || scope->is_empty)
        return baseline->is_broken;
    struct aps_execution each = {.feature = &campaign->features.items[scope->subject].feature};
    while (scope_next(scope, &each))
        if (ending_of(baseline, each.scenario_index, each.example_index) == RAN_AND_PASSED)
            return false;
    return true;
}

void leave_out_failures(const struct campaign *campaign, const struct scope *scope,
                        struct trial *trial)
{
    const struct baseline *baseline = &campaign->baselines[scope->subject];
    struct aps_execution each = {.feature = &trial->subject->feature};
    while (baseline->has_failures && scope_next(scope, &each))
        if (ending_of(baseline, each.scenario_index, each.example_index) == RAN_AND_FAILED)
            *APS_APPEND(&trial->arena, trial->job.left_out) =
                scope_of_execution(0, each.scenario_index, each.example_index).site;
}
