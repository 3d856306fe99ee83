#include "report/listing.h"

#include <string.h>

#include "base/utf8.h"
#include "gherkin/gherkin.h"

/* With escapes in it, a value is longer in the file than in the result. */
static struct aps_span as_written(struct aps_span line, const struct mutation *mutation)
{
    if (mutation->site.kind == APS_SITE_SCENARIO && !mutation->function)
        return aps_trim(line);
    if (mutation->site.kind == APS_SITE_TABLE)
        return aps_span_after(line, line.length);
    line = aps_from_column(line, mutation->at.column);

    bool in_cell =
        mutation->site.kind == APS_SITE_CELL || mutation->site.kind == APS_SITE_TABLE_CELL;
    if (aps_span_starts(line, mutation->original) && !(in_cell && strchr(mutation->original, '\\')))
        return (struct aps_span){line.start, strlen(mutation->original)};

    size_t length = 0;
    while (length < line.length && !(in_cell && line.start[length] == '|'))
        length += line.start[length] == '\\' && length + 1 < line.length ? 2 : 1;
    return aps_trim((struct aps_span){line.start, length});
}

struct mark listing_mark(const struct listing *listing, const struct result *result)
{
    /* Shards of the first release do not say which text they ran on. */
    size_t index = (size_t)result->mutation->at.line - 1;
    index = index < listing->lines.count ? index : listing->lines.count - 1;
    return (struct mark){result, index, as_written(listing->lines.items[index], result->mutation)};
}

static int by_place(const void *left, const void *right)
{
    static const int ranks[APS_STATUS_COUNT] = {[APS_ERROR] = 1, [APS_KILLED] = 2};
    const struct mark *a = left, *b = right;
    if (a->written.start != b->written.start)
        return a->written.start < b->written.start ? -1 : 1;
    if (a->result->status != b->result->status)
        return ranks[a->result->status] - ranks[b->result->status];
    return aps_compare_sizes(a->result->mutation->id, b->result->mutation->id);
}

struct listing listing_of(struct aps_arena *arena, const struct source *source,
                          struct result_list marked)
{
    struct listing listing = {0};
    struct aps_span rest = aps_span_of(source->text ? source->text : ""), line;
    do {
        aps_span_cut(&rest, '\n', &line);
        line.length -= line.length && line.start[line.length - 1] == '\r';
        *APS_APPEND(arena, listing.lines) = line;
    } while (rest.length);

    for (size_t i = 0; i < marked.count; i++)
        *APS_APPEND(arena, listing.marks) = listing_mark(&listing, marked.items[i]);
    aps_sort(listing.marks.items, listing.marks.count, sizeof *listing.marks.items, by_place);
    return listing;
}

/* The tags and comments just above a title belong to it. */
static size_t start_of_title(const struct listing *listing, struct aps_position title)
{
    size_t start = (size_t)title.line - 1;
    if (start >= listing->lines.count)
        return listing->lines.count;
    for (; start > 1; start--) {
        struct aps_span above = aps_trim_left(listing->lines.items[start - 1]);
        if (!aps_span_starts(above, "@") && !aps_span_starts(above, "#"))
            break;
    }
    return start;
}

static int by_start(const void *left, const void *right)
{
    return aps_compare_sizes(((const struct block *)left)->start,
                             ((const struct block *)right)->start);
}

static void find_scenarios(struct aps_arena *arena, const struct listing *listing,
                           const struct source *source, enum aps_dialect dialect,
                           struct blocks *blocks)
{
    struct aps_diagnostics silent = {.path = source->path, .keeper = arena};
    const struct aps_feature *feature = gherkin_parse(arena, source->text, dialect, &silent);
    for (size_t i = 0; feature && i < feature->rules.count; i++)
        *APS_APPEND(arena, *blocks) = (struct block){
            .start = start_of_title(listing, feature->rules.items[i].at), .is_rule = true};
    for (size_t i = 0; feature && i < feature->scenarios.count; i++)
        APS_APPEND(arena, *blocks)->start = start_of_title(listing, feature->scenarios.items[i].at);
    aps_sort(blocks->items, blocks->count, sizeof *blocks->items, by_start);
}

/* Nearly every style ends a function with a brace in the first column. Others get larger blocks. */
static void find_functions(struct aps_arena *arena, const struct listing *listing,
                           struct blocks *blocks)
{
    APS_APPEND(arena, *blocks)->start = 0;
    for (size_t i = 1; i < listing->lines.count; i++)
        if (aps_span_starts(listing->lines.items[i - 1], "}"))
            APS_APPEND(arena, *blocks)->start = i;
}

struct blocks listing_blocks(struct aps_arena *arena, const struct listing *listing,
                             const struct source *source, enum aps_dialect dialect)
{
    struct blocks blocks = {0};
    APS_APPEND(arena, blocks)->start = 0;
    if (source->is_code)
        find_functions(arena, listing, &blocks);
    else
        find_scenarios(arena, listing, source, dialect, &blocks);

    size_t end = listing->lines.count, rule_end = end;
    for (size_t i = blocks.count; i-- > 0;) {
        struct block *block = &blocks.items[i];
        block->end = end;
        block->scope_end = block->is_rule ? rule_end : end;
        end = block->start;
        rule_end = block->is_rule ? end : rule_end;
    }
    blocks.items[0].scope_end = listing->lines.count;
    return blocks;
}
