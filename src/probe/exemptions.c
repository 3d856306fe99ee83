#include "probe/exemptions.h"

#include "mutate/finder.h"

/* Reads a list such as "shorter, case" or "all". */
static unsigned probe_kinds_named(const char *names)
{
    unsigned kinds = 0;
    for (struct aps_span rest = aps_span_of(names), name; aps_span_cut(&rest, ',', &name);)
        for (enum probe_kind kind = 0; PROBE_BIT(kind) & ALL_PROBES; kind++)
            if (aps_span_is(aps_trim(name), probe_name(kind)) || aps_span_is(aps_trim(name), "all"))
                kinds |= PROBE_BIT(kind);
    return kinds;
}

unsigned exempted_probes(struct observed_uses uses)
{
    unsigned exempt = 0;
    for (size_t i = 0; i < uses.count; i++)
        if (uses.items[i].use->kind == APS_USE_EXEMPTED)
            exempt |= probe_kinds_named(uses.items[i].use->probes);
    return exempt;
}

unsigned exempted_in_expectation(struct observed_uses uses)
{
    unsigned exempt = 0;
    for (size_t i = 0; i < uses.count; i++) {
        unsigned named = exempted_probes((struct observed_uses){&uses.items[i], 1});
        if (uses.items[i].is_in_then || !uses.items[i].handler || named == ALL_PROBES)
            exempt |= named;
    }
    return exempt;
}

unsigned exempted_by_scenario(const struct probed_value *value, const char *heading)
{
    const struct aps_scenario *scenario = scenario_of(&value->mutation);
    enum aps_site_kind site = value->mutation.site.kind;
    if (!scenario || scenario->equivalences.count == 0 || site == APS_SITE_TABLE)
        return 0;
    if (site == APS_SITE_SCENARIO)
        return aps_may_be_vacuous(scenario) ? ALL_PROBES : 0;
    if (value->role == ROLE_INPUT && heading && aps_is_equivalent(scenario, heading))
        return ALL_PROBES;

    unsigned exempt = 0;
    for (enum probe_kind kind = 0; PROBE_BIT(kind) & ALL_PROBES; kind++)
        if (aps_is_exempt(scenario, heading, value->mutation.original, probe_name(kind)))
            exempt |= PROBE_BIT(kind);
    return exempt;
}

static void apply_to(const struct observations *observations, struct mutation *mutation)
{
    struct observed_uses uses = uses_of(observations, &mutation->site);
    struct coverage coverage = coverage_of(observations, &mutation->site);
    if (!mutation->skip && exempted_probes(uses) == ALL_PROBES)
        mutation->skip = SKIPPED_AS_EXEMPT;
    if (!mutation->skip && coverage.is_selected && !coverage.runs)
        mutation->skip = SKIPPED_WITH_EXECUTION;
    if (mutation->site.kind == APS_SITE_CELL)
        mutation->is_round_trip =
            (is_used(uses, true) || step_naming(mutation, true) != APS_NO_STEP) &&
            (is_used(uses, false) || step_naming(mutation, false) != APS_NO_STEP);
}

void apply_observations(const struct observed_feature *observed, const char *tags,
                        struct mutations *mutations)
{
    struct aps_arena arena = {0};
    struct observations observations = index_observations(&arena, observed, tags);
    for (size_t i = 0; i < mutations->count; i++)
        if (mutations->items[i].feature == observed->feature)
            apply_to(&observations, &mutations->items[i]);
    aps_arena_release(&arena);
}
