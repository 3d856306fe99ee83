/* The forker is older than the job, so all that a task points to goes into the shared memory. */
#include <string.h>

#include "runtime/process/forker.h"

struct sharing {
    struct aps_log *log;
    bool fits;
};

static void *share(struct sharing *sharing, const void *bytes, size_t size)
{
    void *copy = sharing->fits ? aps_log_reserve(sharing->log, size) : NULL;
    sharing->fits = copy;
    return copy && size ? memcpy(copy, bytes, size) : copy;
}

static const char *share_text(struct sharing *sharing, const char *text)
{
    return text ? share(sharing, text, strlen(text) + 1) : NULL;
}

static const struct aps_table *share_table(struct sharing *sharing, const struct aps_table *table)
{
    struct aps_table copy = {share(sharing, table->items, table->count * sizeof *table->items),
                             table->count};
    for (size_t r = 0; sharing->fits && r < copy.count; r++) {
        struct aps_cells *row = &copy.items[r];
        row->items = share(sharing, row->items, row->count * sizeof *row->items);
        for (size_t c = 0; sharing->fits && c < row->count; c++)
            row->items[c].text = share_text(sharing, row->items[c].text);
    }
    return share(sharing, &copy, sizeof copy);
}

bool aps_share_task(const struct aps_forker *forker, struct aps_task task)
{
    struct sharing sharing = {forker->log, true};
    task.ir_file.path = share_text(&sharing, task.ir_file.path);
    if (task.changes.count)
        task.changes.items =
            share(&sharing, task.changes.items, task.changes.count * sizeof *task.changes.items);
    for (size_t i = 0; sharing.fits && i < task.changes.count; i++) {
        struct aps_change *change = &task.changes.items[i];
        change->site.key = share_text(&sharing, change->site.key);
        change->text = share_text(&sharing, change->text);
        change->original = share_text(&sharing, change->original);
        if (change->hidden_from.count)
            change->hidden_from.items = share(&sharing, change->hidden_from.items,
                                              change->hidden_from.count * sizeof(size_t));
        if (change->table)
            change->table = share_table(&sharing, change->table);
    }
    forker->exchange->task = task;
    return sharing.fits;
}
