#include "report/wording.h"

#include <string.h>

#include "base/escape.h"
#include "report/quote.h"

const char *place_of(struct aps_arena *arena, const struct mutation *mutation)
{
    return aps_format(arena, "%s:%d:%d", mutation->source, mutation->at.line, mutation->at.column);
}

const char *describe(struct aps_arena *arena, const struct mutation *mutation)
{
    if (!mutation->function)
        return mutation_description(arena, mutation);
    return aps_format(arena, "%s: %s -> %s", place_of(arena, mutation), mutation->original,
                      mutation->mutated);
}

bool removes_a_statement(const struct mutation *mutation)
{
    return aps_starts_with(mutation->kind, "removed-");
}

bool fixes_a_condition(const struct mutation *mutation)
{
    return strcmp(mutation->kind, "condition") == 0;
}

const char *execution_in_words(struct aps_arena *arena, const struct execution_name *execution)
{
    if (!execution->source)
        return execution->name;
    return aps_format(arena, "%s:%d: %s", execution->source, execution->line, execution->name);
}

const char *value_name(struct aps_arena *arena, const struct mutation *mutation)
{
    if (mutation->column)
        return aps_format(arena, "'%s'", mutation->column);
    switch (mutation->site.kind) {
    case APS_SITE_SCENARIO:
        return aps_format(arena, "the scenario %s", quote_text(arena, mutation->original));
    case APS_SITE_ARGUMENT:
        return aps_format(arena, "the argument %s", quote_text(arena, mutation->original));
    case APS_SITE_TABLE_CELL:
        return aps_format(arena, "column %zu of the table", mutation->site.column + 1);
    case APS_SITE_TABLE:
        return "the table";
    default:
        return "the doc string";
    }
}

const char *handler_place(struct aps_arena *arena, const struct result *result)
{
    if (!result->handler)
        return "its handler";
    return aps_format(arena, "%s:%d", result->handler->file, result->handler->line);
}

const char *probe_names(struct aps_arena *arena, const struct result *result, bool passing_only)
{
    const char *names = "";
    unsigned named = 0;
    for (size_t i = 0; i < result->probes.count; i++) {
        const struct probe_outcome *probe = &result->probes.items[i];
        if (named & PROBE_BIT(probe->kind) || (passing_only && probe->status != APS_SURVIVED))
            continue;
        names = aps_format(arena, "%s%s%s", names, named ? ", " : "", probe_name(probe->kind));
        named |= PROBE_BIT(probe->kind);
    }
    return names;
}

const char *probe_ending(const struct probe_outcome *probe)
{
    if (probe->status == APS_KILLED)
        return aps_is_refusal(probe->reason) ? "refused" : "failed";
    if (probe->reason == APS_CONFINED)
        return "stopped";
    return probe->status == APS_SURVIVED ? "passed" : "error";
}

static void put_particular(FILE *out, const char *label, const char *text)
{
    fprintf(out, "  %s ", label);
    aps_put_visible(out, text);
    putc('\n', out);
}

const char *result_particulars(struct aps_arena *arena, const struct result *result)
{
    struct aps_builder lines;
    FILE *out = aps_builder_open(&lines);
    if (result->mutation->is_probed)
        put_particular(out, "role:", role_name(result->role));
    for (size_t i = 0; i < result->probes.count; i++) {
        const struct probe_outcome *probe = &result->probes.items[i];
        put_particular(
            out,
            aps_format(arena, "probe: %-7s %-12s", probe_ending(probe), probe_name(probe->kind)),
            strchr(probe->value, '\n') ? quote_probe(arena, result, probe) : probe->value);
    }
    if (result->edge)
        put_particular(out, "edge:", result->edge);
    if (result->killed_by)
        put_particular(out, "killed by:", execution_in_words(arena, result->killed_by));
    for (size_t i = 0; i < result->reached_by.count; i++)
        put_particular(out, result->reached_count ? "reached by:" : "nearest scenario:",
                       execution_in_words(arena, result->reached_by.items[i]));
    if (result->reused)
        fputs("  reused from an earlier run\n", out);
    return aps_builder_close(&lines, arena);
}

const char *breakage_title(struct aps_arena *arena, const struct breakage *breakage)
{
    static const char *const titles[BREAKAGE_KIND_COUNT] = {
        [BROKEN_BUILD] = "the tests could not be built or started",
        [BROKEN_FEATURE] = "the unmutated feature fails",
        [BROKEN_BEFORE_ALL] = "a before-all hook failed",
        [BROKEN_AFTER_ALL] = "an after-all hook failed",
    };
    const char *title = titles[breakage->kind];
    if (!breakage->source)
        return title;
    if (!breakage->line)
        return aps_format(arena, "%s: %s", breakage->source, title);
    if (breakage->row_line)
        title = aps_format(arena, "%s in the row on line %d", title, breakage->row_line);
    return aps_format(arena, "%s:%d: %s", breakage->source, breakage->line, title);
}

const char *stop_in_a_word(enum aps_reason stop)
{
    return stop == APS_TIMEOUT ? "timed out" : "was interrupted";
}

const char *result_noun(const struct results *results)
{
    if (results->of_source)
        return "mutant";
    return results->probing ? "value" : "mutation";
}

static const char *notice_in_words(struct aps_arena *arena, const struct notice *notice,
                                   const char *words)
{
    struct aps_builder line;
    aps_note(&(struct aps_diagnostics){.path = notice->source, .out = aps_builder_open(&line)},
             notice->at, "%s", words);
    char *text = aps_builder_close(&line, arena);
    text[strlen(text) - 1] = '\0';
    return text;
}

struct aps_strings caveats(struct aps_arena *arena, const struct results *results)
{
    static const char *const causes[SKIP_CAUSE_COUNT] = {
        [SKIPPED_AS_EQUIVALENT] = "by 'equivalent:' lines",
        [SKIPPED_AS_EXEMPT] = "by aps_exempt()",
        [SKIPPED_AS_LABEL] = "in columns that only a scenario's title names",
        [SKIPPED_WITH_EXECUTION] = "in executions that aps_skip() ended",
        [SKIPPED_AS_CONFINED] = "for trying what confinement refuses",
    };
    struct aps_strings lines = {0};
    for (size_t i = 0; i < results->flaky.count; i++) {
        const struct notice *notice = &results->flaky.items[i];
        const char *words =
            aps_format(arena, "this assertion is flaky, as it also fails with nothing changed: %s",
                       notice->text);
        aps_strings_add(arena, &lines, notice_in_words(arena, notice, words));
    }
    for (size_t i = 0; i < results->confined.count; i++) {
        const struct notice *notice = &results->confined.items[i];
        const char *words = aps_format(arena, "%s is skipped: with this changed, the test %s",
                                       notice->id, notice->text);
        aps_strings_add(arena, &lines, notice_in_words(arena, notice, words));
    }
    for (size_t cause = 0; cause < SKIP_CAUSE_COUNT; cause++) {
        size_t count = results->skipped_for[cause];
        if (count && cause != NOT_SKIPPED)
            aps_strings_add(arena, &lines,
                            aps_format(arena, "%zu %s%s skipped %s", count, result_noun(results),
                                       aps_plural(count), causes[cause]));
    }
    struct totals totals = results_totals(results);
    if (totals.reused)
        aps_strings_add(arena, &lines,
                        aps_format(arena, "%zu of %zu verdicts reused from earlier runs",
                                   totals.reused, totals.all));
    return lines;
}
