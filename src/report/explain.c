/* Why a result survived, and what to do about it. */
#include <string.h>

#include "report/cause.h"
#include "report/quote.h"
#include "report/wording.h"

enum { LONGEST_EXEMPT_TEXT = 200 };

#define USE_OR_DELETE \
    "no step names it and no handler read it; use it in a step, or delete the column"

/* NULL if no line can name just this value, or if one would be too long to read. */
static const char *equivalent_line(struct aps_arena *arena, const struct mutation *mutation,
                                   const char *ending)
{
    if (mutation->site.section != APS_IN_SCENARIO || mutation->site.kind == APS_SITE_TABLE ||
        strlen(mutation->original) > LONGEST_EXEMPT_TEXT || strchr(mutation->original, '\t'))
        return NULL;
    struct aps_builder line;
    FILE *out = aps_builder_open(&line);
    fputs("equivalent: ", out);
    if (mutation->column)
        fprintf(out, "%s = ", mutation->column);
    putc('"', out);
    for (const char *at = mutation->original; *at; at++) {
        if (strchr("\"\\\n", *at))
            putc('\\', out);
        putc(*at == '\n' ? 'n' : *at, out);
    }
    fprintf(out, "\" %s", ending);
    return aps_builder_close(&line, arena);
}

/* The names by which users exempt the probes that passed. */
static const char *exemptions(struct aps_arena *arena, const struct result *result)
{
    const unsigned near = PROBE_BIT(PROBE_HIGHER) | PROBE_BIT(PROBE_LOWER);
    unsigned passed = 0;
    for (size_t i = 0; i < result->probes.count; i++)
        if (result->probes.items[i].status == APS_SURVIVED)
            passed |= PROBE_BIT(result->probes.items[i].kind);
    if (passed & PROBE_BIT(PROBE_FRACTION) && !(passed & near))
        passed |= near;

    const char *names = "";
    for (enum probe_kind kind = 0; kind < PROBE_KIND_COUNT; kind++)
        if (passed & ALL_PROBES & PROBE_BIT(kind))
            names = aps_format(arena, "%s%s%s", names, *names ? ", " : "", probe_name(kind));
    return names;
}

static const char *or_exempt(struct aps_arena *arena, const struct result *result,
                             const char *names)
{
    if (!result->handler_name)
        return "";
    return aps_format(arena, "; or, if this is meant, call aps_exempt(step, \"%s\", \"%s\")",
                      result->handler_name, names);
}

/* A row may be there to show that a value is ignored. Only its author knows. */
static const char *or_ignore(struct aps_arena *arena, const struct result *result)
{
    enum aps_site_kind kind = result->mutation->site.kind;
    const char *line = equivalent_line(arena, result->mutation, "-- it must make no difference");
    if (!line)
        return or_exempt(arena, result,
                         kind == APS_SITE_TABLE ? "shorter, longer, reordered" : "all");
    return aps_format(arena, "; or, if this %s is about ignoring it, add the line '%s'",
                      kind == APS_SITE_CELL ? "row" : "scenario", line);
}

/* What is true of just one example must not be exempted wherever its handler runs. */
static const char *or_accept(struct aps_arena *arena, const struct result *result, enum cause cause)
{
    const char *names = exemptions(arena, result);
    if (cause == CAUSE_NOT_COMPARED || cause == CAUSE_ONLY_VALIDATED)
        return "";
    if (cause != CAUSE_TRUE_OF_BOTH && cause != CAUSE_TRUE_OF_BOTH_OR_VALIDATED)
        return or_exempt(arena, result, names);
    const char *line = equivalent_line(
        arena, result->mutation, aps_format(arena, "(%s) -- other values hold here too", names));
    return line ? aps_format(arena, "; or, if this is meant, add the line '%s'", line) : "";
}

static const char *explain_mutant(struct aps_arena *arena, const struct result *result,
                                  enum aps_dialect dialect)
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
    return aps_format(arena, "it was read, but nothing failed; assert on its effect%s",
                      dialect == APS_FULL ? or_ignore(arena, result) : "");
}

static const char *explain_expectation(struct aps_arena *arena, const struct result *result)
{
    struct diagnosis diagnosis = diagnose(result);
    if (!diagnosis.passed)
        return diagnosis.advice;
    const char *contrast = "";
    if (diagnosis.cause == CAUSE_NOT_COMPARED)
        contrast = ", and no probe fails a check";
    else if (diagnosis.failed)
        contrast = aps_format(arena, ", and %s %s", quote_probe(arena, result, diagnosis.failed),
                              aps_is_refusal(diagnosis.failed->reason) ? "is refused" : "does not");
    return aps_format(arena, "%s passes as well as %s%s; %s%s",
                      quote_probe(arena, result, diagnosis.passed), quote_original(arena, result),
                      contrast, diagnosis.advice, or_accept(arena, result, diagnosis.cause));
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
                      "%s reads it, but %s scenario passes with %s in place of %s; check its "
                      "effect in a Then step%s",
                      handler_place(arena, result), in_background ? "every" : "the", others,
                      quote_original(arena, result), or_ignore(arena, result));
}

const char *probed_fault(struct aps_arena *arena, const struct result *result)
{
    const char *name = value_name(arena, result->mutation), *place = handler_place(arena, result);
    if (result->role == ROLE_SCENARIO)
        return aps_format(arena, "%s is vacuous", name);
    if (result->reason == APS_UNUSED_COLUMN)
        return aps_format(arena, "%s is unused", name);
    if (result->reason == APS_UNREAD)
        return aps_format(arena, "%s is never read by %s", name, place);
    if (result->role == ROLE_INPUT)
        return aps_format(arena, "%s makes no difference", name);
    bool is_checked = diagnose(result).cause != CAUSE_NOT_COMPARED;
    return aps_format(arena, "%s is %s by %s", name,
                      is_checked ? "checked loosely" : "read but not checked", place);
}

static const char *explain_probed(struct aps_arena *arena, const struct result *result)
{
    const char *fault = probed_fault(arena, result);
    bool is_expected = result->role == ROLE_EXPECTATION;
    if (result->role == ROLE_SCENARIO)
        return aps_format(
            arena, "%s: no Then step fails, whatever is changed or left out before it; %s", fault,
            result->handler ? aps_format(arena, "does %s assert anything about the result?",
                                         handler_place(arena, result))
                            : "does it have a Then step that asserts something?");
    if (result->reason == APS_UNUSED_COLUMN)
        return aps_format(arena, "%s: " USE_OR_DELETE, fault);
    if (result->reason == APS_UNREAD)
        return aps_format(arena, "%s, so any value passes; read it there, and %s", fault,
                          is_expected ? "compare it with the result" : "act on it");
    return aps_format(arena, "%s: %s", fault,
                      is_expected ? explain_expectation(arena, result)
                                  : explain_input(arena, result));
}

static const char *change_in_words(struct aps_arena *arena, const struct mutation *mutation)
{
    const char *original = quote_text(arena, mutation->original);
    if (!*mutation->mutated || removes_a_statement(mutation))
        return aps_format(arena, "without %s", original);
    if (fixes_a_condition(mutation))
        return aps_format(arena, "with %s always %s", original,
                          *mutation->mutated == '0' ? "false" : "true");
    return aps_format(arena, "with %s in place of %s", quote_text(arena, mutation->mutated),
                      original);
}

static const char *explain_code(struct aps_arena *arena, const struct result *result)
{
    const struct mutation *mutation = result->mutation;
    if (result->reason == APS_UNREACHED && !result->function_is_reached)
        return aps_format(arena, "no scenario calls %s(); add one that does", mutation->function);
    if (result->reason == APS_UNREACHED)
        return "no scenario reaches this code; add one that does";

    const char *change = change_in_words(arena, mutation);
    if (result->reason == APS_SAME_VALUE)
        return aps_format(arena, "%s, no row gets another value here; add a row that would",
                          change);
    return aps_format(
        arena,
        "%s, a value differs and no step notices; add a check of it, or a row in which it "
        "changes the result",
        change);
}

const char *explain(struct aps_arena *arena, const struct results *results,
                    const struct result *result)
{
    if (result->status != APS_SURVIVED)
        return result->status == APS_ERROR ? result->error : "";
    if (result->mutation->function)
        return explain_code(arena, result);
    if (result->mutation->is_probed)
        return explain_probed(arena, result);
    return explain_mutant(arena, result, results->dialect);
}
