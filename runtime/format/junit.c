#include <string.h>

#include "base/escape.h"
#include "base/utf8.h"
#include "os/clock.h"
#include "runtime/format/format.h"
#include "runtime/match/expand.h"

/*
 * libxml2 refuses a text of more than 10 MB. Escaping can make one byte six, and base64 makes three
 * four.
 */
enum { LONGEST_TEXT = 1 << 20, LARGEST_ATTACHMENT = 7000000 };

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
    const char *type, *message, *story, *output;
};

struct junit {
    const char **names; /* of each execution */
    struct suite suite;
    struct aps_arena case_arena;
    APS_LIST(struct failed_attempt) attempts; /* of the execution that is being retried */
    struct aps_strings properties;            /* of the case at hand, as XML */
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

static void end_suite(FILE *out, struct suite *suite, const char *name)
{
    struct aps_arena arena = {0};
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

static const char *shortened(struct aps_arena *arena, const char *text)
{
    bool fits = strlen(text) <= LONGEST_TEXT;
    return fits ? text : aps_without_middle(arena, text, LONGEST_TEXT / 2, "\n[... cut ...]\n");
}

static void put_text_element(FILE *out, const char *indent, const char *element, const char *text)
{
    if (!*text)
        return;
    fprintf(out, "%s<%s>", indent, element);
    aps_put_markup(out, aps_span_of(text));
    fprintf(out, "</%s>\n", element);
}

/* Of one that is too large the end is kept, which in a log says most. */
static void keep_attachments(struct junit *junit, const struct aps_outcome *outcome)
{
    struct aps_arena *arena = &junit->case_arena;
    for (size_t i = 0; i < outcome->attachments.count; i++) {
        struct aps_attachment attachment = outcome->attachments.items[i];
        const char *name = shortened(arena, attachment.name);
        if (outcome->will_retry)
            name = aps_format(arena, "%s (attempt %zu)", name, outcome->attempt + 1);
        if (attachment.data.length > LARGEST_ATTACHMENT) {
            attachment.data =
                aps_span_after(attachment.data, attachment.data.length - LARGEST_ATTACHMENT);
            name = aps_format(arena, "%s (its last %d bytes)", name, LARGEST_ATTACHMENT);
        }
        struct aps_builder property;
        FILE *out = aps_builder_open(&property);
        fputs("        <property name=\"attachment\"", out);
        aps_put_attribute(out, "value", name);
        fputs(">data:", out);
        aps_put_markup(out, aps_span_of(aps_format(arena, "%.255s", attachment.media_type)));
        fputs(";base64,", out);
        aps_put_base64(out, attachment.data);
        fputs("</property>\n", out);
        aps_strings_add(arena, &junit->properties, aps_builder_close(&property, arena));
    }
}

static void put_properties(struct junit *junit, struct aps_cells proves)
{
    FILE *out = junit->suite.cases.out;
    if (proves.count + junit->properties.count == 0)
        return;
    fputs("      <properties>\n", out);
    for (size_t i = 0; i < proves.count; i++) {
        fputs("        <property name=\"proves\"", out);
        aps_put_attribute(out, "value", proves.items[i].text);
        fputs("/>\n", out);
    }
    for (size_t i = 0; i < junit->properties.count; i++)
        fputs(junit->properties.items[i], out);
    fputs("      </properties>\n", out);
}

static const char *output_of(struct aps_arena *arena, const struct aps_outcome *outcome)
{
    struct aps_builder text;
    fputs(outcome->output, aps_builder_open(&text));
    aps_put_attachments(text.out, "", outcome);
    return shortened(arena, aps_builder_close(&text, arena));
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

    enum aps_reason reason = aps_test_reason(outcome->status);
    return (struct failed_attempt){
        .type = outcome->status == APS_TEST_PENDING ? "pending" : aps_reason_name(reason),
        .message = shortened(arena, aps_copy_text(arena, outcome->message)),
        .story = shortened(arena, aps_builder_close(&story, arena)),
        .output = output_of(arena, outcome),
    };
}

static void open_failure(FILE *out, const char *element, struct failed_attempt failure)
{
    fprintf(out, "      <%s", element);
    aps_put_attribute(out, "type", failure.type);
    aps_put_attribute(out, "message", failure.message);
    putc('>', out);
}

static void put_failure(FILE *out, const char *element, struct failed_attempt failure)
{
    open_failure(out, element, failure);
    aps_put_markup(out, aps_span_of(failure.story));
    fprintf(out, "</%s>\n", element);
}

/* As Maven's Surefire writes it, which is what CI servers read. */
static void put_earlier_attempt(FILE *out, const char *element, struct failed_attempt failure)
{
    open_failure(out, element, failure);
    putc('\n', out);
    put_text_element(out, "        ", "stackTrace", failure.story);
    put_text_element(out, "        ", "system-out", failure.output);
    fprintf(out, "      </%s>\n", element);
}

static void put_skip(struct suite *suite, const char *reason)
{
    suite->skipped++;
    fputs("      <skipped", suite->cases.out);
    aps_put_attribute(suite->cases.out, "message", reason);
    fputs("/>\n", suite->cases.out);
}

static void end_case(struct junit *junit, const char *output)
{
    put_text_element(junit->suite.cases.out, "      ", "system-out", output);
    fputs("    </testcase>\n", junit->suite.cases.out);
    junit->attempts.count = junit->properties.count = 0;
    aps_arena_release(&junit->case_arena);
}

static void result(struct aps_printer *printer, const struct aps_execution *execution,
                   const struct aps_outcome *outcome)
{
    struct junit *junit = printer->state;
    struct aps_arena *arena = &junit->case_arena;
    FILE *out = junit->suite.cases.out;
    bool failed = aps_test_fails(outcome->status);
    keep_attachments(junit, outcome);
    if (outcome->will_retry) {
        *APS_APPEND(arena, junit->attempts) = describe(arena, printer, execution, outcome);
        return;
    }
    begin_case(&junit->suite, execution->feature->name,
               junit->names[execution - printer->executions.items], outcome->duration);
    put_properties(junit, execution->scenario->proves);
    junit->suite.failures += failed;
    if (failed)
        put_failure(out, "failure", describe(arena, printer, execution, outcome));
    if (outcome->status == APS_TEST_SKIPPED)
        put_skip(&junit->suite, outcome->message);
    for (size_t i = 0; i < junit->attempts.count; i++)
        put_earlier_attempt(out, failed ? "rerunFailure" : "flakyFailure",
                            junit->attempts.items[i]);
    end_case(junit, output_of(arena, outcome));
}

/* With a state of its own, since another worker's execution may be between two attempts. */
static void hooks(struct aps_printer *printer, enum aps_global_hooks which,
                  const struct aps_outcome *outcome)
{
    bool failed = aps_test_fails(outcome->status);
    if (!failed && outcome->attachments.count == 0)
        return;
    struct junit junit = {0};
    struct aps_arena *arena = &junit.case_arena;
    FILE *out = begin_suite(&junit);
    begin_case(&junit.suite, aps_hooks_name(which), aps_format(arena, "worker %d", outcome->worker),
               outcome->duration);
    keep_attachments(&junit, outcome);
    put_properties(&junit, (struct aps_cells){0});
    junit.suite.errors = failed;
    if (failed)
        put_failure(out, "error", describe(arena, printer, NULL, outcome));
    end_case(&junit, output_of(arena, outcome));
    end_suite(printer->out, &junit.suite, aps_hooks_name(which));
}

static void begin_feature(struct aps_printer *printer, const struct aps_feature *feature)
{
    (void)feature;
    begin_suite(printer->state);
}

static void end_feature(struct aps_printer *printer, const struct aps_feature *feature)
{
    end_suite(printer->out, &((struct junit *)printer->state)->suite, feature->name);
}

/* A CI server would take a case that is missing for one that was deleted. */
static void list_cases_not_run(struct aps_printer *printer)
{
    struct junit *junit = printer->state;
    struct aps_executions all = printer->executions;
    for (size_t i = all.count - printer->tally->not_run; i < all.count;) {
        const struct aps_feature *feature = all.items[i].feature;
        begin_suite(junit);
        for (; i < all.count && all.items[i].feature == feature; i++) {
            begin_case(&junit->suite, feature->name, junit->names[i], 0);
            put_skip(&junit->suite, "not run, since the run ended early");
            end_case(junit, "");
        }
        end_feature(printer, feature);
    }
}

static void close_document(struct aps_printer *printer, const char *error)
{
    struct junit *junit = printer->state;
    struct aps_arena *arena = &printer->arena;
    list_cases_not_run(printer);
    if (error) {
        FILE *out = begin_suite(junit);
        junit->suite.errors = 1;
        begin_case(&junit->suite, "acceptance", "the tests can be run", 0);
        const char *story = aps_format(arena, "%s%s", printer->error_details, error);
        story = shortened(arena, aps_utf8_repair(arena, aps_span_of(story)));
        put_failure(out, "error", (struct failed_attempt){"start", error, story, ""});
        end_case(junit, "");
        end_suite(printer->out, &junit->suite, "acceptance");
    }
    fputs("</testsuites>\n", printer->out);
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
