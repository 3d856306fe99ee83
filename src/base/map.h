/* A hash table from strings to pointers, in an arena. */
#ifndef APS_BASE_MAP_H
#define APS_BASE_MAP_H

#include "base/text.h"

/* A zeroed struct is empty. */
struct aps_map {
    struct aps_map_slot *slots;
    size_t capacity, count;
};

/* NULL if the key is not there. */
void *aps_map_get(const struct aps_map *map, struct aps_span key);

/* The key is borrowed, and `value` is not NULL. An earlier value is replaced. */
void aps_map_put(struct aps_arena *arena, struct aps_map *map, const char *key, void *value);

/* For a map that serves as a set. Returns its copy of the key, or NULL if it had that already. */
const char *aps_map_add(struct aps_arena *arena, struct aps_map *map, const char *key);

/* The key's value, which is made, zeroed, if there is none yet. The key is borrowed. */
#define APS_MAP_ENTRY(arena, map, key, type) ((type *)aps_map_entry(arena, map, key, sizeof(type)))
void *aps_map_entry(struct aps_arena *arena, struct aps_map *map, const char *key, size_t size);

/* Numbers the distinct keys from 0, as they come. For a map that is used for nothing else. */
size_t aps_map_number(struct aps_arena *arena, struct aps_map *map, const char *key);

uint64_t aps_map_hash(struct aps_span key);

#endif
