#include "ir/site.h"

#include <string.h>

#include "base/number.h"

static const char *step_path(struct aps_arena *arena, const struct aps_site *site)
{
    if (site->section == APS_IN_BACKGROUND)
        return aps_format(arena, "$.background[%zu]", site->step);
    if (site->section == APS_IN_RULE)
        return aps_format(arena, "$.rules[%zu].background[%zu]", site->rule, site->step);
    return aps_format(arena, "$.scenarios[%zu].steps[%zu]", site->scenario, site->step);
}

const char *aps_site_path(struct aps_arena *arena, const struct aps_site *site)
{
    size_t i = site->scenario;
    switch (site->kind) {
    case APS_SITE_SCENARIO:
        return aps_format(arena, "$.scenarios[%zu]", i);
    case APS_SITE_RULE:
        return aps_format(arena, "$.rules[%zu]", site->rule);
    case APS_SITE_EXAMPLE:
        return aps_format(arena, "$.scenarios[%zu].examples[%zu]", i, site->row);
    case APS_SITE_CELL:
        return aps_format(arena, "$.scenarios[%zu].examples[%zu].%s", i, site->row, site->key);
    case APS_SITE_ARGUMENT:
        return aps_format(arena, "%s.arguments[%zu]", step_path(arena, site), site->column);
    case APS_SITE_TABLE:
        return aps_format(arena, "%s.table", step_path(arena, site));
    case APS_SITE_TABLE_CELL:
        return aps_format(arena, "%s.table[%zu][%zu]", step_path(arena, site), site->row,
                          site->column);
    case APS_SITE_DOC_STRING:
        return aps_format(arena, "%s.docString", step_path(arena, site));
    default:
        return step_path(arena, site);
    }
}

/* Takes `name[index]` off the path, if it is next. */
static bool take_indexed(const char **path, const char *name, size_t *index)
{
    size_t length = strlen(name);
    if (strncmp(*path, name, length) != 0 || (*path)[length] != '[')
        return false;
    const char *open = *path + length;
    struct aps_span digits = {open + 1, strspn(open + 1, APS_DIGITS)};
    uint64_t number;
    if (digits.start[digits.length] != ']' || !aps_to_natural(digits, &number) ||
        number > INT32_MAX)
        return false;
    *index = (size_t)number;
    *path = digits.start + digits.length + 1;
    return true;
}

static bool parse_in_step(const char *path, struct aps_site *site)
{
    if (take_indexed(&path, ".arguments", &site->column)) {
        site->kind = APS_SITE_ARGUMENT;
        return *path == '\0';
    }
    if (take_indexed(&path, ".table", &site->row)) {
        site->kind = APS_SITE_TABLE_CELL;
        return take_indexed(&path, "", &site->column) && *path == '\0';
    }
    if (strcmp(path, ".table") == 0)
        site->kind = APS_SITE_TABLE;
    else if (strcmp(path, ".docString") == 0)
        site->kind = APS_SITE_DOC_STRING;
    else
        site->kind = APS_SITE_STEP;
    return site->kind != APS_SITE_STEP || *path == '\0';
}

static bool parse_in_rule(const char *path, struct aps_site *site)
{
    site->section = APS_IN_RULE;
    if (take_indexed(&path, ".background", &site->step))
        return parse_in_step(path, site);
    site->kind = APS_SITE_RULE;
    return *path == '\0';
}

bool aps_site_parse(const char *path, struct aps_site *site)
{
    *site = (struct aps_site){.kind = APS_SITE_SCENARIO};
    if (take_indexed(&path, "$.rules", &site->rule))
        return parse_in_rule(path, site);
    if (take_indexed(&path, "$.background", &site->step)) {
        site->section = APS_IN_BACKGROUND;
        return parse_in_step(path, site);
    }
    if (!take_indexed(&path, "$.scenarios", &site->scenario))
        return false;
    if (take_indexed(&path, ".steps", &site->step))
        return parse_in_step(path, site);
    if (take_indexed(&path, ".examples", &site->row)) {
        site->kind = *path == '.' ? APS_SITE_CELL : APS_SITE_EXAMPLE;
        site->key = *path == '.' ? path + 1 : NULL;
    }
    return site->key || *path == '\0';
}

static const char **text_in_step(struct aps_feature_step *step, const struct aps_site *site)
{
    if (site->kind == APS_SITE_ARGUMENT)
        return &step->text;
    if (site->kind == APS_SITE_DOC_STRING && step->doc_string.text)
        return &step->doc_string.text;
    if (site->kind == APS_SITE_TABLE_CELL && site->row < step->table.count &&
        site->column < step->table.items[site->row].count)
        return &step->table.items[site->row].items[site->column].text;
    return NULL;
}

struct aps_feature_step *aps_site_step(const struct aps_feature *feature,
                                       const struct aps_site *site)
{
    struct aps_steps steps = {0};
    if (site->section == APS_IN_BACKGROUND)
        steps = feature->background;
    else if (site->section == APS_IN_RULE && site->rule < feature->rules.count)
        steps = feature->rules.items[site->rule].background;
    else if (site->section == APS_IN_SCENARIO && site->scenario < feature->scenarios.count)
        steps = feature->scenarios.items[site->scenario].steps;
    return site->step < steps.count ? &steps.items[site->step] : NULL;
}

static const char **text_in_examples(const struct aps_feature *feature, const struct aps_site *site)
{
    if (site->scenario >= feature->scenarios.count)
        return NULL;
    const struct aps_scenario *scenario = &feature->scenarios.items[site->scenario];
    if (site->row >= scenario->examples.count)
        return NULL;
    struct aps_cell *cell =
        aps_example_value(&scenario->examples.items[site->row], aps_span_of(site->key));
    return cell ? &cell->text : NULL;
}

const char **aps_site_text(const struct aps_feature *feature, const struct aps_site *site)
{
    if (site->kind == APS_SITE_CELL)
        return text_in_examples(feature, site);
    struct aps_feature_step *step = aps_site_step(feature, site);
    return step ? text_in_step(step, site) : NULL;
}

struct aps_site aps_site_of_step(const struct aps_execution *execution, size_t index)
{
    size_t shared = execution->feature->background.count;
    size_t backgrounds = aps_background_length(execution);
    struct aps_site site = {.kind = APS_SITE_STEP};
    if (index < shared) {
        site.section = APS_IN_BACKGROUND;
        site.step = index;
    } else if (index < backgrounds) {
        site.section = APS_IN_RULE;
        site.rule = execution->scenario->rule - 1;
        site.step = index - shared;
    } else {
        site.scenario = execution->scenario_index;
        site.step = index - backgrounds;
    }
    return site;
}

bool aps_site_touches(const struct aps_site *site, const struct aps_execution *execution)
{
    if (site->section == APS_IN_BACKGROUND)
        return true;
    if (site->section == APS_IN_RULE)
        return execution->scenario->rule == site->rule + 1;
    bool one_row = site->kind == APS_SITE_EXAMPLE || site->kind == APS_SITE_CELL;
    return site->scenario == execution->scenario_index &&
           (!one_row || site->row == execution->example_index);
}

void aps_site_write(struct aps_json *json, const char *key, const struct aps_site *site)
{
    struct aps_arena arena = {0};
    aps_json_open(json, key, '{');
    aps_json_string(json, "path", aps_site_path(&arena, site));
    if (site->kind == APS_SITE_ARGUMENT) {
        aps_json_integer(json, "start", (int64_t)site->start);
        aps_json_integer(json, "length", (int64_t)site->length);
    }
    aps_json_close(json, '}');
    aps_arena_release(&arena);
}

struct aps_site aps_site_read(const struct aps_node *object)
{
    struct aps_site site;
    struct aps_node path = aps_required(object, "path");
    if (!aps_site_parse(aps_node_string(path), &site))
        aps_node_fault(&path, "is not the path of a value");
    site.start = (size_t)aps_node_int(aps_optional(object, "start"));
    site.length = (size_t)aps_node_int(aps_optional(object, "length"));
    return site;
}
