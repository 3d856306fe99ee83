/* JUnit XML, in which a survivor is a failure. */
#include "base/escape.h"
#include "report/report.h"

static void put_problem(FILE *out, const struct result *result)
{
    const char *element = result->status == APS_SURVIVED ? "failure" : "error";
    fprintf(out, "      <%s", element);
    aps_put_attribute(out, "type", result->reason ? aps_reason_name(result->reason) : "survived");
    aps_put_attribute(out, "message", advice_for(result));
    putc('>', out);
    aps_put_markup(out, aps_span_of(result->output));
    fprintf(out, "</%s>\n", element);
}

static void put_case(FILE *out, const struct result *result)
{
    struct aps_arena arena = {0};
    const struct mutation *mutation = result->mutation;
    fputs("    <testcase", out);
    aps_put_attribute(out, "classname", mutation->source);
    aps_put_attribute(
        out, "name",
        aps_format(&arena, "m%zu %s", mutation->id, mutation_description(&arena, mutation)));
    aps_put_attribute(out, "file", mutation->source);
    fprintf(out, " line=\"%d\"", mutation->at.line);
    aps_put_seconds(out, result->duration);
    fputs(">\n", out);
    if (result->status != APS_KILLED)
        put_problem(out, result);
    fputs("    </testcase>\n", out);
    aps_arena_release(&arena);
}

static void put_totals(FILE *out, struct totals totals)
{
    fprintf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n", totals.all,
            totals.of[APS_SURVIVED], totals.of[APS_ERROR]);
}

/* A feature with nothing to mutate has no result that could show its failure. */
static const char FAILED_BASELINE[] =
    "  <testsuite name=\"baseline\" tests=\"1\" failures=\"0\" errors=\"1\">\n"
    "    <testcase classname=\"baseline\" name=\"the unmutated features pass\">\n"
    "      <error type=\"baseline\" message=\"one did not; see the mutator's stderr\"/>\n"
    "    </testcase>\n"
    "  </testsuite>\n";

void report_junit(FILE *out, const struct results *results)
{
    struct totals totals = results_totals(results, NULL);
    bool hides_failure = results->incomplete && totals.of[APS_ERROR] == 0;
    totals.all += hides_failure;
    totals.of[APS_ERROR] += hides_failure;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"mutations\"", out);
    put_totals(out, totals);
    if (hides_failure)
        fputs(FAILED_BASELINE, out);
    for (size_t s = 0; s < results->sources.count; s++) {
        const struct source *source = &results->sources.items[s];
        fputs("  <testsuite", out);
        aps_put_attribute(out, "name", source->path);
        put_totals(out, results_totals(results, source));
        for (size_t i = 0; i < results->count; i++)
            if (result_is_from(&results->items[i], source))
                put_case(out, &results->items[i]);
        fputs("  </testsuite>\n", out);
    }
    fputs("</testsuites>\n", out);
}
