#include "base/escape.h"
#include "runtime/format/format.h"
#include "runtime/match/expand.h"

#define BOLD "\033[1m"
#define RED "\033[31m"
#define GREEN "\033[32m"
#define YELLOW "\033[33m"
#define PLAIN "\033[0m"

static void put_coloured(const struct aps_printer *printer, const char *colour, const char *text)
{
    fputs(printer->colour ? colour : "", printer->out);
    aps_put_visible(printer->out, text);
    fputs(printer->colour ? PLAIN : "", printer->out);
}

static void begin_feature(struct aps_printer *printer, const struct aps_feature *feature)
{
    fputs("Feature: ", printer->out);
    put_coloured(printer, BOLD, feature->name);
    fputs("\n\n", printer->out);
}

static void put_title(const struct aps_printer *printer, const struct aps_outcome *outcome,
                      const char *name)
{
    if (printer->is_file)
        aps_put_lines(printer->out, "", outcome->output);
    if (outcome->will_retry)
        put_coloured(printer, YELLOW, "RETRY ");
    else if (aps_is_flaky(outcome))
        put_coloured(printer, YELLOW, "FLAKY ");
    else if (outcome->status == APS_TEST_PASSED)
        put_coloured(printer, GREEN, "PASS  ");
    else if (outcome->status == APS_TEST_SKIPPED)
        put_coloured(printer, YELLOW, "SKIP  ");
    else
        put_coloured(printer, RED, outcome->status == APS_TEST_PENDING ? "PENDING " : "FAIL  ");
    aps_put_visible(printer->out, name);
    putc('\n', printer->out);
}

static void put_body(const struct aps_printer *printer, struct aps_arena *arena,
                     const struct aps_execution *execution, const struct aps_outcome *outcome)
{
    FILE *out = printer->out;
    for (size_t i = 0; i < outcome->parts.count; i++) {
        const struct aps_part *part = &outcome->parts.items[i];
        if (part->kind != APS_PART_STEP)
            continue;
        bool is_culprit = part == outcome->culprit;
        fputs(is_culprit ? "    > " : "      ", out);
        put_coloured(printer, is_culprit && aps_test_fails(outcome->status) ? RED : PLAIN,
                     aps_format(arena, "%s%s", part->keyword, part->text));
        putc('\n', out);
    }
    if (outcome->is_incomplete)
        fputs("      [... later steps cut ...]\n", out);
    if (aps_test_fails(outcome->status))
        aps_put_lines(out, "        ", aps_failure_details(arena, printer, execution, outcome));
    else if (outcome->message)
        aps_put_lines(out, "        ", outcome->message);
    aps_put_attachments(out, "        ", outcome);
    putc('\n', out);
}

static void result(struct aps_printer *printer, const struct aps_execution *execution,
                   const struct aps_outcome *outcome)
{
    struct aps_arena arena = {0};
    put_title(printer, outcome, aps_shown_name(&arena, execution));
    for (size_t i = 0; i < execution->scenario->proves.count; i++) {
        fputs("      proves: ", printer->out);
        aps_put_visible(printer->out, execution->scenario->proves.items[i].text);
        putc('\n', printer->out);
    }
    put_body(printer, &arena, execution, outcome);
    aps_arena_release(&arena);
}

static void hooks(struct aps_printer *printer, enum aps_global_hooks which,
                  const struct aps_outcome *outcome)
{
    if (outcome->status == APS_TEST_PASSED && outcome->attachments.count == 0)
        return;
    struct aps_arena arena = {0};
    put_title(printer, outcome, aps_hooks_name(which));
    put_body(printer, &arena, NULL, outcome);
    aps_arena_release(&arena);
}

/* Totals would pass for those of a whole run. */
static void close_report(struct aps_printer *printer, const char *error)
{
    const struct aps_tally *tally = printer->tally;
    if (error && printer->is_file)
        fprintf(printer->out, "%serror: %s\n", printer->error_details, error);
    if (error)
        return;
    if (tally->flaky)
        fprintf(printer->out, "%zu flaky: passed only on a retry\n", tally->flaky);
    struct aps_arena *arena = &printer->arena;
    const char *total = aps_format(arena, "%zu passed, %zu failed", tally->passed, tally->failed);
    if (tally->skipped)
        total = aps_format(arena, "%s, %zu skipped", total, tally->skipped);
    if (tally->not_run)
        total = aps_format(arena, "%s, %zu not run", total, tally->not_run);
    put_coloured(printer, tally->failed ? RED : GREEN, total);
    putc('\n', printer->out);
}

const struct aps_format aps_pretty_format = {
    .name = "pretty",
    .is_for_people = true,
    .hooks = hooks,
    .begin_feature = begin_feature,
    .result = result,
    .close = close_report,
};
