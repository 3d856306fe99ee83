/*
 * Arenas and the lists that grow in them. A function that takes an arena returns memory that
 * belongs to it and lives until aps_arena_release(). Running out of memory ends the program.
 */
#ifndef APS_BASE_MEMORY_H
#define APS_BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

#define APS_COUNT(array) (sizeof(array) / sizeof(array)[0])
#define APS_PRINTF(pattern, first) __attribute__((format(printf, pattern, first)))

/* A zeroed struct is an empty arena. */
struct aps_arena {
    struct aps_block *blocks;
    char *pool;
    size_t pool_size, pool_used;
};

void *aps_arena_zeroed(struct aps_arena *arena, size_t size);
void aps_arena_release(struct aps_arena *arena);

/* Moves all that `from` holds into `arena`, and leaves `from` empty. */
void aps_arena_adopt(struct aps_arena *arena, struct aps_arena *from);

#define APS_NEW(arena, type, count) ((type *)aps_arena_zeroed(arena, sizeof(type) * (count)))

/*
 * A zeroed list is empty. Appending may move the items, and needs the same arena each time. A list
 * that was made from an array has no room to grow in, so never append to one.
 */
#define APS_LIST(type) \
    struct {           \
        type *items;   \
        size_t count;  \
    }

/* Just past the last item. An empty list may have a null pointer, to which nothing may be added. */
#define APS_END(list) ((list).count ? (list).items + (list).count : (list).items)

/* Adds a zeroed item and yields its address. */
#define APS_APPEND(arena, list)                                                                \
    ((list).items = aps_arena_extend(arena, (list).items, (list).count, sizeof *(list).items), \
     &(list).items[(list).count++])

/* Adds copies of the items of another list. */
#define APS_APPEND_ALL(arena, list, more)                     \
    do {                                                      \
        for (size_t item_ = 0; item_ < (more).count; item_++) \
            *APS_APPEND(arena, list) = (more).items[item_];   \
    } while (0)

void *aps_arena_extend(struct aps_arena *arena, void *items, size_t count, size_t item_size);

/* qsort() and bsearch(), for lists that may be empty and so have no items. */
void aps_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));
void *aps_search(const void *key, const void *items, size_t count, size_t size,
                 int (*compare)(const void *, const void *));

/* -1, 0 or 1, as those two expect. */
int aps_compare_sizes(size_t left, size_t right);

/* Returns the result of an allocation, if it has one. */
void *aps_allocated(void *memory);

/* Lets an exit handler tell that the exit is ours. */
bool aps_memory_ran_out(void);

#endif
