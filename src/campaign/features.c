/* Reads the features of a run, and the lines of them that `path:LINE` picks. */
#include "campaign/state.h"
#include "gherkin/gherkin.h"
#include "ir/ir.h"
#include "os/files.h"
#include "os/search.h"
#include "os/usage.h"

static bool has_execution_at(const struct aps_feature *feature, int line)
{
    for (struct aps_execution execution = {.feature = feature}; aps_next_execution(&execution);)
        if (aps_execution_is_at(&execution, line))
            return true;
    return false;
}

static bool pick_line(struct campaign *campaign, struct aps_place place,
                      struct aps_strings whole_files)
{
    for (size_t i = 0; i < campaign->features.count; i++) {
        const struct aps_feature *feature = &campaign->features.items[i].feature;
        if (!aps_same_file(place.path, feature->source) || !has_execution_at(feature, place.line))
            continue;
        if (aps_is_among_files(place.path, whole_files))
            return true;
        *APS_APPEND(campaign->arena, campaign->picks[i]) = place.line;
        campaign->results->narrowing.by_line = true;
        return true;
    }
    return aps_complain(place.path, "there is no scenario and no examples row at line %d",
                        place.line);
}

static bool pick_lines(struct campaign *campaign, struct aps_places places)
{
    struct aps_strings whole = {0}, whole_files = {0};
    for (size_t i = 0; i < places.count; i++)
        if (!places.items[i].line)
            aps_strings_add(campaign->arena, &whole, places.items[i].path);
    bool ok = whole.count == places.count || whole.count == 0 ||
              gherkin_find(campaign->arena, whole, &whole_files);
    for (size_t i = 0; i < places.count; i++)
        if (places.items[i].line)
            ok = pick_line(campaign, places.items[i], whole_files) && ok;
    return ok;
}

bool campaign_picks(const struct campaign *campaign, size_t subject, size_t scenario, size_t row)
{
    struct picks picks = campaign->picks[subject];
    struct aps_execution execution =
        aps_execution_at(&campaign->features.items[subject].feature, scenario, row);
    for (size_t i = 0; i < picks.count; i++)
        if (aps_execution_is_at(&execution, picks.items[i]))
            return true;
    return picks.count == 0;
}

static bool load_feature(struct campaign *campaign, const char *path)
{
    struct aps_arena *arena = campaign->arena;
    struct aps_diagnostics diagnostics = {.path = path, .strict = campaign->settings->strict};
    const char *text = gherkin_read(arena, &diagnostics);
    const struct aps_feature *feature =
        text ? gherkin_parse(arena, text, campaign->results->dialect, &diagnostics) : NULL;
    const char *ir_text = feature ? aps_ir_text(arena, feature, &diagnostics) : NULL;
    if (!ir_text)
        return false;

    struct subject *subject = &campaign->features.items[campaign->features.count++];
    *subject = (struct subject){
        .feature = *feature, .text = text, .ir_text = ir_text, .number = campaign->features.count};
    return true;
}

bool campaign_covers(const struct campaign *campaign, size_t subject)
{
    const struct aps_feature *feature = &campaign->features.items[subject].feature;
    for (size_t i = 0; i < feature->scenarios.count; i++)
        if (aps_scenario_matches(feature, i, campaign->settings->tags))
            return true;
    return false;
}

static bool tags_select_something(const struct campaign *campaign)
{
    const struct settings *settings = campaign->settings;
    for (size_t i = 0; settings->tags && i < campaign->features.count; i++)
        if (campaign_covers(campaign, i))
            return true;
    return !settings->tags || campaign->features.count == 0 ||
           aps_complain(settings->command, "no execution matches the tags '%s'", settings->tags);
}

int load_features(struct campaign *campaign, struct aps_strings paths)
{
    struct aps_arena *arena = campaign->arena;
    struct aps_places places = {0};
    struct aps_strings named = {0}, files = {0};
    for (size_t i = 0; i < paths.count; i++)
        aps_add_places(arena, &places, paths.items[i]);
    for (size_t i = 0; i < places.count; i++)
        aps_strings_add(arena, &named, places.items[i].path);
    bool ok = named.count == 0 || gherkin_find(arena, named, &files);

    campaign->features.items = APS_NEW(arena, struct subject, files.count);
    campaign->picks = APS_NEW(arena, struct picks, files.count);
    campaign->baselines = APS_NEW(arena, struct baseline, files.count);
    campaign->observed = APS_NEW(arena, struct observed_feature, files.count);
    for (size_t i = 0; i < files.count; i++)
        ok = load_feature(campaign, files.items[i]) && ok;
    if (!ok)
        return APS_EXIT_FAILURE;
    return pick_lines(campaign, places) && tags_select_something(campaign) ? APS_CARRY_ON
                                                                           : APS_EXIT_USAGE;
}
