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

static struct aps_cell *share_cells(struct sharing *sharing, const struct aps_cell *cells,
                                    size_t count)
{
    struct aps_cell *copy = share(sharing, cells, count * sizeof *cells);
    for (size_t i = 0; sharing->fits && i < count; i++)
        copy[i].text = share_text(sharing, cells[i].text);
    return copy;
}

static const struct aps_table *share_table(struct sharing *sharing, const struct aps_table *table)
{
    struct aps_table copy = {share(sharing, table->items, table->count * sizeof *table->items),
                             table->count};
    for (struct aps_cells *row = copy.items; sharing->fits && row < copy.items + copy.count; row++)
        row->items = share_cells(sharing, row->items, row->count);
    return share(sharing, &copy, sizeof copy);
}

static const struct aps_example *share_row(struct sharing *sharing, struct aps_example row)
{
    row.values = share_cells(sharing, row.values, row.columns.count);
    return share(sharing, &row, sizeof row);
}

bool aps_share_task(const struct aps_forker *forker, struct aps_task task)
{
    struct sharing sharing = {forker->log, true};
    task.ir_file.path = share_text(&sharing, task.ir_file.path);
    if (!task.ir_file.path)
        task.execution.example = share_row(&sharing, *task.execution.example);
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
