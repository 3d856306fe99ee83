#include "base/spelling.h"

static bool start_alike(struct aps_span left, struct aps_span right)
{
    return left.length && right.length &&
           (*left.start == *right.start || aps_lower(*left.start) == aps_lower(*right.start));
}

/* Tries each edit at the first difference, which is quick for the few edits that a typo has. */
static bool is_within(struct aps_span left, struct aps_span right, size_t edits)
{
    if (left.length > right.length + edits || right.length > left.length + edits)
        return false;
    for (; start_alike(left, right); left.start++, right.start++) {
        left.length--;
        right.length--;
    }
    if (left.length == 0 || right.length == 0)
        return true;
    struct aps_span left_rest = aps_span_after(left, 1), right_rest = aps_span_after(right, 1);
    return edits > 0 &&
           (is_within(left_rest, right_rest, edits - 1) || is_within(left_rest, right, edits - 1) ||
            is_within(left, right_rest, edits - 1));
}

size_t aps_edit_distance(struct aps_span left, struct aps_span right, size_t most)
{
    size_t distance = most + 1;
    while (distance > 0 && is_within(left, right, distance - 1))
        distance--;
    return distance;
}
