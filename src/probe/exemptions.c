#include "probe/exemptions.h"

#include "mutate/finder.h"

static unsigned exempted_by(const struct aps_use *use)
{
    unsigned kinds = 0;
    if (use->kind != APS_USE_EXEMPTED)
        return 0;
    for (struct aps_span rest = aps_span_of(use->probes), name; aps_span_cut(&rest, ',', &name);)
        for (enum probe_kind kind = 0; PROBE_BIT(kind) & ALL_PROBES; kind++)
            if (aps_span_is(aps_trim(name), probe_name(kind)) || aps_span_is(aps_trim(name), "all"))
                kinds |= PROBE_BIT(kind);
    return kinds;
}

unsigned exempted_probes(struct observed_uses uses)
{
    unsigned exempt = 0;
    for (size_t i = 0; i < uses.count; i++)
        exempt |= exempted_by(uses.items[i].use);
    return exempt;
}

static unsigned exempted_in_step(struct observed_uses uses, size_t step)
{
    unsigned exempt = 0;
    for (size_t i = 0; i < uses.count; i++)
        if (uses.items[i].use->step == step)
            exempt |= exempted_by(uses.items[i].use);
    return exempt;
}

/* Only an examples cell can be in several steps. Returns what all that read it exempt. */
static unsigned find_readers(struct aps_arena *arena, struct probed_value *value,
                             struct observed_uses uses, unsigned by_any)
{
    unsigned by_all = by_any;
    if (!by_any || value->mutation.site.kind != APS_SITE_CELL)
        return by_any;
    for (const struct observed_use *each = uses.items; each != APS_END(uses); each++) {
        if (!each->is_in_then || each->use->kind == APS_USE_GIVEN)
            continue;
        struct reader reader = {each->use->step, exempted_in_step(uses, each->use->step),
                                each->handler, each->use->name};
        size_t count = value->readers.count;
        if (count == 0 || value->readers.items[count - 1].step != reader.step)
            *APS_APPEND(arena, value->readers) = reader;
        by_all &= reader.exempt;
    }
    if (by_all == by_any)
        value->readers.count = 0;
    return by_all;
}

void heed_handlers(struct aps_arena *arena, struct probed_value *value, struct observed_uses uses)
{
    unsigned by_then = 0;
    for (size_t i = 0; i < uses.count; i++) {
        const struct observed_use *each = &uses.items[i];
        unsigned named = exempted_by(each->use);
        if (each->is_in_then)
            by_then |= named;
        else if (value->role != ROLE_EXPECTATION || !each->handler || named == ALL_PROBES)
            value->exempt |= named;
    }
    value->exempt |= find_readers(arena, value, uses, by_then);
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
