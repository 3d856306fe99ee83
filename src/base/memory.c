#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Pools start small: around a fork(), each page that is touched has to be copied. */
enum { FIRST_POOL = 512, LARGEST_POOL = 64 * 1024 };

/* Pooling hides overruns from a sanitizer, so the fuzzers turn it off. */
#ifndef APS_LARGEST_POOLED
#define APS_LARGEST_POOLED FIRST_POOL
#endif

struct aps_block {
    struct aps_block *newer, *older;
    max_align_t bytes[];
};

static bool ran_out;

void *aps_allocated(void *memory)
{
    if (memory)
        return memory;
    ran_out = true;
    fputs("error: out of memory\n", stderr);
    exit(1);
}

bool aps_memory_ran_out(void)
{
    return ran_out;
}

static void *relink(struct aps_arena *arena, struct aps_block *block)
{
    if (block->older)
        block->older->newer = block;
    if (block->newer)
        block->newer->older = block;
    else
        arena->blocks = block;
    return block->bytes;
}

static void *add_block(struct aps_arena *arena, size_t size)
{
    struct aps_block *block = aps_allocated(malloc(sizeof *block + size));
    block->newer = NULL;
    block->older = arena->blocks;
    return relink(arena, block);
}

static void *resize_block(struct aps_arena *arena, void *bytes, size_t size)
{
    void *block = (char *)bytes - offsetof(struct aps_block, bytes);
    return relink(arena, aps_allocated(realloc(block, sizeof(struct aps_block) + size)));
}

static void *allocate(struct aps_arena *arena, size_t size)
{
    if (size > APS_LARGEST_POOLED)
        return add_block(arena, size);

    /* A type's size is a multiple of its alignment, so the lowest set bit is enough. */
    size_t bits = size | _Alignof(max_align_t);
    size_t alignment = bits & -bits;
    size_t start = (arena->pool_used + alignment - 1) & -alignment;
    if (!arena->pool || start + size > arena->pool_size) {
        if (arena->pool_size < LARGEST_POOL)
            arena->pool_size = arena->pool ? 2 * arena->pool_size : FIRST_POOL;
        arena->pool = add_block(arena, arena->pool_size);
        start = 0;
    }
    arena->pool_used = start + size;
    return arena->pool + start;
}

void *aps_arena_zeroed(struct aps_arena *arena, size_t size)
{
    return memset(allocate(arena, size), 0, size);
}

/* A list's capacity is its count rounded up to a power of two, so it need not be stored. */
void *aps_arena_extend(struct aps_arena *arena, void *items, size_t count, size_t item_size)
{
    size_t used = count * item_size;
    bool full = (count & (count - 1)) == 0;

    if (count == 0)
        items = allocate(arena, item_size);
    else if (full && used > APS_LARGEST_POOLED)
        items = resize_block(arena, items, 2 * used);
    else if (full)
        items = memcpy(allocate(arena, 2 * used), items, used);
    memset((char *)items + used, 0, item_size);
    return items;
}

void aps_arena_release(struct aps_arena *arena)
{
    while (arena->blocks) {
        struct aps_block *older = arena->blocks->older;
        free(arena->blocks);
        arena->blocks = older;
    }
    *arena = (struct aps_arena){0};
}

void aps_arena_adopt(struct aps_arena *arena, struct aps_arena *from)
{
    while (from->blocks) {
        struct aps_block *block = from->blocks;
        from->blocks = block->older;
        block->newer = NULL;
        block->older = arena->blocks;
        relink(arena, block);
    }
    *from = (struct aps_arena){0};
}

void aps_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, size, compare);
}

void *aps_search(const void *key, const void *items, size_t count, size_t size,
                 int (*compare)(const void *, const void *))
{
    return count ? bsearch(key, items, count, size, compare) : NULL;
}

int aps_compare_sizes(size_t left, size_t right)
{
    return (left > right) - (left < right);
}
