/* Runs each feature unmutated: it must pass, and it sets the time limits of its mutants. */
#include "campaign/campaign.h"
#include "ir/execution.h"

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

static bool next_baseline(void *context, struct trial *trial)
{
    struct baseline_run *run = context;
    struct campaign *campaign = run->campaign;
    const struct settings *settings = campaign->settings;
    while (run->next < campaign->plan.subjects.count && !campaign->baselines[run->next].wanted)
        run->next++;
    if (run->next == campaign->plan.subjects.count)
        return false;

    trial->kind = BASELINE;
    trial->subject = &campaign->plan.subjects.items[run->next];
    trial->job = (struct aps_job){
        .id = "baseline",
        .tags = settings->tags,
        .is_baseline = true,
        .wants_survey = run->survey,
    };
    size_t executions = index_executions(campaign->arena, trial->subject->feature,
                                         &campaign->baselines[run->next++]);
    trial->time_limit = aps_time_times(settings->runner.execution_limit, executions + 1);
    return true;
}

static void keep_measurements(struct campaign *campaign, struct baseline *baseline,
                              const struct trial *trial)
{
    const struct aps_answer *answer = &trial->answer;
    size_t executions = baseline->first_execution[trial->subject->feature->scenarios.count];
    baseline->duration = answer->duration;
    if (answer->durations.count == executions) {
        baseline->durations = APS_NEW(campaign->arena, int64_t, executions);
        for (size_t i = 0; i < executions; i++)
            baseline->durations[i] = answer->durations.items[i];
    }
    baseline->surveyed = trial->job.wants_survey && trial->answered;
    for (size_t i = 0; baseline->surveyed && i < answer->survey.sites.count; i++)
        *APS_APPEND(campaign->arena, baseline->survey.sites) = answer->survey.sites.items[i];
}

static void baseline_done(void *context, const struct trial *trial)
{
    struct campaign *campaign = ((struct baseline_run *)context)->campaign;
    struct baseline *baseline = &campaign->baselines[trial->subject->number - 1];
    const struct aps_answer *answer = &trial->answer;
    keep_measurements(campaign, baseline, trial);
    baseline->passed = answer->status == APS_SURVIVED;
    baseline->failed = !baseline->passed;
    if (baseline->passed)
        return;

    progress_clear(&campaign->progress);
    aps_complain(trial->subject->feature->source, "the unmutated feature %s%s",
                 answer->status == APS_KILLED ? "fails" : "cannot be run: ",
                 answer->status == APS_KILLED ? "" : answer->error);
    fprintf(stderr, "%s%s", answer->output,
            *answer->output && !aps_ends_with(answer->output, "\n") ? "\n" : "");
}

void run_baselines(struct campaign *campaign, bool survey)
{
    const struct settings *settings = campaign->settings;
    struct schedule schedule = {
        .runner = &campaign->runner,
        .workers = settings->workers,
        .deadline = campaign->deadline,
        .progress = &campaign->progress,
        .next = next_baseline,
        .done = baseline_done,
        .context = &(struct baseline_run){campaign, survey, 0},
    };
    bool compiled = runner_compile_handlers(&campaign->runner, compilers_at_once(settings->workers),
                                            campaign->deadline);
    campaign->stop = compiled ? schedule_run(&schedule) : reason_to_stop(campaign->deadline);
    progress_clear(&campaign->progress);
    if (campaign->stop)
        aps_complain(MUTATOR, "%s before the unmutated features had run", stop_in_words(campaign));

    for (size_t i = 0; i < campaign->plan.subjects.count; i++) {
        struct baseline *baseline = &campaign->baselines[i];
        baseline->failed = baseline->failed || (!compiled && !campaign->stop);
        if (baseline->wanted && !baseline->passed)
            campaign->results->incomplete = true;
    }
}

int64_t unmutated_time(const struct campaign *campaign, const struct mutation *mutation)
{
    const struct baseline *baseline =
        &campaign->baselines[plan_subject_index(&campaign->plan, mutation)];
    if (!baseline->durations || campaign->settings->whole_feature)
        return baseline->duration;

    const size_t *first = &baseline->first_execution[mutation->site.scenario];
    if (mutation->site.kind == APS_SITE_CELL)
        return baseline->durations[first[0] + mutation->site.row];
    int64_t sum = 0;
    for (size_t i = first[0]; i < first[1]; i++)
        sum = aps_time_sum(sum, baseline->durations[i]);
    return sum;
}

const char *stop_in_words(const struct campaign *campaign)
{
    if (campaign->stop == APS_INTERRUPTED)
        return "the run was interrupted";
    return aps_format(campaign->arena, "the run timed out after %s",
                      aps_format_limit(campaign->arena, campaign->settings->timeout));
}
