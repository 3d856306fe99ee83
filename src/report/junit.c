/* JUnit XML, in which a survivor is a failure. */
#include "base/escape.h"
#include "report/report.h"

static void put_problem(FILE *out, const struct result *result)
{
    const char *element = result->status == APS_SURVIVED ? "failure" : "error";
    fprintf(out, "      <%s", element);
    aps_put_attribute(out, "type", result->reason ? aps_reason_name(result->reason) : "survived");
    aps_put_attribute(out, "message",
                      result->status == APS_SURVIVED ? advice_for(result) : result->error);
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

void report_junit(FILE *out, const struct results *results)
{
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"mutations\"", out);
    put_totals(out, results_totals(results, NULL));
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
