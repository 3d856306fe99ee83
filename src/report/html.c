/* The page as a whole, its overview of the files, and its list of findings. */
#include "report/html.h"

#include <string.h>

#include "base/escape.h"
#include "generate/generate.h"
#include "generate/templates.h"
#include "report/findings.h"
#include "report/report.h"

/* The findings start unfolded only if the overview still fits on the first screen below them. */
enum { LINES_ON_FIRST_SCREEN = 16, LINES_OF_A_FINDING = 4 };

struct overview_row {
    const struct source *source;
    struct totals totals;
    bool broken;
};

void html_text(FILE *out, const char *before, const char *text, const char *after)
{
    fputs(before, out);
    aps_put_markup(out, aps_span_of(text));
    fputs(after, out);
}

void html_file_id(FILE *out, const struct results *results, const struct source *source)
{
    fprintf(out, "file-%td", source - results->sources.items + 1);
}

bool breakage_is_in(const struct breakage *breakage, const struct source *source)
{
    return breakage->source && strcmp(breakage->source, source->path) == 0;
}

bool source_is_broken(const struct results *results, const struct source *source)
{
    for (size_t i = 0; i < results->breakages.count; i++)
        if (breakage_is_in(&results->breakages.items[i], source))
            return true;
    return false;
}

static int worst_first(const void *left, const void *right)
{
    const struct overview_row *a = left, *b = right;
    const int orders[] = {
        b->broken - a->broken,
        aps_compare_sizes(b->totals.of[APS_SURVIVED], a->totals.of[APS_SURVIVED]),
        aps_compare_sizes(b->totals.of[APS_ERROR], a->totals.of[APS_ERROR]),
        (b->totals.all > 0) - (a->totals.all > 0),
    };
    for (size_t i = 0; i < APS_COUNT(orders); i++)
        if (orders[i])
            return orders[i];
    return strcmp(a->source->path, b->source->path);
}

static void put_count(FILE *out, struct totals totals, enum aps_status status)
{
    const char *tag = totals.of[status] && status != APS_KILLED ? "b" : "span";
    fprintf(out, "<td class=\"%s\"><%s>%zu</%s></td>", aps_status_name(status), tag,
            totals.of[status], tag);
}

static void put_overview_row(FILE *out, const struct results *results,
                             const struct overview_row *row)
{
    bool clean = !row->broken && row->totals.of[APS_KILLED] == row->totals.all;
    fputs(clean ? "<tr class=\"clean\">" : "<tr>", out);
    put_count(out, row->totals, APS_SURVIVED);
    put_count(out, row->totals, APS_ERROR);
    put_count(out, row->totals, APS_KILLED);
    fputs("<td><a href=\"#", out);
    html_file_id(out, results, row->source);
    html_text(out, "\">", row->source->path, "</a>");
    fputs(row->broken ? " <b class=\"error\">broken</b></td></tr>\n" : "</td></tr>\n", out);
}

static void put_overview(FILE *out, struct aps_arena *arena, const struct results *results)
{
    size_t count = results->sources.count;
    struct overview_row *rows = APS_NEW(arena, struct overview_row, count);
    bool all_clean = true;
    for (size_t i = 0; i < count; i++) {
        const struct source *source = &results->sources.items[i];
        rows[i] = (struct overview_row){source, results_totals(results, source),
                                        source_is_broken(results, source)};
        all_clean =
            all_clean && !rows[i].broken && rows[i].totals.of[APS_KILLED] == rows[i].totals.all;
    }
    aps_sort(rows, count, sizeof *rows, worst_first);

    if (all_clean)
        fprintf(out, "<p id=\"nothing-left\" class=\"notice\">Nothing is left to show: %s.</p>\n",
                results->incomplete ? "no value survived, but the run did not pass"
                                    : "there are no survivors and no errors");
    fprintf(out, "<table id=\"overview\"%s>\n", all_clean ? " class=\"clean\"" : "");
    fputs("<tr><th>Survived</th><th>Errors</th><th>Killed</th><th>File</th></tr>\n", out);
    for (size_t i = 0; i < count; i++)
        put_overview_row(out, results, &rows[i]);
    fputs("</table>\n", out);
}

static void put_findings(FILE *out, struct aps_arena *arena, const struct results *results)
{
    struct findings findings = survivor_findings(arena, results);
    if (findings.count == 0)
        return;
    size_t lines = findings.count * LINES_OF_A_FINDING + results->sources.count;
    fprintf(out, "<details id=\"findings\"%s><summary>%zu finding%s</summary><ul>\n",
            lines <= LINES_ON_FIRST_SCREEN ? " open" : "", findings.count,
            aps_plural(findings.count));
    for (size_t i = 0; i < findings.count; i++) {
        const struct mutation *mutation = findings.items[i].result->mutation;
        fprintf(out, "<li><a href=\"#%s\">", mutation_id(arena, mutation));
        html_text(out, "", aps_format(arena, "%s:%d", mutation->source, mutation->at.line), "</a>");
        html_text(out, " ", findings.items[i].text, "</li>\n");
    }
    fputs("</ul></details>\n", out);
}

void report_html(FILE *out, const struct results *results)
{
    struct aps_arena arena = {0};
    const char *page = template_report_html;
    const char *title = results->probing ? "Probing report" : "Mutation report";
    template_write_until(out, &page, "@TITLE@");
    fputs(title, out);
    template_write_until(out, &page, "@SUMMARY@");
    html_text(out, "<h1>", title, "</h1>\n");
    html_summary(out, results);
    template_write_until(out, &page, "@FEATURES@");
    put_findings(out, &arena, results);
    put_overview(out, &arena, results);
    for (size_t i = 0; i < results->sources.count; i++)
        html_feature(out, results, &results->sources.items[i]);
    template_write_until(out, &page, NULL);
    aps_arena_release(&arena);
}
