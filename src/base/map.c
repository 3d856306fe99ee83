#include "base/map.h"

enum { FIRST_CAPACITY = 16 };

struct aps_map_slot {
    const char *key;
    uint64_t hash;
    void *value;
};

/* FNV-1a, folded so that the low bits depend on all the others. */
uint64_t aps_map_hash(struct aps_span key)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < key.length; i++)
        hash = (hash ^ (unsigned char)key.start[i]) * UINT64_C(0x100000001b3);
    return hash ^ hash >> 32;
}

/* The key's slot, or the empty one where it belongs. */
static struct aps_map_slot *find_slot(const struct aps_map *map, struct aps_span key, uint64_t hash)
{
    for (uint64_t at = hash;; at++) {
        struct aps_map_slot *slot = &map->slots[at & (map->capacity - 1)];
        if (!slot->key || (slot->hash == hash && aps_span_is(key, slot->key)))
            return slot;
    }
}

static void grow(struct aps_arena *arena, struct aps_map *map)
{
    struct aps_map old = *map;
    map->capacity = old.capacity ? old.capacity * 4 : FIRST_CAPACITY;
    map->slots = APS_NEW(arena, struct aps_map_slot, map->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].key)
            *find_slot(map, aps_span_of(old.slots[i].key), old.slots[i].hash) = old.slots[i];
}

void *aps_map_get(const struct aps_map *map, struct aps_span key)
{
    return map->count ? find_slot(map, key, aps_map_hash(key))->value : NULL;
}

void aps_map_put(struct aps_arena *arena, struct aps_map *map, const char *key, void *value)
{
    if (map->count * 2 >= map->capacity)
        grow(arena, map);
    uint64_t hash = aps_map_hash(aps_span_of(key));
    struct aps_map_slot *slot = find_slot(map, aps_span_of(key), hash);
    map->count += !slot->key;
    *slot = (struct aps_map_slot){key, hash, value};
}

const char *aps_map_add(struct aps_arena *arena, struct aps_map *map, const char *key)
{
    if (aps_map_get(map, aps_span_of(key)))
        return NULL;
    char *copy = aps_copy_text(arena, key);
    aps_map_put(arena, map, copy, copy);
    return copy;
}

void *aps_map_entry(struct aps_arena *arena, struct aps_map *map, const char *key, size_t size)
{
    void *value = aps_map_get(map, aps_span_of(key));
    if (!value)
        aps_map_put(arena, map, key, value = aps_arena_zeroed(arena, size));
    return value;
}

size_t aps_map_number(struct aps_arena *arena, struct aps_map *map, const char *key)
{
    size_t known = map->count, *number = APS_MAP_ENTRY(arena, map, key, size_t);
    if (map->count > known)
        *number = known;
    return *number;
}
