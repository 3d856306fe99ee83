#include "base/random.h"

uint64_t aps_hash(uint64_t hash, const char *text)
{
    do
        hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001B3);
    while (*text++);
    return hash;
}

size_t aps_random_below(struct aps_random *random, size_t bound)
{
    uint64_t bits = random->state += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return (size_t)((bits ^ bits >> 31) % bound);
}

void aps_shuffle(uint64_t seed, void *items, size_t count, size_t item_size)
{
    struct aps_random random = {seed};
    for (; count > 1; count--) {
        char *last = (char *)items + (count - 1) * item_size;
        char *chosen = (char *)items + aps_random_below(&random, count) * item_size;
        for (size_t i = 0; i < item_size; i++) {
            char kept = last[i];
            last[i] = chosen[i];
            chosen[i] = kept;
        }
    }
}
