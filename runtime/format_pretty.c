#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/escape.h"
#include "runtime/format.h"

#define BOLD "\033[1m"
#define RED "\033[31m"
#define GREEN "\033[32m"
#define PLAIN "\033[0m"

struct aps_printer aps_stdout_printer(void)
{
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
    bool unwanted = (refusal && *refusal) || (terminal && strcmp(terminal, "dumb") == 0);
    return (struct aps_printer){.out = stdout, .colour = !unwanted && isatty(STDOUT_FILENO)};
}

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

static void put_title(const struct aps_printer *printer, const struct aps_execution *execution,
                      bool failed)
{
    struct aps_arena arena = {0};
    FILE *out = printer->out;
    put_coloured(printer, failed ? RED : GREEN, failed ? "FAIL  " : "PASS  ");
    aps_put_visible(out, aps_execution_name(&arena, execution));
    putc('\n', out);
    aps_arena_release(&arena);
    for (size_t i = 0; i < execution->scenario->proves.count; i++) {
        fputs("      proves: ", out);
        aps_put_visible(out, execution->scenario->proves.items[i].text);
        putc('\n', out);
    }
}

static void result(struct aps_printer *printer, const struct aps_execution *execution,
                   const struct aps_outcome *outcome)
{
    FILE *out = printer->out;
    put_title(printer, execution, outcome->failure);
    for (size_t i = 0; i < outcome->steps.count; i++) {
        bool failed = outcome->last_step_failed && i + 1 == outcome->steps.count;
        fputs(failed ? "    > " : "      ", out);
        put_coloured(printer, failed ? RED : PLAIN, outcome->steps.items[i]);
        putc('\n', out);
    }
    if (outcome->failure)
        aps_put_lines(out, "        ", outcome->details);
    putc('\n', out);
}

static void close_suite(struct aps_printer *printer)
{
    char total[64];
    snprintf(total, sizeof total, "%zu passed, %zu failed", printer->tally.passed,
             printer->tally.failed);
    put_coloured(printer, printer->tally.failed ? RED : GREEN, total);
    putc('\n', printer->out);
}

const struct aps_format aps_pretty_format = {
    .name = "pretty",
    .is_for_people = true,
    .begin_feature = begin_feature,
    .result = result,
    .close = close_suite,
};
