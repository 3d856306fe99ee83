#include "ir/site.h"

#include <string.h>

#include "base/number.h"

const char *aps_site_path(struct aps_arena *arena, const struct aps_site *site)
{
    size_t i = site->scenario, j = site->step;
    switch (site->kind) {
    case APS_SITE_EXAMPLE:
        return aps_format(arena, "$.scenarios[%zu].examples[%zu]", i, site->row);
    case APS_SITE_CELL:
        return aps_format(arena, "$.scenarios[%zu].examples[%zu].%s", i, site->row, site->key);
    case APS_SITE_ARGUMENT:
        return aps_format(arena, "$.scenarios[%zu].steps[%zu].arguments[%zu]", i, j, site->column);
    case APS_SITE_TABLE_CELL:
        return aps_format(arena, "$.scenarios[%zu].steps[%zu].table[%zu][%zu]", i, j, site->row,
                          site->column);
    case APS_SITE_DOC_STRING:
        return aps_format(arena, "$.scenarios[%zu].steps[%zu].docString", i, j);
    default:
        return aps_format(arena, "$.scenarios[%zu]", i);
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
    site->kind = APS_SITE_DOC_STRING;
    return strcmp(path, ".docString") == 0;
}

bool aps_site_parse(const char *path, struct aps_site *site)
{
    *site = (struct aps_site){.kind = APS_SITE_SCENARIO};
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

const char **aps_site_text(const struct aps_feature *feature, const struct aps_site *site)
{
    if (site->scenario >= feature->scenarios.count)
        return NULL;
    const struct aps_scenario *scenario = &feature->scenarios.items[site->scenario];
    if (site->kind == APS_SITE_CELL && site->row < scenario->examples.count) {
        struct aps_cell *cell =
            aps_example_value(&scenario->examples.items[site->row], aps_span_of(site->key));
        return cell ? &cell->text : NULL;
    }
    if (site->step >= scenario->steps.count)
        return NULL;
    return text_in_step(&scenario->steps.items[site->step], site);
}
