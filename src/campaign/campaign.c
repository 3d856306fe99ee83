#include "campaign/campaign.h"

#include <unistd.h>

#include "base/usage.h"

static bool has_selected(const struct results *results, const struct aps_feature *feature)
{
    for (size_t i = 0; i < results->count; i++)
        if (results->items[i].mutation->feature == feature)
            return true;
    return false;
}

/* A feature with nothing to mutate still has to pass, so that a broken suite never scores. */
static bool choose_baselines(struct campaign *campaign)
{
    const struct settings *settings = campaign->settings;
    bool any = false;
    for (size_t i = 0; i < campaign->plan.subjects.count; i++) {
        const struct subject *subject = &campaign->plan.subjects.items[i];
        bool only_to_pass = !campaign->plan.is_mutated[i] && settings->only.count == 0 &&
                            settings->shard <= 1 && plan_covers(&campaign->plan, subject);
        campaign->baselines[i].wanted = settings->scope_all || only_to_pass ||
                                        has_selected(campaign->results, subject->feature);
        any = any || campaign->baselines[i].wanted;
    }
    return any;
}

static void list_surveyed(const struct campaign *campaign, struct mutations *mutations)
{
    for (enum step_part part = ALL_BUT_FIRST_ROWS; part <= FIRST_ROWS; part++)
        for (size_t i = 0; i < campaign->plan.subjects.count; i++)
            if (campaign->baselines[i].surveyed)
                list_step_mutations(campaign->arena, campaign->plan.subjects.items[i].feature,
                                    &campaign->baselines[i].survey, part, mutations);
}

static void say_if_nothing_to_mutate(const struct campaign *campaign)
{
    const struct results *results = campaign->results;
    if (results->count || results->incomplete)
        return;
    struct mutations beyond = {0};
    if (!campaign->settings->scope_all)
        list_surveyed(campaign, &beyond);
    size_t more = 0;
    for (size_t i = 0; i < beyond.count; i++)
        more += plan_wants(&campaign->plan, &beyond.items[i]) && !beyond.items[i].equivalent;

    fputs(results->shard.selected ? "nothing to mutate in this shard" : "nothing to mutate",
          stderr);
    if (more)
        fprintf(stderr,
                " in example tables; --scope all would mutate %zu value%s in steps, data tables "
                "and doc strings",
                more, aps_plural(more));
    putc('\n', stderr);
}

static int run_trials(struct campaign *campaign)
{
    const struct settings *settings = campaign->settings;
    struct results *results = campaign->results;
    progress_init(&campaign->progress, stderr, isatty(STDERR_FILENO), aps_now());

    run_baselines(campaign,
                  settings->scope_all || (results->count == 0 && results->shard.selected == 0));
    if (settings->scope_all) {
        list_surveyed(campaign, &campaign->plan.mutations);
        if (!plan_select(&campaign->plan, results))
            return results->incomplete ? APS_EXIT_FAILURE : APS_EXIT_USAGE;
    }
    if (!settings->list)
        run_mutants(campaign);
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
    if (!plan_load(&campaign.plan, arena, settings))
        return APS_EXIT_FAILURE;
    if (!settings->scope_all && !plan_select(&campaign.plan, results))
        return APS_EXIT_USAGE;
    campaign.baselines = APS_NEW(arena, struct baseline, campaign.plan.subjects.count);

    int status = APS_CARRY_ON;
    if ((settings->scope_all || !settings->list) && choose_baselines(&campaign)) {
        status = runner_open(&campaign.runner, &settings->runner) ? run_trials(&campaign)
                                                                  : APS_EXIT_FAILURE;
        runner_close(&campaign.runner);
    }
    if (status == APS_CARRY_ON)
        say_if_nothing_to_mutate(&campaign);
    return status;
}
