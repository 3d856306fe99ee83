/* One feature file on the page: its lines in blocks, a block for each scenario and each rule. */
#include "base/escape.h"
#include "report/html.h"
#include "report/listing.h"

struct page_line {
    struct aps_span text;
    size_t number;
    const struct mark *marks;
    size_t mark_count;
    bool failed; /* in the baseline */
    bool has_problem;
};

static struct page_line *lay_out(struct aps_arena *arena, const struct results *results,
                                 const struct source *source, const struct listing *listing)
{
    struct page_line *lines = APS_NEW(arena, struct page_line, listing->lines.count);
    for (size_t i = 0; i < listing->lines.count; i++)
        lines[i] = (struct page_line){.text = listing->lines.items[i], .number = i + 1};
    for (size_t i = 0; i < listing->marks.count; i++) {
        const struct mark *mark = &listing->marks.items[i];
        struct page_line *line = &lines[mark->line];
        if (line->mark_count++ == 0)
            line->marks = mark;
        line->has_problem = line->has_problem || mark->result->status != APS_KILLED;
    }
    for (size_t i = 0; i < results->breakages.count; i++) {
        const struct breakage *breakage = &results->breakages.items[i];
        size_t number = (size_t)breakage->line;
        if (breakage_is_in(breakage, source) && number >= 1 && number <= listing->lines.count)
            lines[number - 1].failed = lines[number - 1].has_problem = true;
    }
    return lines;
}

/* A mark with no text of its own shows `label` instead. */
static void put_mark(FILE *out, const struct result *result, struct aps_span text,
                     const char *label)
{
    struct aps_arena arena = {0};
    const char *status = aps_status_name(result->status);
    const char *id = mutation_id(&arena, result->mutation);
    fprintf(out,
            "<button class=\"%s\" aria-controls=\"%s\" aria-expanded=\"false\" title=\"%s %s\"",
            status, id, id, status);
    if (text.length == 0)
        aps_put_attribute(out, "data-label", label ? label : id);
    putc('>', out);
    aps_put_markup(out, text);
    fputs("</button>", out);
    aps_arena_release(&arena);
}

static bool is_of_kind(const struct mark *mark, enum aps_site_kind kind)
{
    return mark->result->mutation->site.kind == kind;
}

/* A regex's groups can nest, and a table holds its cells. Those marks follow the text. */
static void put_marked_text(FILE *out, const struct page_line *line)
{
    const char *at = line->text.start;
    for (size_t i = 0; i < line->mark_count; i++) {
        const struct mark *mark = &line->marks[i];
        if (is_of_kind(mark, APS_SITE_TABLE))
            continue;
        if (mark->written.start < at) {
            put_mark(out, mark->result, aps_span_of(""), NULL);
            continue;
        }
        aps_put_markup(out, aps_span_between(at, mark->written.start));
        put_mark(out, mark->result, mark->written,
                 is_of_kind(mark, APS_SITE_DOC_STRING) ? "doc string" : "empty");
        at = mark->written.start + mark->written.length;
    }
    aps_put_markup(out, aps_span_between(at, line->text.start + line->text.length));
    for (size_t i = 0; i < line->mark_count; i++)
        if (is_of_kind(&line->marks[i], APS_SITE_TABLE))
            put_mark(out, line->marks[i].result, aps_span_of(""), "rows");
}

static void put_line(FILE *out, const struct results *results, const struct page_line *line)
{
    bool is_clean_example =
        line->mark_count && is_of_kind(&line->marks[0], APS_SITE_CELL) && !line->has_problem;
    fprintf(out, "<div%s><div class=\"line%s%s\" data-number=\"%zu\">",
            is_clean_example ? " class=\"clean\"" : "",
            aps_span_starts(aps_trim_left(line->text), "|") ? " row" : "",
            line->failed ? " failed" : "", line->number);
    put_marked_text(out, line);
    fputs("</div>\n", out);
    for (size_t i = 0; i < line->mark_count; i++)
        html_detail(out, results, line->marks[i].result);
    fputs("</div>", out);
}

static bool has_problem(const struct page_line *lines, struct block block)
{
    for (size_t i = block.start; i < block.scope_end; i++)
        if (lines[i].has_problem)
            return true;
    return false;
}

static void put_heading(FILE *out, const struct results *results, const struct source *source)
{
    struct totals totals = results_totals(results, source);
    bool broken = source_is_broken(results, source);
    fputs("<section id=\"", out);
    html_file_id(out, results, source);
    fputs(!broken && totals.of[APS_KILLED] == totals.all ? "\" class=\"clean\">" : "\">", out);
    html_text(out, "\n<h2>", source->path, " ");
    if (broken)
        fputs("<b class=\"error\">broken</b></h2>\n", out);
    else if (totals.all == 0)
        fputs("<small>no results</small></h2>\n", out);
    else
        fprintf(out, "<small>%zu of %zu killed</small></h2>\n", totals.of[APS_KILLED], totals.all);
}

void html_feature(FILE *out, const struct results *results, const struct source *source)
{
    struct aps_arena arena = {0};
    struct listing listing = listing_of(&arena, results, source);
    const struct page_line *lines = lay_out(&arena, results, source, &listing);
    struct blocks blocks = listing_blocks(&arena, &listing, source, results->dialect);

    /* A failure that names no line could be in any scenario. */
    bool keep_all = source_is_broken(results, source) && !has_problem(lines, blocks.items[0]);
    put_heading(out, results, source);
    fputs("<div class=\"listing\">\n", out);
    for (size_t b = 0; b < blocks.count; b++) {
        struct block block = blocks.items[b];
        fprintf(out, "<div class=\"block%s\">\n",
                keep_all || has_problem(lines, block) ? "" : " clean");
        for (size_t i = block.start; i < block.end; i++)
            put_line(out, results, &lines[i]);
        fputs("</div>\n", out);
    }
    fputs("</div>\n</section>\n", out);
    aps_arena_release(&arena);
}
