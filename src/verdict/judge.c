#include "verdict/judge.h"

#include "ir/placeholder.h"

#define SHARED_STATE_HINT \
    "look for state shared between scenarios or runs, and try --whole-feature --workers 1"

const struct objection FAILED_BASELINE = {
    .reason = APS_BASELINE,
    .error = "its scenario does not build or pass unmutated",
};

const struct objection FAILED_CONTROL = {
    .reason = APS_CONTROL,
    .error = "the same run fails unmutated too, so this failure proves nothing; " SHARED_STATE_HINT,
};

const struct objection LOST_WORKER = {
    .reason = APS_WORKER,
    .error = "the test failed, but its worker was lost twice before a control could run in it",
};

bool yields_to_objection(enum aps_status status, enum aps_reason reason)
{
    return status != APS_ERROR || reason == APS_NO_REASON;
}

/* Only a run of the whole feature is meant to carry a value into executions that lack it. */
static bool met_the_change(const struct aps_job *job, const struct aps_failed_run *failure)
{
    return failure->reached || (failure->follows_change && !job->only);
}

/* The first failure decides, unless the run then broke down, or the job asked for a better one. */
const struct aps_failed_run *deciding_failure(const struct aps_job *job,
                                              const struct aps_answer *answer)
{
    if (answer->failures.count == 0)
        return NULL;
    const struct aps_failed_run *first = answer->failures.items;
    const struct aps_failed_run *last = first + answer->failures.count - 1;
    bool betters_refusal = job->until_failure && aps_is_refusal(aps_test_reason(first->status)) &&
                           met_the_change(job, first);
    return aps_test_broke_down(last->status) || betters_refusal ? last : first;
}

static void make_kill(struct aps_answer *answer, enum aps_reason reason)
{
    answer->status = APS_KILLED;
    answer->reason = reason;
    answer->output = *answer->output ? answer->output : answer->error;
    answer->error = "";
}

static enum aps_reason reason_for_passing(const struct aps_feature *feature,
                                          const struct aps_site *site,
                                          const struct aps_answer *answer)
{
    if (answer->read_mutant)
        return APS_NO_EFFECT;
    if (site->kind != APS_SITE_CELL)
        return APS_UNREAD;
    struct aps_execution row = aps_execution_at(feature, site->scenario, site->row);
    bool is_named = aps_steps_name(&row, aps_example_value(row.example, aps_span_of(site->key)));
    return is_named ? APS_UNREAD : APS_UNUSED_COLUMN;
}

static const char *name_of(struct aps_arena *arena, const struct aps_feature *feature,
                           const struct aps_failed_run *failure)
{
    if (!aps_has_execution(feature, failure->scenario, failure->row))
        return "the test";
    struct aps_execution execution = aps_execution_at(feature, failure->scenario, failure->row);
    return aps_execution_name(arena, &execution);
}

static void judge_changed_feature(struct aps_arena *arena, const struct aps_job *job,
                                  struct circumstances circumstances, struct aps_answer *answer)
{
    const struct aps_failed_run *failure = deciding_failure(job, answer);
    if (answer->status == APS_SURVIVED)
        answer->reason =
            reason_for_passing(circumstances.feature, &job->changes.items->site, answer);
    if (!failure)
        return;
    answer->then_failed = failure->in_then;
    answer->reached_mutant = met_the_change(job, failure);
    if (answer->status == APS_KILLED && answer->reached_mutant) {
        answer->reason = aps_test_reason(failure->status);
    } else if (answer->status == APS_KILLED) {
        answer->status = APS_ERROR;
        answer->reason = APS_UNRELATED;
        answer->error =
            aps_format(arena, "%s failed before the mutated value was read; " SHARED_STATE_HINT,
                       name_of(arena, circumstances.feature, failure));
    } else if (answer->reason == APS_TIMEOUT && answer->reached_mutant &&
               circumstances.kill_on_timeout) {
        make_kill(answer, APS_TIMEOUT);
    }
}

/*
 * The feature is as it was, so a handler that refuses a value has noticed the changed code. Code
 * that runs outside the executions is noticed by the way that its worker starts or ends.
 */
static void judge_changed_code(struct circumstances circumstances, struct aps_answer *answer)
{
    if (answer->status == APS_SURVIVED) {
        answer->reason = answer->reason ? answer->reason : APS_UNNOTICED;
        return;
    }
    enum aps_reason reason = answer->reason;
    if (circumstances.in_fresh_worker && (reason == APS_START || reason == APS_WORKER))
        reason =
            answer->failures.count ? aps_test_reason(answer->failures.items->status) : APS_EXIT;
    if (aps_is_refusal(reason))
        reason = APS_ASSERTION;
    if (reason == APS_TIMEOUT || aps_status_of(reason) == APS_KILLED)
        make_kill(answer, reason);
}

void heed_switch(struct switch_record record, struct aps_answer *answer)
{
    if (answer->reason == APS_CONFINED || answer->reason == APS_INTERRUPTED)
        return;
    if (record.ended_a_loop) {
        answer->output = "the code went round a loop far more often than it does unmutated\n";
        make_kill(answer, APS_TIMEOUT);
    }
    if (answer->status == APS_SURVIVED) {
        answer->reason = record.made_a_difference ? APS_UNNOTICED : APS_SAME_VALUE;
    } else if (answer->reason != APS_SKIPPED && !record.was_reached) {
        answer->status = APS_ERROR;
        answer->reason = APS_UNRELATED;
        answer->error = "the tests failed before they had reached the mutant";
    }
}

/* A skip fails nothing, and a mutant that passes now and then is not caught. */
bool code_got_past(const struct aps_answer *answer)
{
    return answer->status == APS_SURVIVED || answer->reason == APS_SKIPPED ||
           (answer->reason == APS_FLAKY && answer->failures.count == 0);
}

void judge_run(struct aps_arena *arena, const struct aps_job *job,
               struct circumstances circumstances, struct aps_answer *answer)
{
    if (job->changes.count == 0)
        return;
    if (job->changes.items->kind == APS_CHANGE_SOURCE)
        judge_changed_code(circumstances, answer);
    else
        judge_changed_feature(arena, job, circumstances, answer);
}
