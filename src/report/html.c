/*
 * The HTML report, which is one offline page: the score, the findings, an overview, and the files.
 * templates/report.html has its style and its script. All else is markup that is written here, so
 * no user's text ever becomes part of that script.
 */
#include <string.h>

#include "generate/generate.h"
#include "generate/templates.h"
#include "report/findings.h"
#include "report/html_file.h"
#include "report/quote.h"
#include "report/report.h"
#include "report/wording.h"

enum {
    FINDINGS_OPEN = 3,
    FINDINGS_IN_SIGHT = 10,
    PARTS_IN_SIGHT = 3,
    MOST_LINKS = 20,
    CAVEATS_IN_SIGHT = 5,
    LONGEST_OUTPUT = 8000,
};

/* There is a score only if the suite passed and the run came to its end. Otherwise, why not. */
struct headline {
    const char *strong, *rest, *apology;
};

static struct headline headline_of(struct aps_arena *arena, const struct results *results,
                                   struct totals totals)
{
    /* A run that is cut short during its baselines is incomplete, though nothing failed. */
    if (results->breakages.count || (results->incomplete && !results->stop))
        return (struct headline){"The suite is broken", "", "It fails with nothing changed"};
    if (results->stop)
        return (struct headline){aps_format(arena, "The run %s", stop_in_a_word(results->stop)), "",
                                 "What it had not decided by then counts as an error"};
    if (totals.all == 0)
        return (struct headline){results->probing ? "Nothing to probe" : "Nothing to mutate", "",
                                 NULL};
    size_t per_mille = totals.of[APS_KILLED] * 1000 / totals.all; /* so that 100% means all */
    return (struct headline){aps_format(arena, "%zu.%zu%%", per_mille / 10, per_mille % 10),
                             " killed", NULL};
}

static void put_breakage(const struct page *page, struct aps_arena *arena,
                         const struct breakage *breakage)
{
    FILE *out = page->out;
    fputs("<div class=\"notice error breakage\"><p><b>", out);
    html_link(page, breakage->source, breakage->row_line ? breakage->row_line : breakage->line,
              breakage_title(arena, breakage));
    fputs("</b></p>", out);
    if (breakage->step)
        html_text(out, "<p><code>", breakage->step, "</code></p>");
    if (breakage->message)
        html_text(out, "<pre>", shortened(arena, breakage->message, LONGEST_OUTPUT), "</pre>");
    if (breakage->output && *breakage->output) {
        fprintf(out, "<details%s><summary>Output</summary>", breakage->step ? "" : " open");
        html_text(out, "<pre>", shortened(arena, breakage->output, LONGEST_OUTPUT),
                  "</pre></details>");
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
    bool is_folded = lines.count > CAVEATS_IN_SIGHT;
    if (is_folded)
        fprintf(out, "<details><summary>%zu skipped, and other notes</summary>", results->skipped);
    for (size_t i = 0; i < lines.count; i++)
        html_text(out, "<p><small>", lines.items[i], "</small></p>\n");
    fputs(is_folded ? "</details>\n" : "", out);
}

static void put_narrowing(FILE *out, struct aps_arena *arena, const struct results *results)
{
    struct narrowing by = results->narrowing;
    struct shard shard = results->shard;
    const char *const limits[] = {
        shard.count > 1 ? aps_format(arena, "shard %zu of %zu", shard.index, shard.count) : NULL,
        by.tags ? aps_format(arena, "the tags %s", by.tags) : NULL,
        by.by_line ? "the lines given as path:LINE" : NULL,
        by.by_id ? "the IDs given to --only" : NULL,
        by.by_source ? "the code given to --source" : NULL,
        by.changed_since ? aps_format(arena, "the lines changed since %s", by.changed_since) : NULL,
    };
    const char *before =
        "<p class=\"notice partial\"><b>This run is partial.</b> It was limited to ";
    const char *end = "";
    for (size_t i = 0; i < APS_COUNT(limits); i++) {
        if (!limits[i])
            continue;
        html_text(out, before, limits[i], "");
        before = ", and to ";
        end = ".</p>\n";
    }
    fputs(end, out);
}

static void put_result_link(FILE *out, struct aps_arena *arena, const struct result *result,
                            const char *text)
{
    fprintf(out, "<a href=\"#%s\">", mutation_id(arena, result->mutation));
    html_text(out, "", text ? text : place_of(arena, result->mutation), "</a> ");
}

static void put_parts(const struct page *page, struct aps_arena *arena, struct findings parts)
{
    for (const struct finding *part = parts.items; part != APS_END(parts); part++) {
        if (part - parts.items == PARTS_IN_SIGHT)
            fprintf(page->out, "<details><summary>%zu more</summary>",
                    parts.count - PARTS_IN_SIGHT);
        fputs("<div class=\"part\"><p>", page->out);
        put_result_link(page->out, arena, part->result, NULL);
        html_text(page->out, "", part->text, "</p>");
        html_text(page->out, "<pre>", part->code, "</pre>");
        if (part->nearest)
            html_execution(page, "Nearest scenario:", part->nearest);
        fputs("</div>\n", page->out);
    }
    fputs(parts.count > PARTS_IN_SIGHT ? "</details>" : "", page->out);
}

static void put_members(FILE *out, struct aps_arena *arena, const struct finding *finding)
{
    struct result_list members = finding->members;
    const char *title = aps_format(arena, "%s: ", finding->title), *text = finding->text;
    if (aps_starts_with(text, title))
        text += strlen(title);
    fputs("<p>", out);
    put_result_link(out, arena, finding->result, NULL);
    html_text(out, "", text, "</p><p>");
    for (size_t i = 0; members.count > 1 && i < members.count && i < MOST_LINKS; i++)
        put_result_link(out, arena, members.items[i],
                        mutation_id(arena, members.items[i]->mutation));
    if (members.count > MOST_LINKS)
        fprintf(out, "and %zu more", members.count - MOST_LINKS);
    fputs("</p>", out);
}

static void put_finding(const struct page *page, const struct finding *finding, size_t rank)
{
    struct aps_arena arena = {0};
    fprintf(page->out, "<details class=\"finding %s\" id=\"finding-%zu\"%s><summary><b>%zu</b> ",
            finding->is_edge ? "edge" : "survived", rank, rank <= FINDINGS_OPEN ? " open" : "",
            finding->members.count);
    html_text(page->out, "", finding->title, " ");
    html_text(page->out, "<small>", finding->result->mutation->source, "</small></summary>");
    if (finding->parts.count)
        put_parts(page, &arena, finding->parts);
    else
        put_members(page->out, &arena, finding);
    fputs("</details>\n", page->out);
    aps_arena_release(&arena);
}

static void put_findings(const struct page *page, struct aps_arena *arena)
{
    struct findings findings =
        (page->results->of_source ? code_findings : value_findings)(arena, page->results);
    if (findings.count == 0)
        return;
    fprintf(page->out, "<div id=\"findings\"><h3>%zu %s%s</h3>\n", findings.count,
            page->results->of_source ? "weakly tested function" : "finding",
            aps_plural(findings.count));
    for (size_t i = 0; i < findings.count; i++) {
        if (i == FINDINGS_IN_SIGHT)
            fprintf(page->out, "<details><summary>%zu more</summary>\n", findings.count - i);
        put_finding(page, &findings.items[i], i + 1);
    }
    fputs(findings.count > FINDINGS_IN_SIGHT ? "</details></div>\n" : "</div>\n", page->out);
}

static int code_first(const void *left, const void *right)
{
    const struct source *a = ((const struct file *)left)->source;
    const struct source *b = ((const struct file *)right)->source;
    return a->is_code != b->is_code ? b->is_code - a->is_code : compare_paths(a->path, b->path);
}

static int worst_first(const void *left, const void *right)
{
    const struct file *a = left, *b = right;
    const int orders[] = {
        (b->breakages.count > 0) - (a->breakages.count > 0),
        aps_compare_sizes(b->totals.of[APS_SURVIVED], a->totals.of[APS_SURVIVED]),
        aps_compare_sizes(b->totals.of[APS_ERROR], a->totals.of[APS_ERROR]),
        (b->totals.all > 0) - (a->totals.all > 0),
    };
    for (size_t i = 0; i < APS_COUNT(orders); i++)
        if (orders[i])
            return orders[i];
    return code_first(left, right);
}

static void put_overview_row(const struct page *page, const struct file *file)
{
    static const enum aps_status columns[] = {APS_SURVIVED, APS_ERROR, APS_KILLED};
    fputs(is_clean(file) ? "<tr class=\"clean\">" : "<tr>", page->out);
    for (size_t i = 0; i < APS_COUNT(columns); i++) {
        size_t count = file->totals.of[columns[i]];
        const char *tag = count && columns[i] != APS_KILLED ? "b" : "span";
        fprintf(page->out, "<td class=\"%s\"><%s>%zu</%s></td>", aps_status_name(columns[i]), tag,
                count, tag);
    }
    fputs("<td>", page->out);
    html_link(page, file->source->path, 0, file->source->path);
    fputs(file->breakages.count ? " <b class=\"error\">broken</b></td></tr>\n" : "</td></tr>\n",
          page->out);
}

/* Beside C code, the features are only there to be linked to. */
static void put_overview(const struct page *page, struct aps_arena *arena)
{
    APS_LIST(struct file) rows = {0};
    bool all_clean = true;
    for (size_t i = 0; i < page->files.count; i++) {
        const struct file *file = &page->files.items[i];
        if (file->source->is_code == page->results->of_source || !is_clean(file))
            *APS_APPEND(arena, rows) = *file;
        all_clean &= is_clean(file);
    }
    aps_sort(rows.items, rows.count, sizeof *rows.items, worst_first);

    if (all_clean)
        fprintf(page->out,
                "<p id=\"nothing-left\" class=\"notice\">Nothing is left to show: %s.</p>\n",
                page->results->incomplete ? "nothing survived, but the run did not pass"
                                          : "there are no survivors and no errors");
    fprintf(page->out, "<table id=\"overview\"%s>\n", all_clean ? " class=\"clean\"" : "");
    fputs("<tr><th>Survived</th><th>Errors</th><th>Killed</th><th>File</th></tr>\n", page->out);
    for (size_t i = 0; i < rows.count; i++)
        put_overview_row(page, &rows.items[i]);
    fputs("</table>\n", page->out);
}

static void put_files(const struct page *page, struct aps_arena *arena)
{
    struct files sorted = files_of(arena, page->results);
    aps_sort(sorted.items, sorted.count, sizeof *sorted.items, code_first);
    for (size_t i = 0; i < sorted.count; i++)
        html_file(page, &sorted.items[i]);
}

void report_html(FILE *out, const struct results *results)
{
    struct aps_arena arena = {0};
    struct page page = {out, results, files_of(&arena, results)};
    struct totals totals = results_totals(results);
    struct headline headline = headline_of(&arena, results, totals);
    const char *title = results->probing ? "Probing report" : "Mutation report";
    if (results->of_source)
        title = "Source mutation report";

    const char *rest = template_report_html;
    template_write_until(out, &rest, "@TITLE@");
    fprintf(out, "%s%s - %s", headline.strong, headline.rest, title);
    template_write_until(out, &rest, "@SUMMARY@");
    fprintf(out, "<h1>%s</h1>\n<p class=\"headline%s\"><strong>%s</strong>%s</p>\n", title,
            headline.apology ? " error" : "", headline.strong, headline.rest);
    if (headline.apology)
        fprintf(out, "<p>%s, so there is no score.</p>\n", headline.apology);
    for (size_t i = 0; i < results->breakages.count; i++)
        put_breakage(&page, &arena, &results->breakages.items[i]);
    put_counts(out, &arena, results, totals);
    put_narrowing(out, &arena, results);

    template_write_until(out, &rest, "@FILES@");
    put_findings(&page, &arena);
    put_overview(&page, &arena);
    put_files(&page, &arena);
    template_write_until(out, &rest, "@REPLAY@");
    html_text(out, "", results->replay ? results->replay : "", "");
    template_write_until(out, &rest, NULL);
    aps_arena_release(&arena);
}
