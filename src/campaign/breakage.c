/* Tells of what fails with nothing changed, on stderr and in the results. */
#include "base/diagnostics.h"
#include "campaign/state.h"

void add_breakage(struct campaign *campaign, struct breakage breakage)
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

bool has_breakage(const struct results *results, enum breakage_kind kind)
{
    for (size_t i = 0; i < results->breakages.count; i++)
        if (results->breakages.items[i].kind == kind)
            return true;
    return false;
}

static struct breakage breakage_for(const struct aps_feature *feature,
                                    const struct aps_failed_run *failure)
{
    struct aps_execution execution = aps_execution_at(feature, failure->scenario, failure->row);
    return (struct breakage){
        .kind = BROKEN_FEATURE,
        .source = feature->source,
        .line = failure->step_line,
        .row_line = execution.example->line,
        .step = *failure->step ? failure->step : NULL,
        .message = failure->message,
    };
}

/* Once for each scenario. The output tells of them all, and goes with the first. */
static bool report_scenarios(struct campaign *campaign, const struct trial *trial)
{
    const struct aps_answer *answer = &trial->answer;
    const struct aps_feature *feature = &trial->subject->feature;
    const struct aps_failed_run *last = NULL;
    for (size_t i = 0; i < answer->failures.count; i++) {
        const struct aps_failed_run *failure = &answer->failures.items[i];
        if (!aps_has_execution(feature, failure->scenario, failure->row) ||
            (last && last->scenario == failure->scenario))
            continue;
        struct breakage breakage = breakage_for(feature, failure);
        breakage.output = last ? NULL : answer->output;
        add_breakage(campaign, breakage);
        last = failure;
    }
    return last;
}

void report_failed_baseline(struct campaign *campaign, const struct trial *trial)
{
    const struct aps_answer *answer = &trial->answer;
    struct breakage breakage = {
        .kind = trial->answered ? BROKEN_FEATURE : BROKEN_BUILD,
        .source = trial->subject->feature.source,
        .message = *answer->error ? answer->error : NULL,
        .output = answer->output,
    };
    progress_clear(&campaign->progress);
    if (answer->set_up_failed) {
        if (has_breakage(campaign->results, BROKEN_BEFORE_ALL))
            return;
        breakage.kind = BROKEN_BEFORE_ALL;
        breakage.source = NULL;
        aps_complain(campaign->settings->command, "%s", answer->error);
    } else if (answer->status == APS_KILLED) {
        aps_complain(breakage.source, "the unmutated feature fails");
    } else {
        aps_complain(breakage.source, "the unmutated feature cannot be run: %s", answer->error);
    }
    if (answer->set_up_failed || !report_scenarios(campaign, trial))
        add_breakage(campaign, breakage);
}
