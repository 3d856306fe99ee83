#include "campaign/progress.h"

#include <inttypes.h>

#define LIVE_INTERVAL (100 * APS_MILLISECOND)
#define PLAIN_INTERVAL (30 * APS_SECOND)
#define ERASE_LINE "\r\033[K"

void progress_init(struct progress *progress, FILE *out, bool is_terminal, int64_t status_interval,
                   int64_t now)
{
    *progress = (struct progress){
        .out = out, .style = PROGRESS_PLAIN, .interval = PLAIN_INTERVAL, .run_started = now};
    if (status_interval) {
        progress->style = status_interval == APS_NEVER ? PROGRESS_SILENT : PROGRESS_STATUS;
        progress->interval = status_interval;
    } else if (is_terminal) {
        progress->style = PROGRESS_LIVE;
        progress->interval = LIVE_INTERVAL;
    }
    progress->due = progress->style == PROGRESS_LIVE ? now : aps_time_sum(now, progress->interval);
}

static size_t completed(const struct progress *progress)
{
    const size_t *counts = progress->counts;
    return counts[APS_KILLED] + counts[APS_SURVIVED] + counts[APS_ERROR];
}

static void put_status(const struct progress *progress, int64_t now)
{
    const size_t *counts = progress->counts;
    fprintf(progress->out,
            "status elapsed=%" PRId64 "ms total=%zu completed=%zu running=%zu killed=%zu "
            "survived=%zu errors=%zu skipped_scenarios=%zu skipped_mutations=%zu\n",
            (now - progress->run_started) / APS_MILLISECOND, progress->total, completed(progress),
            progress->running, counts[APS_KILLED], counts[APS_SURVIVED], counts[APS_ERROR],
            progress->reused_scenarios, progress->reused);
}

static void put_counts(const struct progress *progress, int64_t now)
{
    const size_t *counts = progress->counts;
    size_t done = completed(progress);
    if (!progress->counting_started) {
        fputs("running the unmutated features", progress->out);
        return;
    }
    fprintf(progress->out, "%zu/%zu: %zu killed, %zu survived, %zu error%s", done, progress->total,
            counts[APS_KILLED], counts[APS_SURVIVED], counts[APS_ERROR],
            aps_plural(counts[APS_ERROR]));
    if (done <= progress->reused)
        return;
    int64_t each = (now - progress->counting_started) / (int64_t)(done - progress->reused);
    int64_t left = aps_time_times(each, progress->total - done);
    long long seconds = left / APS_SECOND + (left % APS_SECOND > 0);
    fprintf(progress->out, "; %lld:%02lld left", seconds / 60, seconds % 60);
}

void progress_begin(struct progress *progress, size_t total, int64_t now)
{
    progress->total = total;
    progress->has_begun = true;
    if (progress->style == PROGRESS_STATUS)
        put_status(progress, now);
}

void progress_count_from(struct progress *progress, size_t total, int64_t now)
{
    if (!progress->has_begun)
        progress_begin(progress, total, now);
    progress->total = total;
    progress->counting_started = now;
    if (progress->style == PROGRESS_LIVE)
        progress->due = now;
}

void progress_end(struct progress *progress, int64_t now)
{
    progress_clear(progress);
    if (progress->style == PROGRESS_STATUS && progress->has_begun)
        put_status(progress, now);
}

void progress_silence(struct progress *progress)
{
    progress->style = PROGRESS_SILENT;
    progress->due = APS_NEVER;
}

int64_t progress_show(struct progress *progress, int64_t now)
{
    if (now < progress->due)
        return progress->due;
    progress_clear(progress);
    if (progress->style == PROGRESS_STATUS)
        put_status(progress, now);
    else
        put_counts(progress, now);
    if (progress->style == PROGRESS_PLAIN)
        putc('\n', progress->out);
    progress->on_screen = progress->style == PROGRESS_LIVE;
    progress->due = aps_time_sum(now, progress->interval);
    return progress->due;
}

void progress_clear(struct progress *progress)
{
    if (progress->on_screen)
        fputs(ERASE_LINE, progress->out);
    progress->on_screen = false;
}
