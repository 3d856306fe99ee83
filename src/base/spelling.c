#include "base/spelling.h"

enum { LONGEST_COMPARED = 255 };

static size_t smaller(size_t left, size_t right)
{
    return left < right ? left : right;
}

size_t aps_edit_distance(struct aps_span left, struct aps_span right, size_t most)
{
    if (left.length > right.length + most || right.length > left.length + most ||
        right.length > LONGEST_COMPARED)
        return most + 1;

    size_t row[LONGEST_COMPARED + 1];
    for (size_t j = 0; j <= right.length; j++)
        row[j] = j;
    for (size_t i = 0; i < left.length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < right.length; j++) {
            size_t replaced = diagonal + (aps_lower(left.start[i]) != aps_lower(right.start[j]));
            diagonal = row[j + 1];
            row[j + 1] = smaller(replaced, smaller(row[j], row[j + 1]) + 1);
        }
    }
    return row[right.length];
}
