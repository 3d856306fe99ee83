#include "ir/feature.h"

#include <string.h>

const char *aps_keyword_name(enum aps_keyword keyword)
{
    static const char *const names[APS_KEYWORD_COUNT] = {
        [APS_KEYWORD_GIVEN] = "Given",
        [APS_KEYWORD_WHEN] = "When",
        [APS_KEYWORD_THEN] = "Then",
        [APS_KEYWORD_AND] = "And",
    };
    return names[keyword];
}

int aps_compare_cells(const void *left, const void *right)
{
    const struct aps_cell *a = left, *b = right;
    int order = strcmp(a->text, b->text);
    if (order)
        return order;
    return a->at.line != b->at.line ? a->at.line - b->at.line : a->at.column - b->at.column;
}

static int compare_name_to_column(const void *key, const void *item)
{
    const struct aps_span *name = key;
    const char *column = ((const struct aps_cell *)item)->text;
    int order = strncmp(name->start, column, name->length);
    return order ? order : -(column[name->length] != '\0');
}

struct aps_cell *aps_example_value(const struct aps_example *example, struct aps_span name)
{
    const struct aps_cells *columns = &example->columns;
    const struct aps_cell *column = aps_search(&name, columns->items, columns->count,
                                               sizeof *columns->items, compare_name_to_column);
    return column ? &example->values[column - columns->items] : NULL;
}

bool aps_is_equivalent(const struct aps_scenario *scenario, const char *column)
{
    for (size_t i = 0; i < scenario->equivalences.count; i++)
        if (aps_strings_have(scenario->equivalences.items[i].columns, column))
            return true;
    return false;
}

static bool covers(const char *wanted, const char *actual)
{
    return !wanted || (actual && strcmp(wanted, actual) == 0);
}

bool aps_is_exempt(const struct aps_scenario *scenario, const char *column, const char *text,
                   const char *probe)
{
    for (size_t i = 0; i < scenario->equivalences.count; i++) {
        const struct aps_equivalence *line = &scenario->equivalences.items[i];
        for (size_t e = 0; e < line->exemptions.count; e++) {
            const struct aps_exemption *item = &line->exemptions.items[e];
            if (covers(item->column, column) && covers(item->text, text) &&
                (aps_strings_have(item->probes, "all") || aps_strings_have(item->probes, probe)))
                return true;
        }
    }
    return false;
}

bool aps_may_be_vacuous(const struct aps_scenario *scenario)
{
    for (size_t i = 0; i < scenario->equivalences.count; i++)
        if (scenario->equivalences.items[i].vacuous)
            return true;
    return false;
}

bool aps_is_probe_name(struct aps_span name)
{
    struct aps_span rest = aps_span_of(APS_PROBE_NAMES);
    for (struct aps_span known; aps_span_cut(&rest, ',', &known);)
        if (aps_spans_are_equal(aps_trim(known), name))
            return true;
    return false;
}
