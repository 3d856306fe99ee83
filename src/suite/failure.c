/* A CI server that finds no report, or the last run's, may show a broken suite as green. */
#include <string.h>
#include <time.h>

#include "base/escape.h"
#include "base/json.h"
#include "os/output.h"
#include "suite/suite.h"

static void write_junit(FILE *out, const char *cause, const char *details)
{
    fputs(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<testsuites>\n"
        "  <testsuite name=\"acceptance\" tests=\"1\" failures=\"0\" errors=\"1\" time=\"0.000\">\n"
        "    <testcase classname=\"acceptance\" name=\"the suite runs\" time=\"0.000\">\n"
        "      <error",
        out);
    aps_put_attribute(out, "message", cause);
    putc('>', out);
    aps_put_markup(out, aps_span_of(details));
    fputs("</error>\n    </testcase>\n  </testsuite>\n</testsuites>\n", out);
}

/* Cucumber Messages: a run that finished without success. */
static void write_message(FILE *out, const char *cause)
{
    struct aps_json json = {.out = out, .one_line = true};
    aps_json_open(&json, NULL, '{');
    aps_json_open(&json, "testRunFinished", '{');
    aps_json_string(&json, "message", cause);
    aps_json_bool(&json, "success", false);
    aps_json_open(&json, "timestamp", '{');
    aps_json_integer(&json, "seconds", time(NULL));
    aps_json_integer(&json, "nanos", 0);
    for (int depth = 0; depth < 3; depth++)
        aps_json_close(&json, '}');
}

static void write_failure(FILE *out, struct aps_span kind, const char *cause, const char *details)
{
    if (aps_span_is(kind, "junit"))
        write_junit(out, cause, details);
    else if (aps_span_is(kind, "message"))
        write_message(out, cause);
    else if (aps_span_is(kind, "tap"))
        fprintf(out, "Bail out! %s\n", cause);
    else if (out != stdout)
        fprintf(out, "%serror: %s\n", details, cause);
}

bool suite_has_reader(const struct suite *suite)
{
    return suite_has_flag(suite, "--format") || suite_has_flag(suite, "--report");
}

void suite_report_failure(const struct suite *suite, const char *cause, const char *details)
{
    write_failure(stdout, aps_span_of(suite_format(suite)), cause, details);

    struct aps_strings reports = suite_flag_values(suite, "--report");
    for (size_t i = 0; i < reports.count; i++) {
        const char *report = reports.items[i], *equals = strchr(report, '=');
        struct aps_output output;
        if (equals && aps_output_open(&output, equals + 1)) {
            write_failure(output.out, aps_span_between(report, equals), cause, details);
            aps_output_commit(&output);
        }
    }
}
