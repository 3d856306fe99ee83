/* Data tables and doc strings, as handlers see them. */
#include <string.h>

#include "runtime/step.h"

static struct aps_table ask_for_table(aps_step *step)
{
    const struct aps_feature_step *written = step->current.binding.step;
    step->current.asked_for_table = true;
    return written ? written->table : (struct aps_table){0};
}

size_t aps_table_rows(aps_step *step)
{
    return ask_for_table(step).count;
}

size_t aps_table_columns(aps_step *step)
{
    struct aps_table table = ask_for_table(step);
    return table.count ? table.items[0].count : 0;
}

const char *aps_table_cell(aps_step *step, size_t row, size_t column)
{
    size_t rows = aps_table_rows(step), columns = aps_table_columns(step);
    if (row >= rows || column >= columns)
        aps_reject(step, "missing value: a table of %zu by %zu cells has none at [%zu][%zu]", rows,
                   columns, row, column);
    return aps_read_text_of(step, &ask_for_table(step).items[row].items[column].text);
}

static void note_header_use(const aps_step *step)
{
    struct aps_steps own = step->task->execution.scenario->steps;
    for (size_t i = 0; step->task->used_header && i < own.count; i++)
        if (&own.items[i] == step->current.binding.step)
            step->task->used_header[i] = true;
}

/* After the last row the cursor is off the table, and a second loop starts from the top. */
bool aps_next_row(aps_step *step)
{
    size_t rows = aps_table_rows(step), *row = &step->current.row;
    if (*row == 0 && rows > 0)
        note_header_use(step);
    *row = *row + 1 < rows ? *row + 1 : 0;
    if (!step->record->progress.failure)
        step->record->progress.table_row = *row;
    return *row > 0;
}

const struct aps_cell *aps_cell_under_cursor(aps_step *step, const char *name)
{
    if (step->current.row == 0)
        return NULL;
    struct aps_table table = step->current.binding.step->table;
    const struct aps_cell *found = NULL;
    for (size_t column = 0; column < table.items[0].count; column++) {
        const char *const *heading = &table.items[0].items[column].text;
        if (strcmp(strchr(*heading, '<') ? aps_read_text_of(step, heading) : *heading, name) != 0)
            continue;
        if (found)
            aps_reject(step, "the table has two columns named '%s'", name);
        found = &table.items[step->current.row].items[column];
    }
    return found;
}

const char *aps_doc_string(aps_step *step)
{
    const struct aps_feature_step *written = step->current.binding.step;
    step->current.asked_for_doc_string = true;
    return written && written->doc_string.text ? aps_read_text_of(step, &written->doc_string.text)
                                               : NULL;
}
