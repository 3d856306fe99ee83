#include "probe/edge.h"

#include <string.h>

bool edge_search_start(struct edge_search *search, struct aps_arena *arena, const char *original,
                       const char *failing)
{
    struct shape far = read_shape(arena, failing);
    search->original = read_shape(arena, original);
    if (search->original.kind != SHAPE_NUMBER || far.kind != SHAPE_NUMBER ||
        !numeral_distance(&search->original.numeral, &far.numeral, &search->fails))
        return false;
    search->passes = search->fails < 0 ? -1 : 1;
    return search->fails < -1 || search->fails > 1;
}

static int64_t middle_of(const struct edge_search *search)
{
    return search->passes + (search->fails - search->passes) / 2;
}

static const char *moved(const struct shape *shape, struct aps_arena *arena, int64_t distance)
{
    return aps_splice(arena, shape->text, shape->core,
                      numeral_plus(arena, &shape->numeral, distance));
}

const char *edge_search_next(const struct edge_search *search, struct aps_arena *arena)
{
    int64_t middle = middle_of(search);
    return middle == search->passes ? NULL : moved(&search->original, arena, middle);
}

void edge_search_record(struct edge_search *search, bool passed)
{
    *(passed ? &search->passes : &search->fails) = middle_of(search);
}

const char *edge_found(const struct edge_search *search, struct aps_arena *arena)
{
    return moved(&search->original, arena, search->passes);
}

static bool is_edge(const char *text, const char *edge)
{
    struct numeral left, right;
    if (strcmp(text, edge) == 0)
        return true;
    return read_numeral(aps_span_of(text), &left) && read_numeral(aps_span_of(edge), &right) &&
           numerals_share_unit(&left, &right) && numerals_are_equal(&left, &right);
}

bool column_holds(const struct probed_value *value, const char *edge)
{
    struct aps_site site = value->mutation.site;
    const struct aps_feature *feature = value->mutation.feature;
    if (site.kind != APS_SITE_CELL && site.kind != APS_SITE_TABLE_CELL) {
        for (size_t i = 0; value->peers && i < value->peers->count; i++)
            if (is_edge(value->peers->items[i], edge))
                return true;
        return false;
    }
    size_t rows = site.kind == APS_SITE_CELL
                      ? feature->scenarios.items[site.scenario].examples.count
                      : aps_site_step(feature, &site)->table.count;
    for (site.row = 0; site.row < rows; site.row++) {
        const char **text = aps_site_text(feature, &site);
        if (text && is_edge(*text, edge))
            return true;
    }
    return false;
}
