#include "report/wording.h"

#include <string.h>

#include "base/escape.h"
#include "report/cause.h"
#include "report/quote.h"

#define USE_OR_DELETE \
    "no step names it and no handler read it; use it in a step, or delete the column"
#define OR_SAY_WHY ", or say why any value will do in an 'equivalent:' line"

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

static const char *explain_mutant(const struct result *result, enum aps_dialect dialect)
{
    if (result->reason == APS_UNUSED_COLUMN)
        return USE_OR_DELETE;
    if (result->reason == APS_UNREAD)
        return "no handler read it; make the step's handler read it and act on it";
    if (result->mutation->is_round_trip)
        return "a Then step expects what an earlier step was given, and a mutant changes both; "
               "'make probe' (--probe) changes the expectation alone";
    if (result->reason != APS_NO_EFFECT)
        return "the tests passed with another value; make a step check it";
    if (result->mutation->column && dialect == APS_FULL)
        return "it was read, but nothing failed; assert on its effect" OR_SAY_WHY;
    return "it was read, but nothing failed; assert on its effect";
}

static const char *explain_expectation(struct aps_arena *arena, const struct result *result)
{
    struct diagnosis diagnosis = diagnose(result);
    const char *name = value_name(arena, result->mutation), *place = handler_place(arena, result);
    const char *question = cause_as_question(diagnosis.cause);
    if (!diagnosis.passed)
        return aps_format(arena, "%s is checked loosely by %s; %s", name, place, question);

    const char *accepted =
        aps_format(arena, "%s passes as well as %s", quote_probe(arena, result, diagnosis.passed),
                   quote_original(arena, result));
    if (!diagnosis.failed && diagnosis.cause != CAUSE_NOT_COMPARED)
        return aps_format(arena, "%s is checked loosely by %s: %s; %s", name, place, accepted,
                          question);
    if (!diagnosis.failed)
        return aps_format(arena,
                          "%s is read but not checked by %s: %s, and no probe fails a check; %s",
                          name, place, accepted, question);
    return aps_format(arena, "%s is checked loosely by %s: %s, and %s %s; %s", name, place,
                      accepted, quote_probe(arena, result, diagnosis.failed),
                      is_refusal(diagnosis.failed->reason) ? "is refused" : "does not", question);
}

/* The first probe is the nearest to the value, and the last is the furthest from it. */
static const char *explain_input(struct aps_arena *arena, const struct result *result)
{
    const struct probe_outcome *first = NULL, *last = NULL;
    for (size_t i = 0; i < result->probes.count; i++) {
        if (result->probes.items[i].status != APS_SURVIVED)
            continue;
        last = &result->probes.items[i];
        first = first ? first : last;
    }
    const char *others = first ? quote_probe(arena, result, first) : "other values";
    if (last != first)
        others = aps_format(arena, "%s or %s", others, quote_probe(arena, result, last));
    bool in_background = result->mutation->site.section != APS_IN_SCENARIO;
    return aps_format(arena,
                      "%s makes no difference: %s reads it, but %s scenario passes with %s in "
                      "place of %s; check its effect in a Then step" OR_SAY_WHY,
                      value_name(arena, result->mutation), handler_place(arena, result),
                      in_background ? "every" : "the", others, quote_original(arena, result));
}

static const char *explain_scenario(struct aps_arena *arena, const struct result *result)
{
    const char *question = "does it have a Then step that asserts something?";
    if (result->handler)
        question = aps_format(arena, "does %s assert anything about the result?",
                              handler_place(arena, result));
    return aps_format(
        arena, "%s is vacuous: no Then step fails, whatever is changed or left out before it; %s",
        value_name(arena, result->mutation), question);
}

static const char *explain_probed(struct aps_arena *arena, const struct result *result)
{
    const char *name = value_name(arena, result->mutation);
    bool expected = result->role == ROLE_EXPECTATION;
    if (result->role == ROLE_SCENARIO)
        return explain_scenario(arena, result);
    if (result->reason == APS_UNUSED_COLUMN)
        return aps_format(arena, "%s is unused: " USE_OR_DELETE, name);
    if (result->reason == APS_UNREAD)
        return aps_format(arena, "%s is never read by %s, so any value passes; read it there, %s",
                          name, handler_place(arena, result),
                          expected ? "and compare it with the result" : "and act on it");
    return expected ? explain_expectation(arena, result) : explain_input(arena, result);
}

const char *explain(struct aps_arena *arena, const struct results *results,
                    const struct result *result)
{
    if (result->status != APS_SURVIVED)
        return result->status == APS_ERROR ? result->error : "";
    if (!result->mutation->is_probed)
        return explain_mutant(result, results->dialect);
    return explain_probed(arena, result);
}

const char *probe_names(struct aps_arena *arena, const struct result *result, bool passing_only)
{
    const char *names = "";
    struct aps_strings named = {0};
    for (size_t i = 0; i < result->probes.count; i++) {
        const struct probe_outcome *probe = &result->probes.items[i];
        if (aps_strings_have(named, probe->name) || (passing_only && probe->status != APS_SURVIVED))
            continue;
        aps_strings_add(arena, &named, probe->name);
        names = aps_format(arena, "%s%s%s", names, *names ? ", " : "", probe->name);
    }
    return names;
}

const char *probe_ending(const struct probe_outcome *probe)
{
    if (probe->status == APS_KILLED)
        return is_refusal(probe->reason) ? "refused" : "failed";
    if (probe->reason == APS_CONFINED)
        return "stopped";
    return probe->status == APS_SURVIVED ? "passed" : "error";
}

const char *result_particulars(struct aps_arena *arena, const struct result *result)
{
    struct aps_builder lines;
    FILE *out = aps_builder_open(&lines);
    if (result->mutation->is_probed)
        fprintf(out, "  role: %s\n", role_name(result->role));
    for (size_t i = 0; i < result->probes.count; i++) {
        const struct probe_outcome *probe = &result->probes.items[i];
        fprintf(out, "  probe: %-7s %-12s ", probe_ending(probe), probe->name);
        bool has_lines = strchr(probe->value, '\n') != NULL;
        aps_put_visible(out, has_lines ? quote_probe(arena, result, probe) : probe->value);
        putc('\n', out);
    }
    if (result->edge) {
        fputs("  edge: ", out);
        aps_put_visible(out, result->edge);
        putc('\n', out);
    }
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
    return aps_format(arena, "%s:%d: %s", breakage->source, breakage->line, title);
}

const char *stop_in_a_word(enum aps_reason stop)
{
    return stop == APS_TIMEOUT ? "timed out" : "was interrupted";
}

const char *result_noun(const struct results *results)
{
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
    struct totals totals = results_totals(results, NULL);
    if (totals.reused)
        aps_strings_add(arena, &lines,
                        aps_format(arena, "%zu of %zu verdicts reused from earlier runs",
                                   totals.reused, totals.all));
    return lines;
}
