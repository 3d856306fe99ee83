/*
 * The text report. The spec gives each survivor and each error its details. Where one fault makes
 * hundreds of them, as in a run that probes or that mutates code, only one of a kind has those.
 */
#include <string.h>

#include "base/escape.h"
#include "report/findings.h"
#include "report/report.h"
#include "report/wording.h"

static void put_line(FILE *out, const char *before, const char *text)
{
    fputs(before, out);
    aps_put_visible(out, text);
    putc('\n', out);
}

static void put_result(FILE *out, const struct results *results, const struct result *result,
                       bool with_details)
{
    struct aps_arena arena = {0};
    fprintf(out, "%-8s ", aps_status_name(result->status));
    put_line(out, "", describe(&arena, result->mutation));
    if (with_details) {
        fputs(result_particulars(&arena, result), out);
        if (*result->error)
            put_line(out, "  error: ", result->error);
        const char *output = result_output(&arena, results, result);
        fputs(*output ? "  output:\n" : "", out);
        aps_put_lines(out, "", output);
    }
    aps_arena_release(&arena);
}

/* A flag for each result. */
static const bool *choose_detailed(struct aps_arena *arena, const struct results *results)
{
    bool *chosen = APS_NEW(arena, bool, results->count);
    bool wants_all = results->narrowing.by_id || !(results->probing || results->of_source);
    struct aps_map errors = {0};
    for (size_t i = 0; i < results->count; i++) {
        const struct result *result = &results->items[i];
        bool is_new = result->status == APS_ERROR && aps_map_add(arena, &errors, result->error);
        chosen[i] = wants_all ? result->status != APS_KILLED : is_new;
    }
    struct findings findings =
        results->probing ? value_findings(arena, results) : (struct findings){0};
    for (size_t i = 0; i < findings.count; i++)
        chosen[findings.items[i].result - results->items] |= !findings.items[i].is_edge;
    return chosen;
}

void report_text(FILE *out, const struct results *results)
{
    struct aps_arena arena = {0};
    struct totals totals = results_totals(results);
    fprintf(out, "total=%zu killed=%zu survived=%zu errors=%zu\n", totals.all,
            totals.of[APS_KILLED], totals.of[APS_SURVIVED], totals.of[APS_ERROR]);

    const bool *detailed = choose_detailed(&arena, results);
    for (size_t i = 0; i < results->count; i++) {
        const char *source = results->items[i].mutation->source;
        if (!results->of_source && results->sources.count > 1 &&
            (i == 0 || strcmp(source, results->items[i - 1].mutation->source) != 0))
            put_line(out, "feature ", source);
        if (!results->of_source || results->narrowing.by_id || detailed[i])
            put_result(out, results, &results->items[i], detailed[i]);
    }
    aps_arena_release(&arena);
}

void list_text(FILE *out, const struct results *results)
{
    for (size_t i = 0; i < results->count; i++) {
        struct aps_arena arena = {0};
        const struct result *result = &results->items[i];
        const struct mutation *mutation = result->mutation;
        const char *names = probe_names(&arena, result, false);
        fprintf(out, "%s ", mutation_id(&arena, mutation));
        put_line(out, "",
                 mutation->is_probed
                     ? aps_format(&arena, "%s: %s (%s%s%s)", mutation->path, mutation->original,
                                  role_name(result->role), *names ? ": " : "", names)
                     : describe(&arena, mutation));
        aps_arena_release(&arena);
    }
}
