/* JUnit XML, in which a survivor is a failure. */
#include <string.h>

#include "base/escape.h"
#include "report/report.h"
#include "report/wording.h"

static void put_problem(FILE *out, const char *element, const char *type, const char *message,
                        const char *body)
{
    fprintf(out, "      <%s", element);
    aps_put_attribute(out, "type", type);
    aps_put_attribute(out, "message", message);
    putc('>', out);
    aps_put_markup(out, aps_span_of(body));
    fprintf(out, "</%s>\n", element);
}

static void put_breakage(FILE *out, const struct breakage *breakage)
{
    struct aps_arena arena = {0};
    const char *message = breakage_title(&arena, breakage);
    if (breakage->step)
        message = aps_format(&arena, "%s at '%s'", message, breakage->step);
    if (breakage->message)
        message = aps_format(&arena, "%s: %s", message, breakage->message);
    put_problem(out, "error", "baseline", message, breakage->output ? breakage->output : "");
    aps_arena_release(&arena);
}

static bool is_due_to(const struct result *result, const struct breakage *breakage)
{
    return result->reason == APS_BASELINE &&
           (!breakage->source || strcmp(breakage->source, result->mutation->source) == 0);
}

static void put_verdict(FILE *out, struct aps_arena *arena, const struct results *results,
                        const struct result *result)
{
    for (size_t i = 0; i < results->breakages.count; i++) {
        if (is_due_to(result, &results->breakages.items[i])) {
            put_breakage(out, &results->breakages.items[i]);
            return;
        }
    }
    if (result->status != APS_KILLED)
        put_problem(out, result->status == APS_SURVIVED ? "failure" : "error",
                    result->reason ? aps_reason_name(result->reason) : "survived",
                    explain(arena, results, result), result_output(arena, results, result));
}

/* CI servers follow a test by its name, so that of a probed value leaves out the deciding probe. */
static const char *case_name(struct aps_arena *arena, const struct result *result)
{
    const struct mutation *mutation = result->mutation;
    return aps_format(arena, "%s %s", mutation_id(arena, mutation),
                      mutation->is_probed
                          ? aps_format(arena, "%s: %s", mutation->path, mutation->original)
                          : mutation_description(arena, mutation));
}

static void put_case(FILE *out, const struct results *results, const struct result *result)
{
    struct aps_arena arena = {0};
    const struct mutation *mutation = result->mutation;
    fputs("    <testcase", out);
    aps_put_attribute(out, "classname", mutation->source);
    aps_put_attribute(out, "name", case_name(&arena, result));
    aps_put_attribute(out, "file", mutation->source);
    fprintf(out, " line=\"%d\"", mutation->at.line);
    aps_put_seconds(out, result->duration);
    fputs(">\n", out);
    put_verdict(out, &arena, results, result);

    const char *particulars = result_particulars(&arena, result);
    if (*particulars) {
        fputs("      <system-out>", out);
        aps_put_markup(out, aps_span_of(particulars));
        fputs("</system-out>\n", out);
    }
    fputs("    </testcase>\n", out);
    aps_arena_release(&arena);
}

static void put_totals(FILE *out, struct totals totals)
{
    fprintf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n", totals.all,
            totals.of[APS_SURVIVED], totals.of[APS_ERROR]);
}

/* An after-all hook, or a feature with nothing to mutate, has no result to show its failure. */
static bool is_hidden(const struct results *results, const struct breakage *breakage)
{
    for (size_t i = 0; breakage->kind != BROKEN_AFTER_ALL && i < results->count; i++)
        if (is_due_to(&results->items[i], breakage))
            return false;
    return true;
}

/* Returns how many it wrote. */
static size_t put_hidden_failures(FILE *out, const struct results *results)
{
    size_t count = 0;
    for (size_t i = 0; i < results->breakages.count; i++) {
        const struct breakage *breakage = &results->breakages.items[i];
        if (!is_hidden(results, breakage))
            continue;
        struct aps_arena arena = {0};
        fputs("    <testcase classname=\"baseline\"", out);
        aps_put_attribute(out, "name", breakage_title(&arena, breakage));
        fputs(">\n", out);
        put_breakage(out, breakage);
        fputs("    </testcase>\n", out);
        aps_arena_release(&arena);
        count++;
    }
    if (count || !results->incomplete || results_totals(results, NULL).of[APS_ERROR])
        return count;
    fputs("    <testcase classname=\"baseline\" name=\"the unmutated features pass\">\n", out);
    put_problem(out, "error", "baseline", "one did not; see the mutator's stderr", "");
    fputs("    </testcase>\n", out);
    return 1;
}

void report_junit(FILE *out, const struct results *results)
{
    struct aps_arena arena = {0};
    struct aps_builder builder;
    size_t hidden = put_hidden_failures(aps_builder_open(&builder), results);
    const char *hidden_cases = aps_builder_close(&builder, &arena);

    struct totals totals = results_totals(results, NULL);
    totals.all += hidden;
    totals.of[APS_ERROR] += hidden;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"mutations\"", out);
    put_totals(out, totals);
    if (hidden) {
        fputs("  <testsuite name=\"baseline\"", out);
        put_totals(out, (struct totals){.all = hidden, .of[APS_ERROR] = hidden});
        fprintf(out, "%s  </testsuite>\n", hidden_cases);
    }
    for (size_t s = 0; s < results->sources.count; s++) {
        const struct source *source = &results->sources.items[s];
        fputs("  <testsuite", out);
        aps_put_attribute(out, "name", source->path);
        put_totals(out, results_totals(results, source));
        for (size_t i = 0; i < results->count; i++)
            if (result_is_from(&results->items[i], source))
                put_case(out, results, &results->items[i]);
        fputs("  </testsuite>\n", out);
    }
    fputs("</testsuites>\n", out);
    aps_arena_release(&arena);
}
