#include "campaign/results.h"

#include <string.h>

bool result_is_from(const struct result *result, const struct source *source)
{
    return strcmp(result->mutation->source, source->path) == 0;
}

struct totals results_totals(const struct results *results, const struct source *source)
{
    struct totals totals = {0};
    for (size_t i = 0; i < results->count; i++) {
        if (!source || result_is_from(&results->items[i], source)) {
            totals.all++;
            totals.of[results->items[i].status]++;
            totals.reused += results->items[i].reused;
        }
    }
    return totals;
}

const char *result_output(struct aps_arena *arena, const struct results *results,
                          const struct result *result)
{
    (void)arena;
    (void)results;
    return result->output;
}

void results_skip(struct results *results, enum skip cause)
{
    results->skipped++;
    results->skipped_for[cause]++;
}

size_t shard_start(struct shard shard, size_t index)
{
    return (size_t)(((uint64_t)(index - 1) * shard.selected + shard.count - 1) / shard.count);
}
