#include "probe/probes.h"

#include <string.h>

#include "mutate/finder.h"
#include "probe/variants.h"

struct aps_execution first_execution_of(const struct aps_feature *feature,
                                        const struct aps_site *site)
{
    if (site->section == APS_IN_SCENARIO)
        return aps_execution_at(feature, site->scenario,
                                site->kind == APS_SITE_CELL ? site->row : 0);
    for (size_t i = 0; i < feature->scenarios.count; i++) {
        struct aps_execution execution = aps_execution_at(feature, i, 0);
        if (aps_site_touches(site, &execution))
            return execution;
    }
    static const struct aps_example no_values;
    return (struct aps_execution){.feature = feature, .example = &no_values};
}

size_t first_own_then(const struct aps_execution *execution)
{
    for (size_t i = aps_background_length(execution); aps_execution_step(execution, i); i++)
        if (aps_step_role(execution, i) == APS_KEYWORD_THEN)
            return i;
    return APS_NO_STEP;
}

static bool is_bare(const struct aps_feature_step *step)
{
    return step && !step->table.count && !step->doc_string.text;
}

/* Whether the step and the next are in one unbroken run of Then steps, given that one is. */
static bool runs_on(const struct aps_execution *execution, size_t index)
{
    const struct aps_feature_step *step = aps_execution_step(execution, index),
                                  *next = aps_execution_step(execution, index + 1);
    if (!is_bare(step) || !is_bare(next))
        return false;
    return next->keyword == APS_KEYWORD_AND ||
           (next->keyword == APS_KEYWORD_THEN &&
            aps_step_role(execution, index) == APS_KEYWORD_THEN);
}

/* Whether the text is that of another Then step in the same unbroken run of them. */
static bool is_said_beside(struct aps_arena *arena, const struct aps_execution *execution,
                           size_t step, const char *text)
{
    size_t i = step;
    while (i > 0 && runs_on(execution, i - 1))
        i--;
    do {
        if (i != step &&
            strcmp(with_row_filled_in(arena, execution, aps_execution_step(execution, i)->text),
                   text) == 0)
            return true;
    } while (runs_on(execution, i++));
    return false;
}

/* After `Then it has "a"` and `And it has "b"`, the baseline has shown that "b" passes for "a". */
static bool is_known_to_pass(struct aps_arena *arena, const struct probed_value *value,
                             const struct variant *variant)
{
    const struct aps_site *site = &value->mutation.site;
    if (site->section != APS_IN_SCENARIO ||
        (site->kind != APS_SITE_CELL && site->kind != APS_SITE_ARGUMENT))
        return false;
    struct aps_execution execution = first_execution_of(value->mutation.feature, site);
    size_t step = site->kind == APS_SITE_CELL ? step_naming(&value->mutation, true)
                                              : aps_background_length(&execution) + site->step;
    if (step == APS_NO_STEP || !is_bare(aps_execution_step(&execution, step)) ||
        aps_step_role(&execution, step) != APS_KEYWORD_THEN)
        return false;

    const char *text = aps_execution_step(&execution, step)->text;
    struct aps_span part = {text + site->start, site->length};
    if (site->kind == APS_SITE_CELL) {
        const char *placeholder = aps_format(arena, "<%s>", site->key);
        part = (struct aps_span){strstr(text, placeholder), strlen(placeholder)};
    }
    return part.start &&
           is_said_beside(
               arena, &execution, step,
               with_row_filled_in(arena, &execution, aps_splice(arena, text, part, variant->text)));
}

static struct variants without_known_peers(struct aps_arena *arena,
                                           const struct probed_value *value,
                                           struct variants variants)
{
    struct variants kept = {0};
    for (size_t i = 0; i < variants.count; i++)
        if (variants.items[i].kind != PROBE_OTHER ||
            !is_known_to_pass(arena, value, &variants.items[i]))
            *APS_APPEND(arena, kept) = variants.items[i];
    return kept.count ? kept : variants;
}

struct variants variants_of(struct aps_arena *arena, const struct probed_value *value,
                            bool with_last_resort)
{
    const struct mutation *mutation = &value->mutation;
    const struct aps_site *site = &mutation->site;
    struct variant_request request = {
        .text = mutation->original,
        .reading = value->reading,
        .exempt = value->exempt,
        .is_doc_string = site->kind == APS_SITE_DOC_STRING,
        .is_input = value->role == ROLE_INPUT,
    };
    if (value->peers)
        request.peers = value->peers->all;
    if (value->peers && with_last_resort)
        request.last_resort = value->peers->varied;
    if (site->kind == APS_SITE_SCENARIO)
        return (struct variants){0};
    if (site->kind != APS_SITE_TABLE)
        return without_known_peers(arena, value, list_variants(arena, &request));
    struct aps_execution execution = first_execution_of(mutation->feature, site);
    return list_table_variants(arena, &execution, aps_site_step(mutation->feature, site)->table,
                               value->layout, &request);
}

static const struct aps_site *scope_of(struct aps_arena *arena, const struct aps_site *site)
{
    if (site->section == APS_IN_BACKGROUND)
        return NULL;
    struct aps_site *scope = APS_NEW(arena, struct aps_site, 1);
    if (site->section == APS_IN_RULE)
        *scope =
            (struct aps_site){.kind = APS_SITE_RULE, .section = APS_IN_RULE, .rule = site->rule};
    else if (site->kind == APS_SITE_CELL)
        *scope = (struct aps_site){
            .kind = APS_SITE_EXAMPLE, .scenario = site->scenario, .row = site->row};
    else
        *scope = (struct aps_site){.kind = APS_SITE_SCENARIO, .scenario = site->scenario};
    return scope;
}

struct probe probe_for(struct aps_arena *arena, const struct probed_value *value,
                       const struct variant *variant)
{
    const struct aps_site *site = &value->mutation.site;
    struct aps_change change = {APS_CHANGE_VALUE, *site, .table = variant->table,
                                .then_only = value->role == ROLE_EXPECTATION};
    if (!variant->table) {
        change.original = *aps_site_text(value->mutation.feature, site);
        change.text = variant->text;
    }
    if (site->kind == APS_SITE_ARGUMENT) {
        struct aps_span argument = {change.original + site->start, site->length};
        change.text = aps_splice(arena, change.original, argument, variant->text);
        change.site.length = strlen(variant->text);
    }
    for (size_t i = 0; i < value->readers.count; i++)
        if (value->readers.items[i].exempt & variant->exempted_by)
            *APS_APPEND(arena, change.hidden_from) = value->readers.items[i].step;
    return (struct probe){variant->kind, variant->text, change, scope_of(arena, site)};
}

/*
 * The first step whose change only the scenario's own Then steps can notice. A Then in a background
 * that fails says nothing about the scenario.
 */
static size_t first_telling_step(const struct aps_execution *execution)
{
    size_t first = aps_background_length(execution);
    while (first > 0 && aps_step_role(execution, first - 1) != APS_KEYWORD_THEN)
        first--;
    return first;
}

static void add_omissions(struct aps_arena *arena, struct probes *probes,
                          const struct aps_execution *execution, size_t first, size_t end,
                          enum aps_keyword role)
{
    struct aps_site scenario = {.kind = APS_SITE_SCENARIO, .scenario = execution->scenario_index};
    for (size_t i = first; i < end; i++) {
        const struct aps_feature_step *step = aps_execution_step(execution, i);
        if (aps_step_role(execution, i) != role)
            continue;
        *APS_APPEND(arena, *probes) = (struct probe){
            .kind = PROBE_OMITTED,
            .value = aps_format(arena, "%s%s", step->written_keyword, step->text),
            .change = {.kind = APS_CHANGE_OMISSION, .site = aps_site_of_step(execution, i)},
            .scope = scope_of(arena, &scenario),
        };
    }
}

struct probes omissions_of(struct aps_arena *arena, const struct probed_value *scenario)
{
    struct aps_execution execution =
        first_execution_of(scenario->mutation.feature, &scenario->mutation.site);
    struct probes probes = {0};
    if (!execution.scenario || first_own_then(&execution) == APS_NO_STEP)
        return probes;
    size_t own = aps_background_length(&execution), end = own + execution.scenario->steps.count;
    add_omissions(arena, &probes, &execution, own, end, APS_KEYWORD_WHEN);
    add_omissions(arena, &probes, &execution, own, end, APS_KEYWORD_GIVEN);
    add_omissions(arena, &probes, &execution, first_telling_step(&execution), own,
                  APS_KEYWORD_WHEN);
    add_omissions(arena, &probes, &execution, first_telling_step(&execution), own,
                  APS_KEYWORD_GIVEN);
    return probes;
}

struct value_list values_to_borrow(struct aps_arena *arena, const struct probed_value *scenario)
{
    static const enum role roles[] = {ROLE_EXPECTATION, ROLE_INPUT};
    const struct aps_feature *feature = scenario->mutation.feature;
    struct aps_execution execution = first_execution_of(feature, &scenario->mutation.site);
    struct value_list own = scenario->lenders[1 + scenario->mutation.site.scenario], values = {0};
    if (first_own_then(&execution) == APS_NO_STEP)
        return values;
    for (size_t r = 0; r < APS_COUNT(roles); r++)
        for (size_t i = 0; i < own.count; i++)
            if (own.items[i]->role == roles[r])
                *APS_APPEND(arena, values) = own.items[i];

    size_t first = first_telling_step(&execution);
    for (size_t i = 0; i < scenario->lenders[0].count; i++) {
        const struct probed_value *value = scenario->lenders[0].items[i];
        const struct aps_site *site = &value->mutation.site;
        size_t step = site->step + (site->section == APS_IN_RULE ? feature->background.count : 0);
        if (step >= first && aps_site_touches(site, &execution))
            *APS_APPEND(arena, values) = value;
    }
    return values;
}

struct probe_outcomes planned_probes(struct aps_arena *arena, const struct probed_value *value)
{
    struct probe_outcomes planned = {0};
    struct variants variants = variants_of(arena, value, false);
    for (size_t i = 0; i < variants.count; i++)
        *APS_APPEND(arena, planned) =
            (struct probe_outcome){variants.items[i].kind, .value = variants.items[i].text};
    struct probes omissions =
        value->role == ROLE_SCENARIO ? omissions_of(arena, value) : (struct probes){0};
    for (size_t i = 0; i < omissions.count; i++)
        *APS_APPEND(arena, planned) =
            (struct probe_outcome){PROBE_OMITTED, .value = omissions.items[i].value};
    return planned;
}
