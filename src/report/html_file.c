#include "report/html_file.h"

#include <string.h>

#include "base/escape.h"
#include "report/listing.h"
#include "report/quote.h"
#include "report/wording.h"

/* Bytes of the tests' output. The page has a copy for each result, and few ever read a kill's. */
enum { OUTPUT_OF_A_KILL = 600, OUTPUT_OF_OTHERS = 2400 };

struct marks {
    const struct mark *items;
    size_t count;
};

struct line {
    struct aps_span text;
    struct marks marks;
    bool failed; /* with nothing changed */
    bool has_problem;
};

void html_text(FILE *out, const char *before, const char *text, const char *after)
{
    fputs(before, out);
    aps_put_markup(out, aps_span_of(text));
    fputs(after, out);
}

void html_link(const struct page *page, const char *path, int line, const char *text)
{
    const struct file *file = file_at(&page->files, path);
    if (file) {
        fprintf(page->out, "<a href=\"#file-%zu", file->number);
        if (line)
            fprintf(page->out, "-%d", line);
    }
    html_text(page->out, file ? "\">" : "", text, file ? "</a>" : "");
}

void html_execution(const struct page *page, const char *before,
                    const struct execution_name *execution)
{
    struct aps_arena arena = {0};
    fprintf(page->out, "<p>%s ", before);
    html_link(page, execution->source, execution->line, execution_in_words(&arena, execution));
    fputs("</p>", page->out);
    aps_arena_release(&arena);
}

static void put_value(FILE *out, const char *open, const char *text, const char *close)
{
    if (*text)
        html_text(out, open, text, close);
    else
        fputs("<small>(empty)</small>", out);
}

static void put_probes(FILE *out, struct aps_arena *arena, const struct result *result)
{
    fputs("<table><tr><th>Probe</th><th>Value</th><th>Test</th></tr>", out);
    for (size_t i = 0; i < result->probes.count; i++) {
        const struct probe_outcome *probe = &result->probes.items[i];
        fprintf(out, "<tr class=\"%s\"><td>%s</td><td>", aps_status_name(probe->status),
                probe_name(probe->kind));
        /* Copies of a whole table or doc string would fill the screen, and hide how they differ. */
        if (strchr(probe->value, '\n')) {
            html_text(out, "<details><summary>", quote_probe(arena, result, probe), "</summary>");
            html_text(out, "<pre>", probe->value, "</pre></details>");
        } else {
            put_value(out, "<code>", probe->value, "</code>");
        }
        fprintf(out, "</td><td title=\"%s\"><b>%s</b></td></tr>", aps_reason_name(probe->reason),
                probe_ending(probe));
    }
    fputs("</table>", out);
}

static void put_verdict(FILE *out, struct aps_arena *arena, const struct result *result)
{
    const struct mutation *mutation = result->mutation;
    fprintf(out, "<p><b>%s %s</b> ", mutation_id(arena, mutation), aps_status_name(result->status));
    if (result->reason)
        fprintf(out, "(%s) ", aps_reason_name(result->reason));
    if (mutation->is_probed) {
        fputs(role_name(result->role), out);
    } else {
        put_value(out, "<del>", mutation->original, "</del>");
        fputs(" &rarr; ", out);
        put_value(out, "<ins>", mutation->mutated, "</ins>");
    }
    html_text(out, " <small>", place_of(arena, mutation), "</small></p>");
}

static void put_result(const struct page *page, const struct result *result)
{
    FILE *out = page->out;
    struct aps_arena arena = {0};
    put_verdict(out, &arena, result);
    if (result->status != APS_KILLED)
        html_text(out, "<p>", explain(&arena, page->results, result), "</p>");
    if (result->probes.count)
        put_probes(out, &arena, result);
    if (result->edge)
        html_text(out, "<p>Edge: <code>", result->edge,
                  result->edge_is_tested
                      ? "</code> is the last value that passes.</p>"
                      : "</code> is the last value that passes, and no example has it.</p>");
    if (result->killed_by)
        html_execution(page, "Killed by", result->killed_by);
    for (size_t i = 0; i < result->reached_by.count; i++)
        html_execution(page, result->reached_count ? "Reached by" : "Nearest scenario:",
                       result->reached_by.items[i]);
    if (result->reached_count > result->reached_by.count)
        fprintf(out, "<p>and by %zu more</p>", result->reached_count - result->reached_by.count);
    if (result->reused)
        fputs("<p>This verdict was reused from an earlier run.</p>", out);
    const char *output = result_output(&arena, page->results, result);
    if (*output)
        html_text(out, "<details><summary>Output</summary><pre>",
                  shortened(&arena, output,
                            result->status == APS_KILLED ? OUTPUT_OF_A_KILL : OUTPUT_OF_OTHERS),
                  "</pre></details>");
    aps_arena_release(&arena);
}

static bool is_of_kind(const struct mark *mark, enum aps_site_kind kind)
{
    return !mark->result->mutation->function && mark->result->mutation->site.kind == kind;
}

/* Results that start at one place share a button and a panel. The worst of them is first. */
static struct marks take_group(struct marks *rest)
{
    struct marks group = {rest->items, 1};
    while (group.count < rest->count &&
           group.items[group.count].written.start == group.items[0].written.start)
        group.count++;
    *rest = (struct marks){rest->items + group.count, rest->count - group.count};
    return group;
}

static void put_panel(const struct page *page, struct marks group)
{
    struct aps_arena arena = {0};
    for (size_t i = 0; i < group.count; i++) {
        const struct result *result = group.items[i].result;
        fprintf(page->out, "<div class=\"%s %s\" id=\"%s\"%s>", i ? "also" : "detail",
                aps_status_name(result->status), mutation_id(&arena, result->mutation),
                i ? "" : " hidden");
        put_result(page, result);
        fputs(i ? "</div>" : "", page->out);
    }
    fputs("</div>\n", page->out);
    aps_arena_release(&arena);
}

static void put_button(FILE *out, const struct mark *mark, struct aps_span text)
{
    struct aps_arena arena = {0};
    const char *status = aps_status_name(mark->result->status);
    const char *id = mutation_id(&arena, mark->result->mutation);
    fprintf(out,
            "<button class=\"%s\" aria-controls=\"%s\" aria-expanded=\"false\" title=\"%s %s\"",
            status, id, id, status);
    if (is_of_kind(mark, APS_SITE_TABLE))
        fputs(" data-label=\"rows\"", out);
    else if (text.length == 0)
        aps_put_attribute(out, "data-label",
                          is_of_kind(mark, APS_SITE_DOC_STRING) ? "doc string" : "empty");
    putc('>', out);
    aps_put_markup(out, text);
    fputs("</button>", out);
    aps_arena_release(&arena);
}

/* Marks can nest, as an operator does in a condition. The outer one then ends at the inner. */
static void put_marked_text(FILE *out, const struct line *line)
{
    const char *at = line->text.start;
    for (struct marks rest = line->marks; rest.count;) {
        const struct mark *mark = take_group(&rest).items;
        struct aps_span text = mark->written;
        if (rest.count && rest.items->written.start < text.start + text.length)
            text = aps_trim(aps_span_between(text.start, rest.items->written.start));
        aps_put_markup(out, aps_span_between(at, text.start));
        put_button(out, mark, text);
        at = text.start + text.length;
    }
    aps_put_markup(out, aps_span_between(at, line->text.start + line->text.length));
}

static void put_line(const struct page *page, const struct file *file, const struct line *line,
                     size_t number)
{
    bool is_row = !file->source->is_code && aps_span_starts(aps_trim_left(line->text), "|");
    bool is_clean_example =
        line->marks.count && is_of_kind(line->marks.items, APS_SITE_CELL) && !line->has_problem;
    fprintf(page->out, "<div%s><div class=\"line%s%s\" id=\"file-%zu-%zu\" data-number=\"%zu\">",
            is_clean_example ? " class=\"clean\"" : "", is_row ? " row" : "",
            line->failed ? " failed" : "", file->number, number, number);
    put_marked_text(page->out, line);
    fputs("</div>\n", page->out);
    for (struct marks rest = line->marks; rest.count;)
        put_panel(page, take_group(&rest));
    fputs("</div>", page->out);
}

static struct line *lay_out(struct aps_arena *arena, const struct file *file,
                            const struct listing *listing)
{
    struct line *lines = APS_NEW(arena, struct line, listing->lines.count);
    for (size_t i = 0; i < listing->lines.count; i++)
        lines[i].text = listing->lines.items[i];
    for (size_t i = 0; i < listing->marks.count; i++) {
        const struct mark *mark = &listing->marks.items[i];
        struct line *line = &lines[mark->line];
        if (line->marks.count++ == 0)
            line->marks.items = mark;
        line->has_problem |= mark->result->status != APS_KILLED;
    }
    for (size_t i = 0; i < file->breakages.count; i++) {
        const int numbers[] = {file->breakages.items[i]->line, file->breakages.items[i]->row_line};
        for (size_t n = 0; n < APS_COUNT(numbers); n++)
            if (numbers[n] >= 1 && (size_t)numbers[n] <= listing->lines.count)
                lines[numbers[n] - 1].failed = lines[numbers[n] - 1].has_problem = true;
    }
    return lines;
}

static bool has_problem(const struct line *lines, struct block block)
{
    for (size_t i = block.start; i < block.scope_end; i++)
        if (lines[i].has_problem)
            return true;
    return false;
}

bool is_clean(const struct file *file)
{
    return file->breakages.count == 0 && file->totals.of[APS_KILLED] == file->totals.all;
}

void html_file(const struct page *page, const struct file *file)
{
    FILE *out = page->out;
    struct aps_arena arena = {0};
    struct listing listing = listing_of(&arena, file->source, file->results);
    const struct line *lines = lay_out(&arena, file, &listing);
    struct blocks blocks = listing_blocks(&arena, &listing, file->source, page->results->dialect);

    fprintf(out, "<section id=\"file-%zu\"%s>\n", file->number,
            is_clean(file) ? " class=\"clean\"" : "");
    html_text(out, "<h2>", file->source->path, " ");
    if (file->breakages.count)
        fputs("<b class=\"error\">broken</b>", out);
    else if (file->totals.all)
        fprintf(out, "<small>%zu of %zu killed</small>", file->totals.of[APS_KILLED],
                file->totals.all);
    fputs("</h2>\n<div class=\"listing\">\n", out);

    /* A failure that names no line could be in any scenario. */
    bool keep_all = file->breakages.count && !has_problem(lines, blocks.items[0]);
    for (size_t b = 0; b < blocks.count; b++) {
        struct block block = blocks.items[b];
        fprintf(out, "<div class=\"block%s\">\n",
                keep_all || has_problem(lines, block) ? "" : " clean");
        for (size_t i = block.start; i < block.end; i++)
            put_line(page, file, &lines[i], i + 1);
        fputs("</div>\n", out);
    }
    fputs("</div>\n</section>\n", out);
    aps_arena_release(&arena);
}
