#include "campaign/groups.h"

#include <unistd.h>

static struct aps_site touched_by(const struct mutation *mutation)
{
    bool one_row = mutation->site.kind == APS_SITE_CELL;
    return (struct aps_site){
        .kind = one_row ? APS_SITE_EXAMPLE : APS_SITE_SCENARIO,
        .scenario = mutation->site.scenario,
        .row = one_row ? mutation->site.row : 0,
    };
}

static bool touch_the_same(const struct mutation *left, const struct mutation *right)
{
    struct aps_site a = touched_by(left), b = touched_by(right);
    return left->feature == right->feature && a.kind == b.kind && a.scenario == b.scenario &&
           a.row == b.row;
}

static void settle_as_error(struct result *result, enum aps_reason reason, const char *error)
{
    result->status = APS_ERROR;
    result->reason = reason;
    result->error = error;
}

size_t groups_init(struct groups *groups, struct campaign *campaign)
{
    *groups = (struct groups){.campaign = campaign};
    struct group *group = NULL;
    size_t runnable = 0;
    for (size_t i = 0; i < campaign->results->count; i++) {
        struct result *result = &campaign->results->items[i];
        if (!group || !touch_the_same(group->first->mutation, result->mutation)) {
            size_t subject = plan_subject_index(&campaign->plan, result->mutation);
            if (campaign->baselines[subject].failed) {
                settle_as_error(result, APS_BASELINE,
                                "the unmutated feature does not build or pass");
                continue;
            }
            group = APS_APPEND(campaign->arena, *groups);
            *group = (struct group){
                .first = result, .touched = touched_by(result->mutation), .subject = subject};
        }
        group->end = result + 1;
        group->unfinished++;
        runnable++;
    }
    return runnable;
}

static void ask_for_control(struct groups *groups, struct group *group)
{
    group->controls_due++;
    *APS_APPEND(groups->campaign->arena, groups->controls) = group;
}

struct group *groups_take_control(struct groups *groups)
{
    return groups->controls_taken < groups->controls.count
               ? groups->controls.items[groups->controls_taken++]
               : NULL;
}

static bool may_have_skipped_cleanups(const struct result *result)
{
    return result->status == APS_ERROR || result->reason == APS_CRASH || result->reason == APS_EXIT;
}

void groups_mutant_done(struct groups *groups, struct group *group, const struct result *result)
{
    if (--group->unfinished == 0 || may_have_skipped_cleanups(result))
        ask_for_control(groups, group);
}

static bool is_decided(const struct group *group)
{
    return group->unfinished == 0 && group->controls_due == 0;
}

static void decide_kills(struct campaign *campaign, const struct group *group)
{
    for (struct result *result = group->first; result < group->end; result++) {
        if (result->status != APS_KILLED)
            continue;
        if (!group->control_failure) {
            if (result->program)
                unlink(result->program);
            continue;
        }
        settle_as_error(result, APS_CONTROL,
                        "the same run fails unmutated too, so this failure proves "
                        "nothing; " APS_SHARED_STATE_HINT);
        result->output = group->control_failure;
        campaign->progress.counts[APS_KILLED]--;
        campaign->progress.counts[APS_ERROR]++;
    }
}

void groups_control_done(struct groups *groups, struct group *group, const char *failure)
{
    if (!group->control_failure)
        group->control_failure = failure;
    group->controls_due--;
    if (!is_decided(group))
        return;
    decide_kills(groups->campaign, group);

    struct group *next = group + 1;
    if (failure && next < groups->items + groups->count && next->unfinished)
        ask_for_control(groups, next);
}

static bool has_unconfirmed_kill(const struct group *group)
{
    for (const struct result *result = group->first; !is_decided(group) && result < group->end;
         result++)
        if (result->status == APS_KILLED)
            return true;
    return false;
}

void groups_cut_short(struct groups *groups)
{
    groups->controls_taken = groups->controls.count;
    for (size_t i = 0; i < groups->count; i++) {
        struct group *group = &groups->items[i];
        bool wants_control = has_unconfirmed_kill(group);
        group->unfinished = group->controls_due = 0;
        if (wants_control)
            ask_for_control(groups, group);
    }
}

void groups_settle(const struct groups *groups)
{
    const struct campaign *campaign = groups->campaign;
    const char *stopped = stop_in_words(campaign);
    const char *unconfirmed =
        aps_format(campaign->arena,
                   "the test failed, but %s before a control could confirm the kill", stopped);

    for (size_t i = 0; i < groups->count; i++) {
        const struct group *group = &groups->items[i];
        for (struct result *result = group->first; result < group->end; result++) {
            if (result->status == APS_KILLED && !is_decided(group))
                settle_as_error(result, campaign->stop, unconfirmed);
            else if (result->status == APS_ERROR && !result->reason)
                settle_as_error(result, campaign->stop, stopped);
        }
    }
}
