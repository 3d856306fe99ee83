/* Writes new rows as a unified diff. */
#ifndef APS_SUGGEST_PATCH_H
#define APS_SUGGEST_PATCH_H

#include "suggest/rows.h"

struct addition {
    const struct row *row;
    const char *comment; /* one line */
};

/* `text` is the whole file. Each row goes below its parent, and its table is widened to fit. */
void write_patch(FILE *out, const char *path, const char *text, const struct addition *additions,
                 size_t count);

/* As in `| 1 | 2 |`, with the columns in the table's order. */
const char *row_text(struct aps_arena *arena, const struct row *row);

/* Of the row's parent. */
int row_line(const struct row *row);

#endif
