/* Checks across a suite: which Cases its scenarios prove, and the size of its critical subset. */
#include <string.h>

#include "base/escape.h"
#include "ir/execution.h"
#include "lint/lint.h"
#include "os/input.h"

enum { CASES_LIMIT_MIB = 16 };

/* A line of the list of Cases, or a scenario's claim. */
struct mention {
    struct aps_cell name;
    const char *path;
    const struct aps_scenario *scenario; /* NULL in the list */
    size_t order;
};

struct mentions {
    struct mention *items;
    size_t count;
};

APS_PRINTF(4, 5)
static void lint_report(struct lint *lint, const char *path, struct aps_position at,
                        const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    aps_warn(&(struct aps_diagnostics){.path = path}, at, "%s",
             aps_vformat(lint->arena, format, arguments));
    va_end(arguments);
    lint->findings++;
}

void lint_require_proves(struct lint *lint)
{
    for (size_t f = 0; f < lint->features.count; f++) {
        const struct aps_feature *feature = lint->features.items[f];
        for (size_t i = 0; i < feature->scenarios.count; i++) {
            const struct aps_scenario *scenario = &feature->scenarios.items[i];
            if (scenario->proves.count != 1)
                lint_report(lint, feature->source, scenario->at,
                            "the scenario '%s' needs exactly one 'proves:' claim, and has %zu",
                            scenario->name, scenario->proves.count);
        }
    }
}

void lint_critical_count(struct lint *lint, size_t most)
{
    size_t count = 0;
    struct mention first_over = {0};
    for (size_t f = 0; f < lint->features.count; f++) {
        const struct aps_feature *feature = lint->features.items[f];
        for (size_t i = 0; i < feature->scenarios.count; i++)
            if (aps_scenario_matches(feature, i, "@critical") && count++ == most)
                first_over = (struct mention){.path = feature->source,
                                              .scenario = &feature->scenarios.items[i]};
    }
    if (first_over.scenario)
        lint_report(lint, first_over.path, first_over.scenario->at,
                    "%zu scenario%s tagged @critical, and the limit is %zu", count,
                    count == 1 ? " is" : "s are", most);
}

static void mention(struct lint *lint, struct mentions *mentions, struct mention new)
{
    new.order = mentions->count;
    *APS_APPEND(lint->arena, *mentions) = new;
}

static bool read_list(struct lint *lint, const char *path, struct mentions *mentions)
{
    const char *text =
        aps_read_text(lint->arena, &(struct aps_diagnostics){.path = path}, CASES_LIMIT_MIB);
    if (!text) {
        lint->findings++;
        return false;
    }
    struct aps_span rest = aps_span_of(text), line;
    for (int number = 1; aps_span_cut(&rest, '\n', &line); number++) {
        line = aps_trim(line);
        if (line.length && line.start[0] != '#')
            mention(
                lint, mentions,
                (struct mention){.name = {aps_copy(lint->arena, line), {number, 0}}, .path = path});
    }
    return true;
}

static void collect_claims(struct lint *lint, const struct aps_feature *feature,
                           struct mentions *mentions)
{
    for (size_t i = 0; i < feature->scenarios.count; i++) {
        const struct aps_scenario *scenario = &feature->scenarios.items[i];
        for (size_t p = 0; p < scenario->proves.count; p++)
            mention(lint, mentions,
                    (struct mention){scenario->proves.items[p], feature->source, scenario, 0});
    }
}

static int by_case_then_order(const void *left, const void *right)
{
    const struct mention *a = left, *b = right;
    int order = strcmp(a->name.text, b->name.text);
    return order ? order : aps_compare_sizes(a->order, b->order);
}

/* The list is read first, so a Case that is known starts with a mention from it. */
static void check_case(struct lint *lint, const struct mention *first, const struct mention *end)
{
    if (!end[-1].scenario)
        lint_report(lint, first->path, first->name.at, "no scenario proves the Case '%s'",
                    first->name.text);
    for (const struct mention *claim = first; first->scenario && claim < end; claim++)
        lint_report(lint, claim->path, claim->name.at, "'proves:' names the unknown Case '%s'",
                    claim->name.text);
}

static void trace_case(struct lint *lint, FILE *out, const struct mention *first,
                       const struct mention *end)
{
    aps_put_lines(out, "", first->name.text);
    for (const struct mention *claim = first; claim < end; claim++)
        if (claim->scenario)
            aps_put_lines(out, "  ",
                          aps_format(lint->arena, "%s:%d: %s", claim->path,
                                     claim->scenario->at.line, claim->scenario->name));
    if (!end[-1].scenario)
        fputs("  (no scenario)\n", out);
}

void lint_cases(struct lint *lint, const char *cases_path, FILE *trace)
{
    struct mentions mentions = {0};
    bool has_list = cases_path && read_list(lint, cases_path, &mentions);
    for (size_t f = 0; f < lint->features.count; f++)
        collect_claims(lint, lint->features.items[f], &mentions);
    aps_sort(mentions.items, mentions.count, sizeof *mentions.items, by_case_then_order);

    for (size_t first = 0, end = 0; first < mentions.count; first = end) {
        while (end < mentions.count &&
               strcmp(mentions.items[first].name.text, mentions.items[end].name.text) == 0)
            end++;
        if (has_list)
            check_case(lint, mentions.items + first, mentions.items + end);
        if (trace)
            trace_case(lint, trace, mentions.items + first, mentions.items + end);
    }
}
