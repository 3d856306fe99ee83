/* The top of the page. A score stands there only if the suite passed and the run came to its end.
 */
#include "report/html.h"
#include "report/wording.h"

static void put_headline(FILE *out, const struct results *results, struct totals totals)
{
    /* A run that is cut short during its baselines is incomplete, though nothing failed. */
    if (results->breakages.count || (results->incomplete && !results->stop)) {
        fputs("<p class=\"headline error\"><strong>The suite is broken</strong></p>\n"
              "<p>It fails with nothing changed, so there is no score.</p>\n",
              out);
    } else if (results->stop) {
        fprintf(out,
                "<p class=\"headline error\"><strong>The run %s</strong></p>\n"
                "<p>What it had not decided by then counts as an error, so there is no "
                "score.</p>\n",
                stop_in_a_word(results->stop));
    } else if (totals.all == 0) {
        fprintf(out, "<p class=\"headline\"><strong>Nothing to %s</strong></p>\n",
                results->probing ? "probe" : "mutate");
    } else {
        size_t per_mille = totals.of[APS_KILLED] * 1000 / totals.all; /* so 100% means all */
        fprintf(out, "<p class=\"headline\"><strong>%zu.%zu%%</strong> killed</p>\n",
                per_mille / 10, per_mille % 10);
    }
}

static void put_breakage(FILE *out, struct aps_arena *arena, const struct breakage *breakage)
{
    html_text(out, "<div class=\"notice error breakage\"><p><b>", breakage_title(arena, breakage),
              "</b></p>");
    if (breakage->step)
        html_text(out, "<p><code>", breakage->step, "</code></p>");
    if (breakage->message)
        html_text(out, "<pre>", breakage->message, "</pre>");
    if (breakage->output && *breakage->output) {
        fprintf(out, "<details%s><summary>Output</summary>", breakage->step ? "" : " open");
        html_text(out, "<pre>", breakage->output, "</pre></details>");
    }
    fputs("</div>\n", out);
}

static void put_counts(FILE *out, struct aps_arena *arena, const struct results *results,
                       struct totals totals)
{
    fprintf(out, "<p class=\"counts\">%zu %s%s:", totals.all, result_noun(results),
            aps_plural(totals.all));
    for (enum aps_status status = 0; status < APS_STATUS_COUNT; status++)
        fprintf(out, " <span class=\"key %s\">%zu %s%s</span>", aps_status_name(status),
                totals.of[status], aps_status_name(status),
                status == APS_ERROR ? aps_plural(totals.of[status]) : "");
    fputs("</p>\n", out);

    struct aps_strings lines = caveats(arena, results);
    for (size_t i = 0; i < lines.count; i++)
        html_text(out, "<p><small>", lines.items[i], "</small></p>\n");
}

static void put_narrowing(FILE *out, struct aps_arena *arena, const struct results *results)
{
    struct narrowing narrowing = results->narrowing;
    struct aps_strings limits = {0};
    if (results->shard.count > 1)
        aps_strings_add(
            arena, &limits,
            aps_format(arena, "shard %zu of %zu", results->shard.index, results->shard.count));
    if (narrowing.tags)
        aps_strings_add(arena, &limits, aps_format(arena, "the tags %s", narrowing.tags));
    if (narrowing.by_line)
        aps_strings_add(arena, &limits, "the lines given as path:LINE");
    if (narrowing.by_id)
        aps_strings_add(arena, &limits, "the IDs given to --only");
    if (limits.count == 0)
        return;
    fputs("<p class=\"notice partial\"><b>This run is partial.</b> It was limited to", out);
    for (size_t i = 0; i < limits.count; i++)
        html_text(out, i ? ", and to " : " ", limits.items[i], "");
    fputs(".</p>\n", out);
}

void html_summary(FILE *out, const struct results *results)
{
    struct aps_arena arena = {0};
    struct totals totals = results_totals(results, NULL);
    put_headline(out, results, totals);
    for (size_t i = 0; i < results->breakages.count; i++)
        put_breakage(out, &arena, &results->breakages.items[i]);
    put_counts(out, &arena, results, totals);
    put_narrowing(out, &arena, results);
    aps_arena_release(&arena);
}
