#include "base/escape.h"
#include "runtime/format.h"

static void open_suite(struct aps_printer *printer)
{
    fputs("TAP version 13\n", printer->out);
}

static void begin_feature(struct aps_printer *printer, const struct aps_feature *feature)
{
    fputs("# Feature: ", printer->out);
    aps_put_visible(printer->out, feature->name);
    putc('\n', printer->out);
}

/* A '#' could start a directive that turns a failure into a pass. */
static void put_description(FILE *out, const struct aps_execution *execution)
{
    struct aps_arena arena = {0};
    for (const char *name = aps_execution_name(&arena, execution); *name; name++) {
        if (*name == '#' || *name == '\\')
            putc('\\', out);
        aps_put_visible(out, (char[]){*name, '\0'});
    }
    aps_arena_release(&arena);
}

static void result(struct aps_printer *printer, const struct aps_execution *execution,
                   const struct aps_outcome *outcome)
{
    FILE *out = printer->out;
    fprintf(out, "%s %zu - ", outcome->failure ? "not ok" : "ok",
            printer->tally.passed + printer->tally.failed);
    put_description(out, execution);
    putc('\n', out);

    for (size_t i = 0; i < execution->scenario->proves.count; i++)
        aps_put_lines(out, "# proves: ", execution->scenario->proves.items[i].text);
    aps_put_lines(out, "# ", outcome->output);
    for (size_t i = 0; outcome->failure && i < outcome->steps.count; i++)
        aps_put_lines(out, "# ", outcome->steps.items[i]);
    if (outcome->failure)
        aps_put_lines(out, "#   ", outcome->details);
}

static void close_suite(struct aps_printer *printer)
{
    fprintf(printer->out, "1..%zu\n", printer->tally.passed + printer->tally.failed);
}

const struct aps_format aps_tap_format = {
    .name = "tap",
    .open = open_suite,
    .begin_feature = begin_feature,
    .result = result,
    .close = close_suite,
};
