#include "campaign/progress.h"

#define LIVE_INTERVAL (100 * APS_MILLISECOND)
#define PLAIN_INTERVAL (30 * APS_SECOND)
#define ERASE_LINE "\r\033[K"

void progress_init(struct progress *progress, FILE *out, bool live, int64_t now)
{
    *progress =
        (struct progress){.out = out, .live = live, .due = live ? now : now + PLAIN_INTERVAL};
}

void progress_count_from(struct progress *progress, size_t total, int64_t now)
{
    progress->total = total;
    progress->started = now;
    if (progress->live)
        progress->due = now;
}

static void put_counts(const struct progress *progress, int64_t now)
{
    const size_t *counts = progress->counts;
    size_t done = counts[APS_KILLED] + counts[APS_SURVIVED] + counts[APS_ERROR];
    fprintf(progress->out, "%zu/%zu: %zu killed, %zu survived, %zu error%s", done, progress->total,
            counts[APS_KILLED], counts[APS_SURVIVED], counts[APS_ERROR],
            aps_plural(counts[APS_ERROR]));
    if (done == 0)
        return;
    int64_t left =
        aps_time_times((now - progress->started) / (int64_t)done, progress->total - done);
    long long seconds = left / APS_SECOND + (left % APS_SECOND > 0);
    fprintf(progress->out, "; %lld:%02lld left", seconds / 60, seconds % 60);
}

int64_t progress_show(struct progress *progress, int64_t now)
{
    if (now < progress->due)
        return progress->due;
    progress_clear(progress);
    if (progress->total)
        put_counts(progress, now);
    else
        fputs("running the unmutated features", progress->out);
    if (!progress->live)
        putc('\n', progress->out);
    progress->on_screen = progress->live;
    progress->due = now + (progress->live ? LIVE_INTERVAL : PLAIN_INTERVAL);
    return progress->due;
}

void progress_clear(struct progress *progress)
{
    if (progress->on_screen)
        fputs(ERASE_LINE, progress->out);
    progress->on_screen = false;
}
