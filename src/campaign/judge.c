#include "campaign/judge.h"

const struct objection FAILED_BASELINE = {
    .reason = APS_BASELINE,
    .error = "the unmutated feature does not build or pass",
};

const struct objection FAILED_CONTROL = {
    .reason = APS_CONTROL,
    .error = "the same run fails unmutated too, so this failure proves "
             "nothing; " APS_SHARED_STATE_HINT,
};

const struct objection LOST_WORKER = {
    .reason = APS_WORKER,
    .error = "the test failed, but its worker was lost twice before a control could run in it",
};

bool judge_answer(struct kill_rules rules, size_t earlier_kills, struct aps_answer *answer)
{
    bool timed_out = answer->status == APS_ERROR && answer->reason == APS_TIMEOUT;
    if (rules.kill_on_timeout && timed_out && answer->reached_mutant) {
        answer->status = APS_KILLED;
        answer->output = *answer->output ? answer->output : answer->error;
        answer->error = "";
    }
    if (answer->status == APS_SURVIVED && earlier_kills > 0) {
        answer->status = APS_ERROR;
        answer->reason = APS_FLAKY;
        answer->error = "the test failed, and then passed with the same mutation";
    }
    return answer->status != APS_KILLED || earlier_kills == rules.confirmations;
}

void judge_overrule(struct result *result, struct objection objection)
{
    if (!objection.reason || (result->status == APS_ERROR && result->reason))
        return;
    result->status = APS_ERROR;
    result->reason = objection.reason;
    result->error = objection.error;
    result->edge = NULL;
    result->reused = false;
    if (objection.output)
        result->output = objection.output;
}
