/* A hash table from strings to pointers, in an arena. */
#ifndef APS_BUILD_INDEX_H
#define APS_BUILD_INDEX_H

#include "base/text.h"

/* A zeroed struct is empty. */
struct index {
    struct index_slot *slots;
    size_t capacity, count;
};

/* NULL if the key is not there. */
void *index_get(const struct index *index, struct aps_span key);

/* The key is borrowed, and `value` is not NULL. An earlier value is replaced. */
void index_put(struct aps_arena *arena, struct index *index, const char *key, void *value);

uint64_t index_hash(struct aps_span key);

#endif
