#include "base/clock.h"
#include "base/escape.h"
#include "runtime/format.h"

static void open_suite(struct aps_printer *printer)
{
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n", printer->out);
}

static void begin_feature(struct aps_printer *printer, const struct aps_feature *feature)
{
    (void)feature;
    aps_builder_open(&printer->held);
}

static void put_cases_proved(FILE *out, struct aps_cells proves)
{
    fputs("      <properties>\n", out);
    for (size_t i = 0; i < proves.count; i++) {
        fputs("        <property name=\"proves\"", out);
        aps_put_attribute(out, "value", proves.items[i].text);
        fputs("/>\n", out);
    }
    fputs("      </properties>\n", out);
}

static void put_failure(FILE *out, const struct aps_outcome *outcome)
{
    fputs("      <failure", out);
    aps_put_attribute(out, "type", aps_reason_name(outcome->failure));
    aps_put_attribute(out, "message", outcome->message);
    putc('>', out);
    for (size_t i = 0; i < outcome->steps.count; i++) {
        aps_put_markup(out, aps_span_of(outcome->steps.items[i]));
        putc('\n', out);
    }
    aps_put_markup(out, aps_span_of(outcome->details));
    fputs("</failure>\n", out);
}

static void result(struct aps_printer *printer, const struct aps_execution *execution,
                   const struct aps_outcome *outcome)
{
    struct aps_arena arena = {0};
    FILE *out = printer->held.out;
    printer->duration += outcome->duration;

    fputs("    <testcase", out);
    aps_put_attribute(out, "classname", execution->feature->name);
    aps_put_attribute(out, "name", aps_execution_name(&arena, execution));
    aps_put_seconds(out, outcome->duration);
    fputs(">\n", out);
    if (execution->scenario->proves.count)
        put_cases_proved(out, execution->scenario->proves);
    if (outcome->failure)
        put_failure(out, outcome);
    if (*outcome->output) {
        fputs("      <system-out>", out);
        aps_put_markup(out, aps_span_of(outcome->output));
        fputs("</system-out>\n", out);
    }
    fputs("    </testcase>\n", out);
    aps_arena_release(&arena);
}

static void end_feature(struct aps_printer *printer, const struct aps_feature *feature)
{
    struct aps_arena arena = {0};
    FILE *out = printer->out;
    size_t failed = printer->tally.failed - printer->earlier.failed;

    fputs("  <testsuite", out);
    aps_put_attribute(out, "name", feature->name);
    fprintf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"0\"",
            printer->tally.passed - printer->earlier.passed + failed, failed);
    aps_put_seconds(out, printer->duration);
    fprintf(out, ">\n%s  </testsuite>\n", aps_builder_close(&printer->held, &arena));
    aps_arena_release(&arena);
}

static void close_suite(struct aps_printer *printer)
{
    fputs("</testsuites>\n", printer->out);
}

const struct aps_format aps_junit_format = {
    .name = "junit",
    .open = open_suite,
    .begin_feature = begin_feature,
    .result = result,
    .end_feature = end_feature,
    .close = close_suite,
};
