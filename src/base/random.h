/* Hashes and random choices that are the same on every platform. */
#ifndef APS_BASE_RANDOM_H
#define APS_BASE_RANDOM_H

#include "base/text.h"

#define APS_HASH_START UINT64_C(0xCBF29CE484222325)

/* FNV-1a over the text and its terminator, so that "a", "bc" differs from "ab", "c". */
uint64_t aps_hash(uint64_t hash, const char *text);

/* SplitMix64. Any state is a good seed. */
struct aps_random {
    uint64_t state;
};

size_t aps_random_below(struct aps_random *random, size_t bound);
void aps_shuffle(uint64_t seed, void *items, size_t count, size_t item_size);

#endif
