#include "reuse/key.h"

/* Each list is preceded by its length, so that no two contents give the same bytes. */
static void hash_number(struct aps_hasher *hasher, size_t number)
{
    char bytes[] = {(char)number, (char)(number >> 8), (char)(number >> 16), (char)(number >> 24)};
    aps_hash_bytes(hasher, (struct aps_span){bytes, sizeof bytes});
}

static void hash_optional(struct aps_hasher *hasher, const char *text)
{
    aps_hash_text(hasher, text ? "+" : "");
    if (text)
        aps_hash_text(hasher, text);
}

static void hash_strings(struct aps_hasher *hasher, struct aps_strings strings)
{
    hash_number(hasher, strings.count);
    for (size_t i = 0; i < strings.count; i++)
        aps_hash_text(hasher, strings.items[i]);
}

static void hash_cells(struct aps_hasher *hasher, struct aps_cells cells)
{
    hash_number(hasher, cells.count);
    for (size_t i = 0; i < cells.count; i++)
        aps_hash_text(hasher, cells.items[i].text);
}

static void hash_table(struct aps_hasher *hasher, struct aps_table table)
{
    hash_number(hasher, table.count);
    for (size_t i = 0; i < table.count; i++)
        hash_cells(hasher, table.items[i]);
}

static void hash_steps(struct aps_hasher *hasher, struct aps_steps steps)
{
    hash_number(hasher, steps.count);
    for (size_t i = 0; i < steps.count; i++) {
        const struct aps_feature_step *step = &steps.items[i];
        hash_number(hasher, step->keyword);
        aps_hash_text(hasher, step->text);
        hash_table(hasher, step->table);
        hash_optional(hasher, step->doc_string.text);
        hash_optional(hasher, step->doc_string.media_type);
        if (step->doc_string.is_blank_line)
            aps_hash_text(hasher, "blank line");
    }
}

/* What the rows of a scenario have in common. */
static void hash_scenario(struct aps_hasher *hasher, const struct aps_feature *feature,
                          const struct aps_scenario *scenario)
{
    static const struct aps_rule no_rule;
    const struct aps_rule *rule =
        scenario->rule ? &feature->rules.items[scenario->rule - 1] : &no_rule;
    aps_hash_text(hasher, "scenario");
    aps_hash_text(hasher, scenario->name);
    hash_number(hasher, scenario->is_outline);
    hash_strings(hasher, rule->tags);
    hash_steps(hasher, rule->background);
    hash_strings(hasher, scenario->tags);
    hash_steps(hasher, scenario->steps);
    for (size_t i = 0; scenario->examples.count == 0 && i < scenario->blocks.count; i++) {
        aps_hash_text(hasher, "empty examples");
        hash_strings(hasher, scenario->blocks.items[i].tags);
    }
}

static void hash_row(struct aps_hasher *hasher, const struct aps_execution *execution,
                     const char *tags)
{
    const struct aps_example *example = execution->example;
    if (!aps_execution_matches(execution, tags)) {
        aps_hash_text(hasher, "left out"); /* it still counts towards the place of a change */
        return;
    }
    aps_hash_text(hasher, "row");
    hash_cells(hasher, example->columns);
    hash_cells(hasher, (struct aps_cells){example->values, example->columns.count});
    if (example->block < execution->scenario->blocks.count)
        hash_strings(hasher, execution->scenario->blocks.items[example->block].tags);
}

static void hash_rows(struct aps_hasher *hasher, const struct aps_feature *feature, size_t scenario,
                      const char *tags)
{
    hash_scenario(hasher, feature, &feature->scenarios.items[scenario]);
    for (size_t row = 0; row < aps_execution_count(&feature->scenarios.items[scenario]); row++) {
        struct aps_execution execution = aps_execution_at(feature, scenario, row);
        hash_row(hasher, &execution, tags);
    }
}

struct aps_digest digest_executions(const struct aps_feature *feature, const struct aps_site *scope,
                                    const char *tags)
{
    struct aps_hasher hasher = {0};
    hash_number(&hasher, feature->dialect);
    hash_strings(&hasher, feature->tags);
    hash_steps(&hasher, feature->background);

    if (scope && scope->kind == APS_SITE_EXAMPLE) {
        struct aps_execution execution = aps_execution_at(feature, scope->scenario, scope->row);
        hash_scenario(&hasher, feature, execution.scenario);
        hash_row(&hasher, &execution, tags);
    } else if (scope && scope->kind == APS_SITE_SCENARIO) {
        hash_rows(&hasher, feature, scope->scenario, tags);
    } else {
        for (size_t i = 0; i < feature->scenarios.count; i++)
            if (!scope || feature->scenarios.items[i].rule == scope->rule + 1)
                hash_rows(&hasher, feature, i, tags);
    }
    return aps_hash_result(&hasher);
}

/* An index that the scope fixes is left out, so a row or a scenario may move. */
static void hash_site(struct aps_hasher *hasher, const struct aps_site *site,
                      const struct aps_site *scope)
{
    bool row_is_fixed = scope && scope->kind == APS_SITE_EXAMPLE && site->kind == APS_SITE_CELL;
    const size_t numbers[] = {
        site->kind,
        site->section,
        scope ? 0 : site->scenario,
        scope ? 0 : site->rule,
        site->step,
        row_is_fixed ? 0 : site->row,
        site->column,
        site->start,
        site->length,
    };
    for (size_t i = 0; i < APS_COUNT(numbers); i++)
        hash_number(hasher, numbers[i]);
    hash_optional(hasher, site->key);
}

struct aps_digest key_of_change(const struct aps_digest *executions, const struct aps_site *scope,
                                const struct aps_job *job, const char *options)
{
    struct aps_hasher hasher = {0};
    aps_hash_text(&hasher, executions->hex);
    aps_hash_text(&hasher, options);
    for (size_t i = 0; i < job->changes.count; i++) {
        const struct aps_change *change = &job->changes.items[i];
        hash_site(&hasher, &change->site, scope);
        hash_optional(&hasher, change->text);
        hash_number(&hasher, change->then_only);
        hash_number(&hasher, job->until_failure);
        for (size_t j = 0; j < change->hidden_from.count; j++)
            hash_number(&hasher, change->hidden_from.items[j]);
        if (change->table)
            hash_table(&hasher, *change->table);
    }
    return aps_hash_result(&hasher);
}
