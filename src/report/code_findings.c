/* Findings about source mutants: one for each function, whose parts are the things to fix in it. */
#include <string.h>

#include "report/findings.h"
#include "report/listing.h"
#include "report/wording.h"

static bool share_a_function(const struct result *left, const struct result *right)
{
    return strcmp(left->mutation->function, right->mutation->function) == 0;
}

/* IDs are in reading order, so unreached neighbours are a block. Others are taken line by line. */
static bool belongs_to(const struct finding *part, const struct result *result)
{
    const struct result *last = part->members.items[part->members.count - 1];
    if ((last->reason == APS_UNREACHED) != (result->reason == APS_UNREACHED))
        return false;
    if (result->reason == APS_UNREACHED)
        return !result->function_is_reached || result->mutation->id == last->mutation->id + 1;
    return result->mutation->at.line == last->mutation->at.line;
}

static const struct execution_name *nearest_to(const struct result *result)
{
    if (result->reached_by.count)
        return result->reached_by.items[0];
    return result->killed_by && result->killed_by->source ? result->killed_by : NULL;
}

/* A missing check is worse than a missing row, and `<=` for `<` says more than `if (0)` does. */
static int weight_of(const struct result *result)
{
    return 2 * (result->reason == APS_UNNOTICED) + !fixes_a_condition(result->mutation);
}

static void add_survivor(struct aps_arena *arena, struct finding *function,
                         const struct result *result, const struct execution_name *nearest)
{
    struct findings *parts = &function->parts;
    if (parts->count == 0 || !belongs_to(&parts->items[parts->count - 1], result))
        APS_APPEND(arena, *parts);
    struct finding *part = &parts->items[parts->count - 1];
    if (!part->result ||
        (result->reason != APS_UNREACHED && weight_of(result) > weight_of(part->result))) {
        part->result = result;
        part->nearest = nearest;
    }
    *APS_APPEND(arena, part->members) = *APS_APPEND(arena, function->members) = result;
}

static const char *changed_line(struct aps_arena *arena, const struct listing *listing,
                                const struct result *result)
{
    struct mark mark = listing_mark(listing, result);
    struct aps_span line = listing->lines.items[mark.line];
    if (result->reason == APS_UNREACHED)
        return aps_copy(arena, aps_trim(line));
    struct aps_span before = aps_trim_left(aps_span_between(line.start, mark.written.start));
    struct aps_span after =
        aps_span_between(mark.written.start + mark.written.length, line.start + line.length);
    const char *change = result->mutation->mutated;
    if (removes_a_statement(result->mutation))
        change = aps_format(arena, "/* %.*s */", APS_SPAN_ARGS(mark.written));
    return aps_format(arena, "%.*s%s%.*s", APS_SPAN_ARGS(before), change, APS_SPAN_ARGS(after));
}

static void word_part(struct aps_arena *arena, const struct results *results, struct finding *part)
{
    const struct result *result = part->result;
    size_t count = part->members.count;
    int first = result->mutation->at.line, last = part->members.items[count - 1]->mutation->at.line;
    const char *extent = "";
    if (last > first)
        extent = aps_format(arena, "; %zu mutants, down to line %d", count, last);
    else if (count > 1)
        extent = aps_format(arena, "; %zu mutants on this line", count);
    part->text =
        aps_format(arena, "%s (%s, %s%s)", explain(arena, results, result),
                   mutation_id(arena, result->mutation), aps_reason_name(result->reason), extent);
}

/* Features seldom mean to notice a leak. */
static bool only_leaks(const struct finding *part)
{
    struct aps_span original = aps_span_of(part->result->mutation->original);
    return aps_span_starts(original, "free(") || aps_span_starts(original, "close(") ||
           aps_span_starts(original, "fclose(");
}

static int leaks_last(const void *left, const void *right)
{
    int order = only_leaks(left) - only_leaks(right);
    return order ? order : compare_findings(left, right);
}

static void word_function(struct aps_arena *arena, const struct results *results,
                          const struct listing *listing, struct finding *function, size_t mutants)
{
    struct findings parts = function->parts;
    aps_sort(parts.items, parts.count, sizeof *parts.items, leaks_last);
    for (size_t i = 0; i < parts.count; i++) {
        word_part(arena, results, &parts.items[i]);
        parts.items[i].code = changed_line(arena, listing, parts.items[i].result);
    }
    function->result = parts.items[0].result;
    function->title = aps_format(arena, "In function '%s'", function->result->mutation->function);
    function->text = aps_format(arena, "%zu of %zu mutant%s survived", function->members.count,
                                mutants, aps_plural(mutants));
}

/* For a function that nothing calls, the nearest scenario is one that runs its neighbour. */
static void add_file(struct aps_arena *arena, const struct results *results,
                     const struct file *file, struct findings *findings)
{
    struct result_list all = file->results;
    const struct execution_name *nearest = NULL;
    for (size_t i = 0; i < all.count && !nearest; i++)
        nearest = nearest_to(all.items[i]);

    struct listing listing = listing_of(arena, file->source, (struct result_list){0});
    for (size_t first = 0, end = 0; first < all.count; first = end) {
        struct finding function = {0};
        for (; end < all.count && share_a_function(all.items[first], all.items[end]); end++) {
            if (nearest_to(all.items[end]))
                nearest = nearest_to(all.items[end]);
            if (all.items[end]->status == APS_SURVIVED)
                add_survivor(arena, &function, all.items[end], nearest);
        }
        if (function.members.count == 0)
            continue;
        word_function(arena, results, &listing, &function, end - first);
        *APS_APPEND(arena, *findings) = function;
    }
}

struct findings code_findings(struct aps_arena *arena, const struct results *results)
{
    struct findings findings = {0};
    struct files files = files_of(arena, results);
    for (size_t i = 0; i < files.count; i++)
        if (files.items[i].totals.of[APS_SURVIVED])
            add_file(arena, results, &files.items[i], &findings);
    aps_sort(findings.items, findings.count, sizeof *findings.items, compare_findings);
    return findings;
}
