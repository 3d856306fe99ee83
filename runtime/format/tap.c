#include "base/escape.h"
#include "runtime/format/format.h"
#include "runtime/match/expand.h"

#define FULLWIDTH_NUMBER_SIGN "\xEF\xBC\x83"

static void open_report(struct aps_printer *printer)
{
    fputs("TAP version 13\n", printer->out);
}

static void begin_feature(struct aps_printer *printer, const struct aps_feature *feature)
{
    fputs("# Feature: ", printer->out);
    aps_put_visible(printer->out, feature->name);
    putc('\n', printer->out);
}

static size_t count_of(const struct aps_tally *tally)
{
    return tally->passed + tally->failed + tally->skipped;
}

/*
 * A '#' could start a directive that turns a failure into a pass. Meson and Automake do not know
 * TAP's escape for it, so a character that looks the same stands in.
 */
static void put_description(FILE *out, struct aps_arena *arena, const char *name)
{
    struct aps_span rest = aps_span_of(name), plain;
    for (const char *sign = ""; aps_span_cut(&rest, '#', &plain); sign = FULLWIDTH_NUMBER_SIGN) {
        fputs(sign, out);
        aps_put_visible(out, aps_copy(arena, plain));
    }
}

static void put_test_line(const struct aps_printer *printer, struct aps_arena *arena,
                          const char *name, const struct aps_outcome *outcome)
{
    FILE *out = printer->out;
    if (outcome->will_retry)
        fprintf(out, "# attempt %zu failed: ", outcome->attempt + 1);
    else
        fprintf(out, "%s %zu - ", aps_test_fails(outcome->status) ? "not ok" : "ok",
                count_of(printer->tally));
    put_description(out, arena, name);
    if (outcome->status == APS_TEST_SKIPPED) {
        fputs(" # SKIP ", out);
        aps_put_visible(out, outcome->message);
    }
    putc('\n', out);
}

static void put_comments(const struct aps_printer *printer, struct aps_arena *arena,
                         const struct aps_execution *execution, const struct aps_outcome *outcome)
{
    FILE *out = printer->out;
    bool failed = aps_test_fails(outcome->status);
    if (aps_is_flaky(outcome))
        fprintf(out, "# flaky: passed on attempt %zu\n", outcome->attempt + 1);
    if (outcome->status == APS_TEST_PENDING)
        fputs("# pending\n", out);
    aps_put_lines(out, "# ", outcome->output);
    for (size_t i = 0; failed && i < outcome->parts.count; i++) {
        const struct aps_part *part = &outcome->parts.items[i];
        if (part->kind == APS_PART_STEP)
            aps_put_lines(out, "# ", aps_format(arena, "%s%s", part->keyword, part->text));
    }
    if (failed)
        aps_put_lines(out, "#   ", aps_failure_details(arena, printer, execution, outcome));
    aps_put_attachments(out, "#   ", outcome);
}

static void result(struct aps_printer *printer, const struct aps_execution *execution,
                   const struct aps_outcome *outcome)
{
    struct aps_arena arena = {0};
    put_test_line(printer, &arena, aps_shown_name(&arena, execution), outcome);
    for (size_t i = 0; i < execution->scenario->proves.count; i++)
        aps_put_lines(printer->out, "# proves: ", execution->scenario->proves.items[i].text);
    put_comments(printer, &arena, execution, outcome);
    aps_arena_release(&arena);
}

static void hooks(struct aps_printer *printer, enum aps_global_hooks which,
                  const struct aps_outcome *outcome)
{
    struct aps_arena arena = {0};
    if (aps_test_fails(outcome->status))
        put_test_line(printer, &arena, aps_hooks_name(which), outcome);
    put_comments(printer, &arena, NULL, outcome);
    aps_arena_release(&arena);
}

static void close_report(struct aps_printer *printer, const char *error)
{
    if (!error) {
        fprintf(printer->out, "1..%zu\n", count_of(printer->tally));
        return;
    }
    aps_put_lines(printer->out, "# ", printer->error_details);
    fputs("Bail out! ", printer->out);
    aps_put_visible(printer->out, error);
    putc('\n', printer->out);
}

const struct aps_format aps_tap_format = {
    .name = "tap",
    .open = open_report,
    .hooks = hooks,
    .begin_feature = begin_feature,
    .result = result,
    .close = close_report,
};
