/* What stderr says after the report: the findings, and then what the score leaves out. */
#include "report/findings.h"
#include "report/report.h"
#include "report/wording.h"

static void put_findings(FILE *out, struct findings findings,
                         void (*put)(struct aps_diagnostics *, struct aps_position, const char *,
                                     ...))
{
    for (size_t i = 0; i < findings.count; i++) {
        const struct mutation *mutation = findings.items[i].result->mutation;
        put(&(struct aps_diagnostics){.path = mutation->source, .out = out}, mutation->at, "%s",
            findings.items[i].text);
    }
}

static void put_weak_kills(FILE *out, const struct results *results)
{
    size_t kills = 0, invalid = 0, undefined = 0, respaced = 0;
    for (size_t i = 0; i < results->count; i++) {
        const struct result *result = &results->items[i];
        if (result->status != APS_KILLED)
            continue;
        kills++;
        if (result->reason == APS_INVALID_VALUE)
            invalid++;
        else if (result->reason == APS_UNDEFINED_STEP)
            undefined++;
        else if (mutation_respaces_list(result->mutation))
            respaced++;
    }
    if (invalid + undefined + respaced == 0)
        return;

    fprintf(out, "%zu of %zu kills prove less, as the value ", invalid + undefined + respaced,
            kills);
    fprintf(out, "%s refused before it could have an effect: %zu invalid-value, %zu undefined-step",
            respaced ? "was, or may have been," : "was", invalid, undefined);
    if (respaced)
        fprintf(out, ", %zu re-spaced list%s (--dialect full keeps a list's spacing)", respaced,
                aps_plural(respaced));
    putc('\n', out);
}

void report_advice(FILE *out, const struct results *results)
{
    struct aps_arena arena = {0};
    struct findings findings = survivor_findings(&arena, results);
    put_findings(out, findings, aps_warn);
    put_findings(out, edge_findings(&arena, results), aps_note);
    put_weak_kills(out, results);

    struct aps_strings lines = caveats(&arena, results);
    for (size_t i = 0; i < lines.count; i++)
        fprintf(out, "%s\n", lines.items[i]);
    if (results->stop)
        fprintf(out, "the run %s, and what it had not decided by then counts as an error\n",
                stop_in_a_word(results->stop));
    if (findings.count && results->replay)
        fprintf(out, "To replay a survivor:\n  %s --only %s\n", results->replay,
                mutation_id(&arena, findings.items[0].result->mutation));
    aps_arena_release(&arena);
}
