#include "build/index.h"

enum { FIRST_CAPACITY = 256 };

struct index_slot {
    const char *key;
    uint64_t hash;
    void *value;
};

/* FNV-1a, folded so that the low bits depend on all the others. */
uint64_t index_hash(struct aps_span key)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < key.length; i++)
        hash = (hash ^ (unsigned char)key.start[i]) * UINT64_C(0x100000001b3);
    return hash ^ hash >> 32;
}

/* The key's slot, or the empty one where it belongs. */
static struct index_slot *find_slot(const struct index *index, struct aps_span key, uint64_t hash)
{
    for (uint64_t at = hash;; at++) {
        struct index_slot *slot = &index->slots[at & (index->capacity - 1)];
        if (!slot->key || (slot->hash == hash && aps_span_is(key, slot->key)))
            return slot;
    }
}

static void grow(struct aps_arena *arena, struct index *index)
{
    struct index old = *index;
    index->capacity = old.capacity ? old.capacity * 4 : FIRST_CAPACITY;
    index->slots = APS_NEW(arena, struct index_slot, index->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].key)
            *find_slot(index, aps_span_of(old.slots[i].key), old.slots[i].hash) = old.slots[i];
}

void *index_get(const struct index *index, struct aps_span key)
{
    return index->count ? find_slot(index, key, index_hash(key))->value : NULL;
}

void index_put(struct aps_arena *arena, struct index *index, const char *key, void *value)
{
    if (index->count * 2 >= index->capacity)
        grow(arena, index);
    uint64_t hash = index_hash(aps_span_of(key));
    struct index_slot *slot = find_slot(index, aps_span_of(key), hash);
    index->count += !slot->key;
    *slot = (struct index_slot){key, hash, value};
}
