#include "value/meaning.h"

#include <inttypes.h>
#include <string.h>

#include "base/json.h"
#include "base/random.h"
#include "value/shape.h"

static bool is_true_word(struct aps_span word)
{
    return aps_span_is_any_case(word, "true") || aps_span_is_any_case(word, "yes") ||
           aps_span_is_any_case(word, "on");
}

static bool match_but_for_case_and_space(struct aps_span left, struct aps_span right)
{
    for (;; left = aps_span_after(left, 1), right = aps_span_after(right, 1)) {
        while (left.length && strchr(" \t\r\n", *left.start))
            left = aps_span_after(left, 1);
        while (right.length && strchr(" \t\r\n", *right.start))
            right = aps_span_after(right, 1);
        if (left.length == 0 || right.length == 0)
            return left.length == right.length;
        if (aps_lower(*left.start) != aps_lower(*right.start))
            return false;
    }
}

/* With two units, 1 km may be 1000 m. Only the same number makes them differ for certain. */
static bool items_may_be_the_same(struct aps_span left, struct aps_span right)
{
    struct numeral left_number, right_number;
    if (match_but_for_case_and_space(left, right))
        return true;
    if (read_numeral(left, &left_number) && read_numeral(right, &right_number)) {
        bool are_equal = numerals_are_equal(&left_number, &right_number);
        if (numerals_share_unit(&left_number, &right_number))
            return are_equal;
        return !are_equal || numeral_is_zero(&left_number);
    }
    if (opposite_truth(left) && opposite_truth(right))
        return is_true_word(left) == is_true_word(right);
    return is_null_word(left) && is_null_word(right);
}

static size_t count_alike(struct spans parts, struct aps_span item)
{
    size_t count = 0;
    for (size_t i = 0; i < parts.count; i++)
        count += items_may_be_the_same(parts.items[i], item);
    return count;
}

static bool parts_may_be_the_same(struct spans left, struct spans right, bool in_any_order)
{
    if (left.count != right.count)
        return false;
    for (size_t i = 0; i < left.count; i++) {
        struct aps_span item = left.items[i];
        if (!items_may_be_the_same(item, right.items[i]) &&
            (!in_any_order || count_alike(left, item) != count_alike(right, item)))
            return false;
    }
    return true;
}

/* cJSON_Compare() would take twice as long for each level of objects. */
static uint64_t hash_json(const cJSON *value)
{
    char kind[64];
    snprintf(kind, sizeof kind, "%d %a", value->type, value->valuedouble + 0.0);
    uint64_t hash = aps_hash(aps_hash(APS_HASH_START, value->string ? value->string : ""), kind);
    uint64_t members = 0;
    for (const cJSON *child = value->child; child; child = child->next)
        members = members * (cJSON_IsArray(value) ? 31 : 1) + hash_json(child);
    snprintf(kind, sizeof kind, "%" PRIx64, members);
    return aps_hash(aps_hash(hash, kind), value->valuestring ? value->valuestring : "");
}

/* Whatever their escapes, their way of writing numbers, and the order of their members. */
static bool are_the_same_json(const char *left, const char *right)
{
    cJSON *one = cJSON_ParseWithOpts(left, NULL, true);
    cJSON *other = one ? cJSON_ParseWithOpts(right, NULL, true) : NULL;
    bool same = other && !cJSON_IsNumber(one) && hash_json(one) == hash_json(other);
    cJSON_Delete(one);
    cJSON_Delete(other);
    return same;
}

static bool compare_meanings(const char *left, const char *right, bool in_any_order)
{
    struct aps_arena arena = {0};
    struct shape one = read_shape(&arena, left), other = read_shape(&arena, right);
    bool same = items_may_be_the_same(one.core, other.core) || are_the_same_json(left, right);
    if (!same && one.kind == other.kind && (one.kind == SHAPE_LIST || one.kind == SHAPE_LINES))
        same = one.bracket == other.bracket &&
               parts_may_be_the_same(one.parts, other.parts, in_any_order || one.bracket == '{');
    aps_arena_release(&arena);
    return same;
}

bool may_mean_the_same(const char *left, const char *right)
{
    return compare_meanings(left, right, false);
}

bool may_mean_the_same_in_any_order(const char *left, const char *right)
{
    return compare_meanings(left, right, true);
}
