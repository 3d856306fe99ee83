/* Jaccard similarity: the words that two texts share, over the words that either has. */
#ifndef APS_LINT_SIMILARITY_H
#define APS_LINT_SIMILARITY_H

#include "base/text.h"

struct similarity_query {
    struct aps_strings texts;
    const size_t *families; /* each text's, below their count; equal ones are not compared */
    size_t least_percent;
    size_t most_pairs; /* at least 1 */
};

struct similar_pair {
    size_t earlier, later; /* indexes of texts */
    size_t shared, total;  /* words */
};

struct similar_pairs {
    struct similar_pair *items; /* the most alike first */
    size_t count;
    size_t found; /* with those that there was no room for */
};

struct similar_pairs find_similar_pairs(struct aps_arena *arena,
                                        const struct similarity_query *query);

static inline bool is_at_least(const struct similar_pair *pair, size_t percent)
{
    return pair->shared * 100 >= pair->total * percent;
}

#endif
