/*
 * Finds the features of a run in a suite program. They are matched by content, since a build system
 * may have named the same file by another path, and the program may hold more of them.
 */
#include <string.h>

#include "campaign/state.h"

static struct trial *next_question(void *context, size_t worker)
{
    struct trial *trial = context;
    return worker == 0 && trial->state != DONE ? trial : NULL;
}

static void take_answer(void *context, size_t worker, struct trial *trial)
{
    (void)context;
    (void)worker;
    (void)trial;
}

bool take_inventory(struct campaign *campaign)
{
    struct trial *trial = campaign->inventory = trial_new(TRIAL_INVENTORY, NULL);
    trial->job = (struct aps_job){.id = "features", .wants_features = true};
    trial->time_limit = campaign->settings->runner.execution_limit;
    runner_prepare(&campaign->runner, trial);

    struct schedule schedule = campaign_schedule(campaign);
    schedule.next = next_question;
    schedule.done = take_answer;
    schedule.context = trial;
    campaign->results->stop = schedule_run(&schedule);
    progress_clear(&campaign->progress);
    if (campaign->results->stop)
        return false;
    const struct settings *settings = campaign->settings;
    return trial->answer.status == APS_SURVIVED ||
           aps_complain(settings->runner.program ? settings->runner.program : settings->command,
                        "the suite program does not say which features it holds: %s",
                        trial->answer.error);
}

static int by_content(const void *left, const void *right)
{
    const struct aps_built_in_feature *const *a = left, *const *b = right;
    return strcmp((*a)->fingerprint, (*b)->fingerprint);
}

static int by_content_and_source(const void *left, const void *right)
{
    const struct aps_built_in_feature *const *a = left, *const *b = right;
    int order = by_content(left, right);
    return order ? order : strcmp((*a)->source, (*b)->source);
}

/* Of several with the same content any would do, but its own path reads better in a failure. */
static const struct aps_built_in_feature *find(const struct aps_built_in_feature **sorted,
                                               size_t count, struct aps_built_in_feature wanted)
{
    const struct aps_built_in_feature *key = &wanted, **found;
    size_t size = sizeof(const struct aps_built_in_feature *);
    found = aps_search(&key, sorted, count, size, by_content_and_source);
    if (!found)
        found = aps_search(&key, sorted, count, size, by_content);
    return found ? *found : NULL;
}

static bool complain_of(const struct campaign *campaign, const struct aps_feature *feature)
{
    const struct aps_answer *answer = &campaign->inventory->answer;
    const char *program = campaign->runner.suite_program;
    bool program_is_full = answer->features.count && *answer->features.items[0].source;
    if (answer->features.count && program_is_full != (feature->dialect == APS_FULL))
        return aps_complain(feature->source, "the features in %s were parsed with --dialect %s",
                            program, program_is_full ? "full" : "portable");
    return aps_complain(feature->source,
                        "%s does not hold this feature, or holds one that differs from the file; "
                        "build it again",
                        program);
}

bool match_inventory(struct campaign *campaign)
{
    struct aps_arena arena = {0};
    const struct aps_built_in_feature *held = campaign->inventory->answer.features.items;
    size_t count = campaign->inventory->answer.features.count;
    const struct aps_built_in_feature **sorted =
        APS_NEW(&arena, const struct aps_built_in_feature *, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = &held[i];
    aps_sort(sorted, count, sizeof(const struct aps_built_in_feature *), by_content_and_source);

    bool all_found = true;
    for (size_t i = 0; i < campaign->features.count; i++) {
        struct subject *subject = &campaign->features.items[i];
        const struct aps_built_in_feature *found =
            find(sorted, count,
                 (struct aps_built_in_feature){subject->feature.source,
                                               aps_feature_fingerprint(&arena, &subject->feature)});
        if (found)
            subject->place_in_suite = (size_t)(found - held);
        else
            all_found = complain_of(campaign, &subject->feature);
    }
    aps_arena_release(&arena);
    return all_found;
}
