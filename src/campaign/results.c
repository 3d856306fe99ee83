#include "campaign/results.h"

#include <unistd.h>

#include "base/utf8.h"
#include "engine/workdir.h"

/* Past this size the spool takes only the end of a kill's output, which tells of its failure. */
enum { ROOMY_SPOOL = 1 << 30, END_OF_OUTPUT = 1024 };

struct totals results_totals(const struct results *results)
{
    struct totals totals = {.all = results->count};
    for (size_t i = 0; i < results->count; i++) {
        totals.of[results->items[i].status]++;
        totals.reused += results->items[i].reused;
    }
    return totals;
}

void result_reset(struct result *result)
{
    result->status = APS_ERROR;
    result->reason = APS_NO_REASON;
    result->output = result->error = "";
    result->reused = false;
}

bool result_is_undecided(const struct result *result)
{
    return result->status == APS_ERROR && result->reason == APS_NO_REASON;
}

/* What a full disk refuses stays in memory. */
void results_keep_output(struct aps_arena *arena, struct results *results, struct result *result)
{
    struct aps_span output = aps_span_of(result->output ? result->output : "");
    if (output.length == 0) {
        result->output = "";
        return;
    }
    if (results->spooled > ROOMY_SPOOL && result->status == APS_KILLED &&
        output.length > END_OF_OUTPUT)
        output =
            aps_span_after(output, aps_utf8_boundary(output.start, output.length - END_OF_OUTPUT));
    if (!results->spool)
        results->spool = open_unnamed_file(results->work_dir);
    if (!results->spool || pwrite(fileno(results->spool), output.start, output.length,
                                  (off_t)results->spooled) != (ssize_t)output.length) {
        result->output = aps_copy(arena, output);
        return;
    }
    result->output = NULL;
    result->spooled_at = results->spooled;
    result->spooled_length = (uint32_t)output.length;
    results->spooled += output.length;
}

const char *result_output(struct aps_arena *arena, const struct results *results,
                          const struct result *result)
{
    if (result->output || result->spooled_length == 0)
        return result->output ? result->output : "";
    char *text = APS_NEW(arena, char, result->spooled_length + 1);
    if (pread(fileno(results->spool), text, result->spooled_length, (off_t)result->spooled_at) < 0)
        return "[the output was lost]\n";
    return text;
}

void results_close(struct results *results)
{
    if (results->spool)
        fclose(results->spool);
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
