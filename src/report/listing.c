#include "report/listing.h"

#include <string.h>

#include "base/utf8.h"

/* With escapes in it, a value is longer in the file than in the result. */
static struct aps_span as_written(struct aps_span line, const struct mutation *mutation)
{
    for (int column = 1; column < mutation->at.column && line.length; column++)
        line = aps_span_after(line, aps_utf8_width(line.start));

    bool in_cell =
        mutation->site.kind == APS_SITE_CELL || mutation->site.kind == APS_SITE_TABLE_CELL;
    if (aps_span_starts(line, mutation->original) && !(in_cell && strchr(mutation->original, '\\')))
        return (struct aps_span){line.start, strlen(mutation->original)};

    size_t length = 0;
    while (length < line.length && !(in_cell && line.start[length] == '|'))
        length += line.start[length] == '\\' && length + 1 < line.length ? 2 : 1;
    return aps_trim((struct aps_span){line.start, length});
}

static int by_place(const void *left, const void *right)
{
    const struct mark *a = left, *b = right;
    if (a->written.start != b->written.start)
        return a->written.start < b->written.start ? -1 : 1;
    return a->result < b->result ? -1 : a->result > b->result;
}

struct listing listing_of(struct aps_arena *arena, const struct results *results,
                          const struct source *source)
{
    struct listing listing = {0};
    struct aps_span rest = aps_span_of(source->text), line;
    do {
        aps_span_cut(&rest, '\n', &line);
        line.length -= line.length && line.start[line.length - 1] == '\r';
        *APS_APPEND(arena, listing.lines) = line;
    } while (rest.length);

    for (size_t i = 0; i < results->count; i++) {
        const struct result *result = &results->items[i];
        if (!result_is_from(result, source))
            continue;
        /* After --merge, the file may no longer be the one that was mutated. */
        size_t index = (size_t)result->mutation->at.line - 1;
        index = index < listing.lines.count ? index : listing.lines.count - 1;
        *APS_APPEND(arena, listing.marks) =
            (struct mark){result, index, as_written(listing.lines.items[index], result->mutation)};
    }
    aps_sort(listing.marks.items, listing.marks.count, sizeof *listing.marks.items, by_place);
    return listing;
}
