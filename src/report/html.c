/* One offline page. All of it is markup written here: no user's text ever reaches its script. */
#include "base/escape.h"
#include "generate/generate.h"
#include "generate/templates.h"
#include "report/listing.h"
#include "report/report.h"

static void put_element(FILE *out, const char *tag, const char *text)
{
    fprintf(out, "<%s>", tag);
    aps_put_markup(out, aps_span_of(text));
    fprintf(out, "</%s>", tag);
}

/* Rounded down, so that 100% means all. */
static void put_summary(FILE *out, const struct results *results)
{
    struct totals totals = results_totals(results, NULL);
    size_t per_mille = totals.all ? totals.of[APS_KILLED] * 1000 / totals.all : 0;
    if (totals.all)
        fprintf(out, "<p class=\"score\"><strong>%zu.%zu%%</strong> killed</p>\n", per_mille / 10,
                per_mille % 10);
    fprintf(out, "<p class=\"counts\">%zu mutation%s:", totals.all, aps_plural(totals.all));
    for (enum aps_status status = 0; status < APS_STATUS_COUNT; status++)
        fprintf(out, " <span class=\"key %s\">%zu %s%s</span>", aps_status_name(status),
                totals.of[status], aps_status_name(status),
                status == APS_ERROR ? aps_plural(totals.of[status]) : "");
    if (results->skipped)
        fprintf(out, " and %zu skipped as equivalent", results->skipped);
    fputs(results->incomplete ? " <strong>An unmutated feature did not pass.</strong></p>\n"
                              : "</p>\n",
          out);
}

static void put_detail(FILE *out, const struct result *result)
{
    const struct mutation *mutation = result->mutation;
    const char *status = aps_status_name(result->status);
    fprintf(out, "<div class=\"detail %s\" id=\"m%zu\" hidden><p><b>m%zu %s</b> ", status,
            mutation->id, mutation->id, status);
    put_element(out, "del", mutation->original);
    fputs(" &rarr; ", out);
    put_element(out, "ins", mutation->mutated);
    put_element(out, "small", mutation->path);
    fputs("</p><p>", out);
    put_element(out, "b", aps_reason_name(result->reason));
    putc(' ', out);
    aps_put_markup(out, aps_span_of(advice_for(result)));
    fputs("</p>", out);
    if (*result->output)
        put_element(out, "pre", result->output);
    fputs("</div>\n", out);
}

/* A regex's groups can nest. The inner ones are marked after the outer, with no text. */
static void put_marked_text(FILE *out, struct aps_span line, const struct mark *marks, size_t count)
{
    const char *at = line.start;
    for (const struct mark *mark = marks; mark < marks + count; mark++) {
        struct aps_span text = mark->written.start < at ? (struct aps_span){at, 0} : mark->written;
        const char *status = aps_status_name(mark->result->status);
        size_t id = mark->result->mutation->id;
        aps_put_markup(out, aps_span_between(at, text.start));
        fprintf(out,
                "<button class=\"%s\" aria-controls=\"m%zu\" aria-expanded=\"false\" title=\"m%zu "
                "%s\">",
                status, id, id, status);
        aps_put_markup(out, text);
        fputs("</button>", out);
        at = text.start + text.length;
    }
    aps_put_markup(out, aps_span_between(at, line.start + line.length));
}

static void put_line(FILE *out, struct aps_span line, size_t number, const struct mark *marks,
                     size_t count)
{
    bool settled = count > 0;
    for (size_t i = 0; i < count; i++)
        settled = settled && marks[i].result->status != APS_SURVIVED;
    fprintf(out, "<div class=\"line%s\" data-number=\"%zu\">", settled ? " no-survivor" : "",
            number);
    put_marked_text(out, line, marks, count);
    fputs("</div>\n", out);
    for (size_t i = 0; i < count; i++)
        put_detail(out, marks[i].result);
}

static void put_feature(FILE *out, const struct results *results, const struct source *source)
{
    struct aps_arena arena = {0};
    struct listing listing = listing_of(&arena, results, source);
    struct totals totals = results_totals(results, source);

    fprintf(out, "<section%s>\n<h2>", totals.of[APS_SURVIVED] ? "" : " class=\"no-survivor\"");
    aps_put_markup(out, aps_span_of(source->path));
    fprintf(out, "<small>%zu of %zu killed</small></h2>\n<div class=\"listing\">\n",
            totals.of[APS_KILLED], totals.all);
    for (size_t line = 0, first = 0, end = 0; line < listing.lines.count; line++, first = end) {
        while (end < listing.marks.count && listing.marks.items[end].line == line)
            end++;
        put_line(out, listing.lines.items[line], line + 1,
                 end > first ? &listing.marks.items[first] : &(struct mark){0}, end - first);
    }
    fputs("</div>\n</section>\n", out);
    aps_arena_release(&arena);
}

void report_html(FILE *out, const struct results *results)
{
    const char *page = template_report_html;
    template_write_until(out, &page, "@SUMMARY@");
    put_summary(out, results);
    template_write_until(out, &page, "@FEATURES@");
    for (size_t i = 0; i < results->sources.count; i++)
        put_feature(out, results, &results->sources.items[i]);
    template_write_until(out, &page, NULL);
}
