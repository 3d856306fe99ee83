/*
 * Lists what probing decides, in reading order: a feature's backgrounds, then each scenario's
 * steps, its examples and the scenario itself. The first rows of tables come last of all, for the
 * reason that mutation.h gives.
 */
#include "probe/listing.h"

#include <string.h>

#include "mutate/finder.h"
#include "probe/peers.h"
#include "probe/probes.h"

struct lister {
    struct aps_arena *arena;
    struct probed_values values;
    struct peer_index peers;
    const struct observations *observations; /* of the feature that is being listed */
    struct value_list *lenders;              /* likewise */
    bool has_unread_header;                  /* the table of the step that is being listed */
};

/* An execution that holds the site: one that ran, if any did. */
static struct aps_execution execution_holding(const struct aps_feature *feature,
                                              const struct aps_trace *trace,
                                              const struct aps_site *site)
{
    if (trace)
        return aps_execution_at(feature, trace->scenario, trace->row);
    return first_execution_of(feature, site);
}

/* The step that decides the value's role, as aps_execution_step() counts; or APS_NO_STEP. */
static size_t deciding_step(const struct mutation *value, const struct aps_execution *execution)
{
    const struct aps_site *site = &value->site;
    if (site->kind == APS_SITE_CELL) {
        size_t then = step_naming(value, true);
        return then != APS_NO_STEP ? then : step_naming(value, false);
    }
    if (!execution->scenario)
        return APS_NO_STEP;
    if (site->kind == APS_SITE_SCENARIO)
        return first_own_then(execution);
    if (site->section == APS_IN_BACKGROUND)
        return site->step;
    if (site->section == APS_IN_RULE)
        return value->feature->background.count + site->step;
    return aps_background_length(execution) + site->step;
}

/* The first read in a step of the value's role, or else the first time that one was given it. */
static const struct observed_use *main_use_of(struct observed_uses uses, enum role role)
{
    const struct observed_use *given = NULL;
    for (size_t i = 0; i < uses.count; i++) {
        const struct observed_use *each = &uses.items[i];
        if (!each->handler || each->is_in_then != (role == ROLE_EXPECTATION))
            continue;
        if (each->use->kind == APS_USE_READ)
            return each;
        if (each->use->kind == APS_USE_GIVEN && !given)
            given = each;
    }
    return given;
}

/* Steps like the main one may read it in several ways. A double says most, and text least. */
static enum aps_reading reading_of(struct observed_uses uses, const struct observed_use *main_use)
{
    enum aps_reading reading = APS_AS_TEXT;
    for (size_t i = 0; i < uses.count; i++)
        if (uses.items[i].is_in_then == main_use->is_in_then &&
            uses.items[i].use->reading > reading)
            reading = uses.items[i].use->reading;
    return reading;
}

static const struct observed_use *find_role(const struct lister *lister, struct probed_value *value,
                                            struct observed_uses uses)
{
    const struct mutation *mutation = &value->mutation;
    const struct aps_trace *trace = first_trace_of(lister->observations, &mutation->site);
    struct aps_execution execution = execution_holding(mutation->feature, trace, &mutation->site);
    size_t step = deciding_step(mutation, &execution);
    if (mutation->site.kind == APS_SITE_SCENARIO)
        value->role = ROLE_SCENARIO;
    else if (is_used(uses, true) ||
             (step != APS_NO_STEP && aps_step_role(&execution, step) == APS_KEYWORD_THEN))
        value->role = ROLE_EXPECTATION;

    const struct observed_use *main_use = main_use_of(uses, value->role);
    if (main_use) {
        value->handler = main_use->handler;
        value->name = main_use->use->name;
        value->reading = reading_of(uses, main_use);
    } else if (trace && step < trace->handlers.count) {
        value->handler = &trace->handlers.items[step];
    }
    return main_use;
}

/* `skip` is a first guess for a value with exemptions; settle_exemptions() has the last word. */
static void add_value(void *context, struct mutation found, const char *heading)
{
    struct lister *lister = context;
    struct probed_value *value = APS_APPEND(lister->arena, lister->values);
    struct mutation *mutation = &value->mutation;
    *mutation = found;
    mutation->id = lister->values.count;
    mutation->is_probed = true;
    value->lenders = lister->lenders;
    if (found.site.kind == APS_SITE_TABLE_CELL && lister->has_unread_header) {
        mutation->is_header = found.site.row == 0;
        mutation->column = heading;
    }

    struct observed_uses uses = uses_of(lister->observations, &found.site);
    struct coverage coverage = coverage_of(lister->observations, &found.site);
    const struct observed_use *main_use = find_role(lister, value, uses);
    unsigned by_scenario = exempted_by_scenario(value, heading);
    value->exempt = by_scenario;
    heed_handlers(lister->arena, value, uses);
    value->is_selected = coverage.is_selected && !mutation->is_header;
    mutation->is_round_trip = found.site.kind == APS_SITE_CELL && value->role == ROLE_EXPECTATION &&
                              (is_used(uses, false) || step_naming(&found, false) != APS_NO_STEP);
    if (is_label(&found))
        mutation->skip = SKIPPED_AS_LABEL;
    else if (!coverage.runs)
        mutation->skip = SKIPPED_WITH_EXECUTION;
    else if (value->exempt)
        mutation->skip = by_scenario ? SKIPPED_AS_EQUIVALENT : SKIPPED_AS_EXEMPT;

    bool is_text = found.site.kind != APS_SITE_TABLE && found.site.kind != APS_SITE_SCENARIO;
    if (is_text && value->is_selected)
        offer_as_peer(&lister->peers, lister->values.items, lister->values.count - 1, uses,
                      main_use);
}

static bool is_read(const struct lister *lister, struct aps_site cell, size_t row)
{
    cell.row = row;
    struct observed_uses uses = uses_of(lister->observations, &cell);
    return is_used(uses, true) || is_used(uses, false);
}

/*
 * A handler that counts rows itself often starts at the second. The first is then taken for a
 * header if it has a word above a number, a date or a truth value.
 */
static bool has_unread_header(const struct lister *lister, struct aps_site cell,
                              struct aps_table table)
{
    struct aps_arena scratch = {0};
    bool has_heading = false, is_unread = table.count > 1;
    cell.kind = APS_SITE_TABLE_CELL;
    for (; is_unread && cell.column < table.items[0].count; cell.column++) {
        enum shape_kind above = read_shape(&scratch, table.items[0].items[cell.column].text).kind;
        enum shape_kind below = read_shape(&scratch, table.items[1].items[cell.column].text).kind;
        bool is_typed = below == SHAPE_NUMBER || below == SHAPE_FIELDS || below == SHAPE_TRUTH;
        is_unread = !is_read(lister, cell, 0);
        has_heading = has_heading || (above == SHAPE_TEXT && is_typed && is_read(lister, cell, 1));
    }
    aps_arena_release(&scratch);
    return is_unread && has_heading;
}

static bool is_kept_by_scenario(const struct lister *lister, struct aps_site cell,
                                const char *heading, const char *text)
{
    if (cell.section != APS_IN_SCENARIO)
        return false;
    const struct aps_scenario *scenario =
        &lister->observations->observed->feature->scenarios.items[cell.scenario];
    return aps_is_exempt(scenario, heading, text, probe_name(PROBE_ALTERED));
}

static bool may_alter(const struct lister *lister, struct aps_site cell, struct aps_table table,
                      size_t row)
{
    const char *text = table.items[row].items[cell.column].text;
    cell.row = row;
    return is_read(lister, cell, row) && !strchr(text, '<') &&
           !is_kept_by_scenario(lister, cell, table.items[0].items[cell.column].text, text) &&
           !(exempted_probes(uses_of(lister->observations, &cell)) & PROBE_BIT(PROBE_ALTERED));
}

static struct table_layout layout_of(const struct lister *lister, struct aps_site cell,
                                     struct aps_table table, bool has_header)
{
    size_t first = has_header;
    cell.kind = APS_SITE_TABLE_CELL;
    for (; first < table.count && cell.column < table.items[0].count; cell.column++)
        if (may_alter(lister, cell, table, first) &&
            may_alter(lister, cell, table, table.count - 1))
            return (struct table_layout){has_header, true, cell.column};
    return (struct table_layout){.has_header = has_header};
}

static void add_steps(struct lister *lister, struct finder *finder, struct aps_site site,
                      struct aps_steps steps, enum step_part part)
{
    for (; site.step < steps.count; site.step++) {
        struct aps_table table = steps.items[site.step].table;
        lister->has_unread_header = has_unread_header(lister, site, table);
        bool has_header = find_step_values(finder, site, part) || lister->has_unread_header;
        if (part == FIRST_ROWS || table.count == 0)
            continue;

        struct aps_site rows = site;
        rows.kind = APS_SITE_TABLE;
        struct aps_position at =
            table.items[0].count ? table.items[0].items[0].at : steps.items[site.step].at;
        add_value(lister,
                  value_at(finder, rows, (struct aps_cell){table_text(lister->arena, table), at}),
                  NULL);
        lister->values.items[lister->values.count - 1].layout =
            layout_of(lister, site, table, has_header);
    }
}

static bool is_in_first_row(const struct aps_scenario *scenario, const char *text)
{
    for (size_t i = 0; i < scenario->steps.count; i++) {
        struct aps_table table = scenario->steps.items[i].table;
        for (size_t column = 0; table.count && column < table.items[0].count; column++)
            if (strcmp(table.items[0].items[column].text, text) == 0)
                return true;
    }
    return false;
}

static bool was_listed(const struct lister *lister, size_t first, const char *text)
{
    for (size_t i = first; i < lister->values.count; i++)
        if (strcmp(lister->values.items[i].mutation.original, text) == 0)
            return true;
    return false;
}

/* The parser has checked the rest, but it cannot know what a step's arguments are. */
static void find_idle_exemptions(struct lister *lister, struct aps_site site, size_t first_value)
{
    const struct aps_feature *feature = lister->observations->observed->feature;
    const struct aps_scenario *scenario = &feature->scenarios.items[site.scenario];
    if (!first_trace_of(lister->observations, &site))
        return;
    for (size_t i = 0; i < scenario->equivalences.count; i++) {
        const struct aps_equivalence *line = &scenario->equivalences.items[i];
        for (size_t e = 0; e < line->exemptions.count; e++) {
            const char *text = line->exemptions.items[e].text;
            if (text && !was_listed(lister, first_value, text) && !is_in_first_row(scenario, text))
                *APS_APPEND(lister->arena, lister->values.idle_exemptions) =
                    (struct idle_exemption){feature->source, line->at, text};
        }
    }
}

static void add_feature(struct lister *lister, enum step_part part)
{
    const struct aps_feature *feature = lister->observations->observed->feature;
    const struct aps_survey *survey = &lister->observations->observed->survey;
    struct finder finder = {
        lister->arena, feature, survey->background_sites.items, survey->background_sites.count,
        add_value,     lister};
    add_steps(lister, &finder, (struct aps_site){.section = APS_IN_BACKGROUND}, feature->background,
              part);
    for (size_t i = 0; i < feature->rules.count; i++)
        add_steps(lister, &finder, (struct aps_site){.section = APS_IN_RULE, .rule = i},
                  feature->rules.items[i].background, part);

    finder.surveyed = survey->sites.items;
    finder.surveyed_count = survey->sites.count;
    for (size_t i = 0; i < feature->scenarios.count; i++) {
        const struct aps_scenario *scenario = &feature->scenarios.items[i];
        struct aps_site site = {.kind = APS_SITE_SCENARIO, .scenario = i};
        size_t first_value = lister->values.count;
        add_steps(lister, &finder, site, scenario->steps, part);
        if (part == FIRST_ROWS)
            continue;
        find_example_values(&finder, i);
        find_idle_exemptions(lister, site, first_value);
        add_value(lister, value_at(&finder, site, (struct aps_cell){scenario->name, scenario->at}),
                  NULL);
    }
}

/* A value is skipped only if its exemptions leave no probe, and that depends on its peers. */
static void settle_exemptions(struct probed_value *value)
{
    enum skip *skip = &value->mutation.skip;
    if ((*skip != SKIPPED_AS_EQUIVALENT && *skip != SKIPPED_AS_EXEMPT) ||
        value->exempt == ALL_PROBES)
        return;
    struct aps_arena scratch = {0};
    if (variants_of(&scratch, value, false).count)
        *skip = NOT_SKIPPED;
    aps_arena_release(&scratch);
}

struct probed_values list_probed_values(struct aps_arena *arena,
                                        const struct observed_feature *features, size_t count,
                                        const char *tags)
{
    struct aps_arena scratch = {0};
    struct lister lister = {.arena = arena};
    struct observations *observations = APS_NEW(&scratch, struct observations, count);
    struct value_list **lenders = APS_NEW(&scratch, struct value_list *, count);
    for (size_t i = 0; i < count; i++) {
        observations[i] = index_observations(&scratch, &features[i], tags);
        lenders[i] = APS_NEW(arena, struct value_list, 1 + features[i].feature->scenarios.count);
    }
    for (enum step_part part = ALL_BUT_FIRST_ROWS; part <= FIRST_ROWS; part++) {
        for (size_t i = 0; i < count; i++) {
            lister.observations = &observations[i];
            lister.lenders = lenders[i];
            add_feature(&lister, part);
        }
    }
    assign_peers(&lister.peers, arena, lister.values.items);
    for (size_t i = 0; i < lister.values.count; i++) {
        struct probed_value *value = &lister.values.items[i];
        const struct aps_site *site = &value->mutation.site;
        settle_exemptions(value);
        if (value->is_selected && !value->mutation.skip && value->role != ROLE_SCENARIO)
            *APS_APPEND(arena,
                        value->lenders[site->section == APS_IN_SCENARIO ? 1 + site->scenario : 0]) =
                value;
    }
    aps_arena_release(&scratch);
    return lister.values;
}
