/* What stderr says after the report: the findings, and then what the score leaves out. */
#include "base/escape.h"
#include "os/output.h"
#include "report/findings.h"
#include "report/quote.h"
#include "report/report.h"
#include "report/wording.h"

enum { LONGEST_LINE_OF_CODE = 160 };

struct limits {
    size_t parts, parts_of_a_function;
    size_t uncalled_functions; /* an old code base has enough of these to crowd out all else */
};

/* A part takes three lines, so these fill a screen or two. */
static const struct limits SHORT = {15, 3, 5}, WHOLE = {SIZE_MAX, SIZE_MAX, SIZE_MAX};

static void put_finding(FILE *out, const struct finding *finding)
{
    const struct mutation *mutation = finding->result->mutation;
    aps_diagnose(&(struct aps_diagnostics){.path = mutation->source, .out = out},
                 finding->is_edge ? APS_AS_NOTE : APS_AS_WARNING, mutation->at, "%s",
                 finding->text);
}

static void put_part(FILE *out, const struct finding *part)
{
    struct aps_arena arena = {0};
    put_finding(out, part);
    aps_put_lines(out, aps_format(&arena, "%6d | ", part->result->mutation->at.line),
                  shortened(&arena, part->code, LONGEST_LINE_OF_CODE));
    if (part->nearest)
        aps_put_lines(out,
                      "         nearest scenario: ", execution_in_words(&arena, part->nearest));
    aps_arena_release(&arena);
}

/* Returns how many parts it wrote. */
static size_t put_functions(FILE *out, struct findings functions, struct limits most)
{
    size_t written = 0, uncalled = 0;
    for (size_t f = 0; f < functions.count && written < most.parts; f++) {
        const struct finding *function = &functions.items[f];
        const struct result *result = function->result;
        if (result->reason == APS_UNREACHED && !result->function_is_reached &&
            uncalled++ >= most.uncalled_functions)
            continue;
        aps_put_visible(out, result->mutation->source);
        fprintf(out, ": %s: %s\n", function->title, function->text);
        for (size_t i = 0; i < function->parts.count && i < most.parts_of_a_function;
             i++, written++)
            put_part(out, &function->parts.items[i]);
    }
    return written;
}

/* Returns the file's path, or NULL. */
static const char *save_functions(struct aps_arena *arena, const struct results *results,
                                  struct findings functions)
{
    const char *path =
        results->work_dir ? aps_format(arena, "%s/findings.txt", results->work_dir) : NULL;
    struct aps_output output;
    if (!path || !aps_output_open(&output, path))
        return NULL;
    put_functions(output.out, functions, WHOLE);
    return aps_output_commit(&output) ? path : NULL;
}

static void put_code_findings(FILE *out, struct aps_arena *arena, const struct results *results,
                              struct findings functions)
{
    const char *path = save_functions(arena, results, functions);
    size_t all = 0;
    for (size_t i = 0; i < functions.count; i++)
        all += functions.items[i].parts.count;
    size_t shown = put_functions(out, functions, all > SHORT.parts ? SHORT : WHOLE);
    if (shown < all)
        fprintf(out, "These are %zu of %zu findings, in %zu function%s. All are in %s\n", shown,
                all, functions.count, aps_plural(functions.count),
                path ? path : "the page that --report html=FILE writes");
    if (all)
        fputs("'make suggest' (--suggest FILE) searches for the rows that are missing. If a change "
              "is "
              "no bug, write /* equivalent: reason */ on its line.\n",
              out);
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
    struct findings findings =
        (results->of_source ? code_findings : value_findings)(&arena, results);
    if (results->of_source) {
        put_code_findings(out, &arena, results, findings);
    } else {
        for (size_t i = 0; i < findings.count; i++)
            put_finding(out, &findings.items[i]);
        put_weak_kills(out, results);
    }

    struct aps_strings lines = caveats(&arena, results);
    for (size_t i = 0; i < lines.count; i++)
        fprintf(out, "%s\n", lines.items[i]);
    if (results->stop)
        fprintf(out, "the run %s, and what it had not decided by then counts as an error\n",
                stop_in_a_word(results->stop));
    size_t first = 0;
    while (first < findings.count && findings.items[first].is_edge)
        first++;
    if (first < findings.count && results->replay)
        fprintf(out, "To replay a survivor:\n  %s --only %s\n", results->replay,
                mutation_id(&arena, findings.items[first].result->mutation));
    aps_arena_release(&arena);
}
