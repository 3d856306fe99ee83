#include "campaign/state.h"

struct schedule campaign_schedule(struct campaign *campaign)
{
    return (struct schedule){
        .runner = &campaign->runner,
        .workers = campaign->settings->workers,
        .deadline = campaign->deadline,
        .progress = &campaign->progress,
    };
}

const char *stop_in_words(const struct campaign *campaign)
{
    if (campaign->results->stop == APS_INTERRUPTED)
        return "the run was interrupted";
    return aps_format(campaign->arena, "the run timed out after %s",
                      aps_format_limit(campaign->arena, campaign->settings->timeout));
}

const char *campaign_keep(const struct campaign *campaign, const char *text)
{
    if (!text)
        return NULL;
    return *text ? aps_copy(campaign->arena, aps_span_of(text)) : "";
}
