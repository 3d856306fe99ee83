#include "probe/edge.h"

#include <stdlib.h>
#include <string.h>

#include "probe/probes.h"

static bool search_toward(struct edge_search *search, const char *far, bool has_failed)
{
    struct numeral numeral;
    int64_t distance;
    if (!read_numeral(aps_span_of(far), &numeral) ||
        !numeral_distance(&search->original.numeral, &numeral, &distance) || llabs(distance) < 2)
        return false;
    unsigned side = PROBE_BIT(distance > 0 ? PROBE_HIGHER : PROBE_LOWER);
    if (!(search->open_sides & side))
        return false;
    search->open_sides &= ~side;
    search->passes = distance > 0 ? 1 : -1;
    search->fails = distance;
    search->has_failed = has_failed;
    return true;
}

struct edge_search edge_search_start(struct aps_arena *arena, const struct probed_value *value,
                                     unsigned passed, const char *failing)
{
    struct edge_search search = {value, read_shape(arena, value->mutation.original), passed,
                                 .wraps = passed & PROBE_BIT(PROBE_WRAPPED)};
    if (search.original.kind == SHAPE_NUMBER)
        search_toward(&search, aps_copy(arena, read_shape(arena, failing).core), true);
    return search;
}

static int64_t next_distance(const struct edge_search *search)
{
    if (!search->has_failed)
        return search->fails;
    return search->passes + (search->fails - search->passes) / 2;
}

static const char *moved(const struct shape *shape, struct aps_arena *arena, int64_t distance)
{
    return aps_splice(arena, shape->text, shape->core,
                      numeral_plus(arena, &shape->numeral, distance));
}

/* The digits of a number that is `distance` away, with no sign and no point. */
static uint64_t units_at(const struct shape *shape, int64_t distance)
{
    int64_t units;
    return numeral_in_units(&shape->numeral, &units) ? (uint64_t)llabs(units + distance) : 0;
}

/* People write 18, 365, 1500, 1957 and 4096. Overflow and rounding give 46341 and 2147. */
static bool looks_written(uint64_t units, bool wraps)
{
    if ((units & (units - 1)) == 0 && units > 64)
        return !wraps && units <= 1U << 20;
    if (units >= 1900 && units <= 2100)
        return true;
    while (units && units % 10 == 0)
        units /= 10;
    return units < 100 || (units < 1000 && units % 5 == 0 && !(wraps && units == UINT8_MAX));
}

/* Where two inputs are compared, the edge of one is the other, and no limit of the code's. */
static bool is_in_steps(struct aps_arena *arena, const struct edge_search *search, int64_t distance)
{
    const struct mutation *value = &search->value->mutation;
    struct aps_execution execution = first_execution_of(value->feature, &value->site);
    const struct aps_feature_step *step;
    double wanted;
    struct shape limit = read_shape(arena, moved(&search->original, arena, distance));
    numeral_to_double(&limit.numeral, &wanted);
    for (size_t i = 0; (step = aps_execution_step(&execution, i)); i++) {
        struct spans runs =
            digit_runs(arena, aps_span_of(with_row_filled_in(arena, &execution, step->text)));
        for (size_t r = 0; r < runs.count; r++)
            if (strtod(runs.items[r].start, NULL) == wanted)
                return true;
    }
    return false;
}

/* Whatever the code is about, a sign or a divisor fails at zero, and rounding next to the value. */
static bool is_a_limit(struct aps_arena *arena, const struct edge_search *search)
{
    uint64_t inside = units_at(&search->original, search->passes);
    uint64_t outside = units_at(&search->original, search->fails);
    bool is_far = (uint64_t)llabs(search->passes) > inside / 200;
    return inside && outside && is_far &&
           (looks_written(inside, search->wraps) || looks_written(outside, search->wraps)) &&
           !is_in_steps(arena, search, search->passes) &&
           !is_in_steps(arena, search, search->fails);
}

/* An edge that is no limit may hide one on the other side. */
const char *edge_search_next(struct edge_search *search, struct aps_arena *arena)
{
    const struct numeral *numeral = &search->original.numeral;
    if (search->fails == 0)
        return NULL;
    if (next_distance(search) == search->passes) {
        if (search->has_failed && is_a_limit(arena, search))
            search->edge = moved(&search->original, arena, search->passes);
        if (search->edge || (!search_toward(search, numeral_times(arena, numeral, 1000), false) &&
                             !search_toward(search, numeral_times(arena, numeral, 0), false)))
            return NULL;
    }
    return moved(&search->original, arena, next_distance(search));
}

void edge_search_record(struct edge_search *search, bool passed)
{
    *(passed ? &search->passes : &search->fails) = next_distance(search);
    search->has_failed |= !passed;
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
        for (size_t i = 0; value->peers && i < value->peers->all.count; i++)
            if (is_edge(value->peers->all.items[i], edge))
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
