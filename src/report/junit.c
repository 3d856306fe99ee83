/* JUnit XML, in which a survivor is a failure. */
#include "base/escape.h"
#include "report/files.h"
#include "report/quote.h"
#include "report/report.h"
#include "report/wording.h"

/* libxml2 refuses a text or a tag of 10 MB, and escapes can make a text six times longer. */
enum { LONGEST_ATTRIBUTE = 4000, LONGEST_TEXT = 256 * 1024 };

static void put_attribute(FILE *out, struct aps_arena *arena, const char *name, const char *value)
{
    aps_put_attribute(out, name, shortened(arena, value, LONGEST_ATTRIBUTE));
}

/* Ends a tag that is open. */
static void put_content(FILE *out, struct aps_arena *arena, const char *element, const char *text)
{
    putc('>', out);
    aps_put_markup(out, aps_span_of(shortened(arena, text, LONGEST_TEXT)));
    fprintf(out, "</%s>\n", element);
}

static void put_problem(FILE *out, struct aps_arena *arena, const char *element, const char *type,
                        const char *message, const char *body)
{
    fprintf(out, "      <%s type=\"%s\"", element, type);
    put_attribute(out, arena, "message", message);
    put_content(out, arena, element, body);
}

/* CI servers follow a test by its name, so that of a probed value leaves out the deciding probe. */
static const char *case_name(struct aps_arena *arena, const struct mutation *mutation)
{
    const char *id = mutation_id(arena, mutation);
    if (mutation->is_probed)
        return aps_format(arena, "%s %s: %s", id, mutation->path, mutation->original);
    return aps_format(arena, "%s %s", id, describe(arena, mutation));
}

static void put_case(FILE *out, const struct results *results, const struct result *result)
{
    struct aps_arena arena = {0};
    const struct mutation *mutation = result->mutation;
    fputs("    <testcase", out);
    aps_put_attribute(out, "classname", mutation->source);
    put_attribute(out, &arena, "name", case_name(&arena, mutation));
    aps_put_attribute(out, "file", mutation->source);
    fprintf(out, " line=\"%d\"", mutation->at.line);
    aps_put_seconds(out, result->duration);
    fputs(">\n", out);
    if (result->status != APS_KILLED)
        put_problem(out, &arena, result->status == APS_SURVIVED ? "failure" : "error",
                    result->reason ? aps_reason_name(result->reason) : "survived",
                    explain(&arena, results, result), result_output(&arena, results, result));

    const char *particulars = result_particulars(&arena, result);
    if (*particulars) {
        fputs("      <system-out", out);
        put_content(out, &arena, "system-out", particulars);
    }
    fputs("    </testcase>\n", out);
    aps_arena_release(&arena);
}

static void put_breakage(FILE *out, const struct breakage *breakage)
{
    struct aps_arena arena = {0};
    const char *message = breakage_title(&arena, breakage);
    fputs("    <testcase classname=\"baseline\"", out);
    put_attribute(out, &arena, "name", message);
    fputs(">\n", out);
    if (breakage->step)
        message = aps_format(&arena, "%s at '%s'", message, breakage->step);
    if (breakage->message)
        message = aps_format(&arena, "%s: %s", message, breakage->message);
    put_problem(out, &arena, "error", "baseline", message,
                breakage->output ? breakage->output : "");
    fputs("    </testcase>\n", out);
    aps_arena_release(&arena);
}

static void put_totals(FILE *out, struct totals totals)
{
    fprintf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n", totals.all,
            totals.of[APS_SURVIVED], totals.of[APS_ERROR]);
}

void report_junit(FILE *out, const struct results *results)
{
    static const struct breakage unexplained = {.kind = BROKEN_BUILD,
                                                .message = "see the mutator's stderr"};
    struct totals totals = results_totals(results);
    size_t broken = results->breakages.count;
    if (!broken && results->incomplete && !totals.of[APS_ERROR])
        broken = 1;
    totals.all += broken;
    totals.of[APS_ERROR] += broken;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"mutations\"", out);
    put_totals(out, totals);
    if (broken) {
        fputs("  <testsuite name=\"baseline\"", out);
        put_totals(out, (struct totals){.all = broken, .of[APS_ERROR] = broken});
        for (size_t i = 0; i < broken; i++)
            put_breakage(out,
                         results->breakages.count ? &results->breakages.items[i] : &unexplained);
        fputs("  </testsuite>\n", out);
    }

    struct aps_arena arena = {0};
    struct files files = files_of(&arena, results);
    for (const struct file *file = files.items; file != APS_END(files); file++) {
        if (file->source->is_code != results->of_source)
            continue;
        fputs("  <testsuite", out);
        aps_put_attribute(out, "name", file->source->path);
        put_totals(out, file->totals);
        for (size_t i = 0; i < file->results.count; i++)
            put_case(out, results, file->results.items[i]);
        fputs("  </testsuite>\n", out);
    }
    fputs("</testsuites>\n", out);
    aps_arena_release(&arena);
}
