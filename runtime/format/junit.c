#include <string.h>

#include "base/escape.h"
#include "os/clock.h"
#include "runtime/format/format.h"
#include "runtime/match/expand.h"

struct case_name {
    const struct aps_execution *execution;
    const char *name;
};

/* A <testsuite> gives its counts first, so its cases are held back until it ends. */
struct suite {
    struct aps_builder cases;
    size_t tests, failures, errors, skipped;
    int64_t duration;
};

struct failed_attempt {
    const char *type, *message, *story;
};

struct junit {
    const char **names; /* of each execution */
    struct suite suite;
    struct aps_arena attempts_arena;
    APS_LIST(struct failed_attempt) attempts; /* of the execution that is being retried */
};

static int by_name(const struct case_name *a, const struct case_name *b)
{
    int order = strcmp(a->execution->feature->name, b->execution->feature->name);
    return order ? order : strcmp(a->name, b->name);
}

/* By place, so that a shuffle does not change who gets which number. */
static int by_name_then_place(const void *left, const void *right)
{
    const struct aps_execution *a = ((const struct case_name *)left)->execution;
    const struct aps_execution *b = ((const struct case_name *)right)->execution;
    int order = by_name(left, right);
    if (!order && a->feature->source && b->feature->source)
        order = strcmp(a->feature->source, b->feature->source);
    return order ? order : aps_compare_sizes(a->scenario_index, b->scenario_index);
}

static const char *with_rule(struct aps_arena *arena, const struct case_name *twin, size_t rank)
{
    (void)rank;
    size_t rule = twin->execution->scenario->rule;
    if (!rule)
        return twin->name;
    return aps_format(arena, "%s (%s)", twin->name,
                      twin->execution->feature->rules.items[rule - 1].name);
}

static const char *with_number(struct aps_arena *arena, const struct case_name *twin, size_t rank)
{
    return rank == 0 ? twin->name : aps_format(arena, "%s #%zu", twin->name, rank + 1);
}

static void rename_twins(struct aps_arena *arena, struct case_name *names, size_t count,
                         const char *(*rename)(struct aps_arena *, const struct case_name *,
                                               size_t))
{
    aps_sort(names, count, sizeof *names, by_name_then_place);
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && by_name(&names[first], &names[end]) == 0; end++)
            continue;
        for (size_t i = first; end - first > 1 && i < end; i++)
            names[i].name = rename(arena, &names[i], i - first);
    }
}

/* Some CI servers keep only the first case of a name, and would drop the failure of its twin. */
static const char **distinct_names(struct aps_arena *arena, struct aps_executions executions)
{
    struct case_name *names = APS_NEW(arena, struct case_name, executions.count);
    for (size_t i = 0; i < executions.count; i++)
        names[i] =
            (struct case_name){&executions.items[i], aps_shown_name(arena, &executions.items[i])};
    rename_twins(arena, names, executions.count, with_rule);
    rename_twins(arena, names, executions.count, with_number);

    const char **in_order = APS_NEW(arena, const char *, executions.count);
    for (size_t i = 0; i < executions.count; i++)
        in_order[names[i].execution - executions.items] = names[i].name;
    return in_order;
}

static void open_document(struct aps_printer *printer)
{
    struct junit *junit = printer->state = APS_NEW(&printer->arena, struct junit, 1);
    junit->names = distinct_names(&printer->arena, printer->executions);
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n", printer->out);
}

static FILE *begin_suite(struct junit *junit)
{
    junit->suite = (struct suite){0};
    return aps_builder_open(&junit->suite.cases);
}

static void end_suite(struct aps_printer *printer, const char *name)
{
    struct aps_arena arena = {0};
    struct suite *suite = &((struct junit *)printer->state)->suite;
    FILE *out = printer->out;
    fputs("  <testsuite", out);
    aps_put_attribute(out, "name", name);
    fprintf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"", suite->tests, suite->failures,
            suite->errors);
    if (suite->skipped)
        fprintf(out, " skipped=\"%zu\"", suite->skipped);
    aps_put_seconds(out, suite->duration);
    fprintf(out, ">\n%s  </testsuite>\n", aps_builder_close(&suite->cases, &arena));
    aps_arena_release(&arena);
}

static void begin_case(struct suite *suite, const char *class_name, const char *name,
                       int64_t duration)
{
    FILE *out = suite->cases.out;
    suite->tests++;
    suite->duration += duration;
    fputs("    <testcase", out);
    aps_put_attribute(out, "classname", class_name);
    aps_put_attribute(out, "name", name);
    aps_put_seconds(out, duration);
    fputs(">\n", out);
}

static void put_properties(FILE *out, struct aps_cells proves, const struct aps_outcome *outcome)
{
    if (proves.count + outcome->attachments.count == 0)
        return;
    fputs("      <properties>\n", out);
    for (size_t i = 0; i < proves.count; i++) {
        fputs("        <property name=\"proves\"", out);
        aps_put_attribute(out, "value", proves.items[i].text);
        fputs("/>\n", out);
    }
    for (size_t i = 0; i < outcome->attachments.count; i++) {
        const struct aps_attachment *attachment = &outcome->attachments.items[i];
        fputs("        <property name=\"attachment\"", out);
        aps_put_attribute(out, "value", attachment->name);
        fputs(">data:", out);
        aps_put_markup(out, aps_span_of(attachment->media_type));
        fputs(";base64,", out);
        aps_put_base64(out, attachment->data);
        fputs("</property>\n", out);
    }
    fputs("      </properties>\n", out);
}

static struct failed_attempt describe(struct aps_arena *arena, const struct aps_printer *printer,
                                      const struct aps_execution *execution,
                                      const struct aps_outcome *outcome)
{
    struct aps_builder story;
    FILE *out = aps_builder_open(&story);
    for (size_t i = 0; i < outcome->parts.count; i++)
        if (outcome->parts.items[i].kind == APS_PART_STEP)
            fprintf(out, "%s%s\n", outcome->parts.items[i].keyword, outcome->parts.items[i].text);
    fputs(aps_failure_details(arena, printer, execution, outcome), out);

    enum aps_reason reason = aps_classify((struct aps_evidence){.status = outcome->status});
    return (struct failed_attempt){
        .type = outcome->status == APS_TEST_PENDING ? "pending" : aps_reason_name(reason),
        .message = aps_copy(arena, aps_span_of(outcome->message)),
        .story = aps_builder_close(&story, arena),
    };
}

static void put_failure(FILE *out, const char *element, struct failed_attempt failure)
{
    fprintf(out, "      <%s", element);
    aps_put_attribute(out, "type", failure.type);
    aps_put_attribute(out, "message", failure.message);
    putc('>', out);
    aps_put_markup(out, aps_span_of(failure.story));
    fprintf(out, "</%s>\n", element);
}

static void end_case(FILE *out, struct aps_arena *arena, const struct aps_outcome *outcome)
{
    struct aps_builder text;
    fputs(outcome->output, aps_builder_open(&text));
    aps_put_attachments(text.out, "", outcome);
    const char *output = aps_builder_close(&text, arena);
    if (*output) {
        fputs("      <system-out>", out);
        aps_put_markup(out, aps_span_of(output));
        fputs("</system-out>\n", out);
    }
    fputs("    </testcase>\n", out);
}

/* Earlier attempts go into the elements that Maven's Surefire uses for them. */
static void result(struct aps_printer *printer, const struct aps_execution *execution,
                   const struct aps_outcome *outcome)
{
    struct junit *junit = printer->state;
    struct aps_arena *arena = &junit->attempts_arena;
    FILE *out = junit->suite.cases.out;
    bool failed = aps_test_fails(outcome->status);
    if (outcome->will_retry) {
        *APS_APPEND(arena, junit->attempts) = describe(arena, printer, execution, outcome);
        return;
    }
    begin_case(&junit->suite, execution->feature->name,
               junit->names[execution - printer->executions.items], outcome->duration);
    put_properties(out, execution->scenario->proves, outcome);
    junit->suite.failures += failed;
    if (failed)
        put_failure(out, "failure", describe(arena, printer, execution, outcome));
    if (outcome->status == APS_TEST_SKIPPED) {
        junit->suite.skipped++;
        fputs("      <skipped", out);
        aps_put_attribute(out, "message", outcome->message);
        fputs("/>\n", out);
    }
    for (size_t i = 0; i < junit->attempts.count; i++)
        put_failure(out, failed ? "rerunFailure" : "flakyFailure", junit->attempts.items[i]);
    end_case(out, arena, outcome);
    junit->attempts.count = 0;
    aps_arena_release(arena);
}

static void hooks(struct aps_printer *printer, enum aps_global_hooks which,
                  const struct aps_outcome *outcome)
{
    bool failed = aps_test_fails(outcome->status);
    if (!failed && outcome->attachments.count == 0)
        return;
    struct aps_arena arena = {0};
    struct junit *junit = printer->state;
    FILE *out = begin_suite(junit);
    begin_case(&junit->suite, aps_hooks_name(which),
               aps_format(&arena, "worker %d", outcome->worker), outcome->duration);
    put_properties(out, (struct aps_cells){0}, outcome);
    junit->suite.errors = failed;
    if (failed)
        put_failure(out, "error", describe(&arena, printer, NULL, outcome));
    end_case(out, &arena, outcome);
    end_suite(printer, aps_hooks_name(which));
    aps_arena_release(&arena);
}

static void begin_feature(struct aps_printer *printer, const struct aps_feature *feature)
{
    (void)feature;
    begin_suite(printer->state);
}

static void end_feature(struct aps_printer *printer, const struct aps_feature *feature)
{
    end_suite(printer, feature->name);
}

static void close_document(struct aps_printer *printer, const char *error)
{
    struct junit *junit = printer->state;
    if (error) {
        FILE *out = begin_suite(junit);
        junit->suite.errors = 1;
        begin_case(&junit->suite, "acceptance", "the tests can be run", 0);
        const char *story = aps_format(&printer->arena, "%s%s", printer->error_details, error);
        put_failure(out, "error", (struct failed_attempt){"start", error, story});
        fputs("    </testcase>\n", out);
        end_suite(printer, "acceptance");
    }
    fputs("</testsuites>\n", printer->out);
    aps_arena_release(&junit->attempts_arena);
}

const struct aps_format aps_junit_format = {
    .name = "junit",
    .open = open_document,
    .hooks = hooks,
    .begin_feature = begin_feature,
    .result = result,
    .end_feature = end_feature,
    .close = close_document,
};
