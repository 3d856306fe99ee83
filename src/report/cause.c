#include "report/cause.h"

#include <float.h>
#include <string.h>

#include "report/quote.h"

/* Sets of probes. */
enum {
    HIGHER = 1 << PROBE_HIGHER,
    LOWER = 1 << PROBE_LOWER,
    FRACTION = 1 << PROBE_FRACTION,
    NEGATED = 1 << PROBE_NEGATED,
    WRAPPED = 1 << PROBE_WRAPPED,
    SHORTER = 1 << PROBE_SHORTER,
    LONGER = 1 << PROBE_LONGER,
    ALTERED = 1 << PROBE_ALTERED,
    REORDERED = 1 << PROBE_REORDERED,
    CASE = 1 << PROBE_CASE,
    OTHER = 1 << PROBE_OTHER,

    NEAR = HIGHER | LOWER,
    FAR = NEGATED | WRAPPED,
    RESIZED = SHORTER | LONGER,
    CONTENT = RESIZED | ALTERED,
    ANY = (1 << PROBE_KIND_COUNT) - 1,
};

struct evidence {
    const struct result *result;
    const char *original;
    unsigned passed, failed;
    unsigned failed_a_check; /* and was not just refused */

    /* About the changes of content that pass. */
    bool start_is_free, end_is_free, all_drop_a_space, all_keep_brackets;
    bool only_first_line_counts;
};

static bool drops_a_space(const char *original, const char *probed)
{
    size_t start = overlap_of(original, probed).start;
    return original[start] == ' ' && strcmp(original + start + 1, probed + start) == 0;
}

static bool keeps_first_line(const char *original, const char *probed)
{
    size_t length = strcspn(original, "\n");
    return strcspn(probed, "\n") == length && strncmp(original, probed, length) == 0;
}

static void weigh_content(struct evidence *seen, const struct probe_outcome *probe)
{
    bool passed = probe->status == APS_SURVIVED, is_shorter = probe->kind == PROBE_SHORTER;
    seen->only_first_line_counts &= keeps_first_line(seen->original, probe->value) == passed;
    if (!passed)
        return;
    struct overlap kept = overlap_of(seen->original, probe->value);
    bool is_inside = kept.start && kept.end;
    seen->all_drop_a_space &= is_shorter && drops_a_space(seen->original, probe->value);
    seen->all_keep_brackets &= is_shorter && is_inside && strchr("[{(", seen->original[0]);
    if (probe->kind == PROBE_ALTERED && is_inside)
        return;
    seen->start_is_free |= kept.start < kept.end;
    seen->end_is_free |= kept.start > kept.end;
}

static struct evidence weigh(const struct result *result)
{
    struct evidence seen = {result, result->mutation->original, .all_drop_a_space = true,
                            .all_keep_brackets = true};
    seen.only_first_line_counts = strchr(seen.original, '\n');
    for (size_t i = 0; i < result->probes.count; i++) {
        const struct probe_outcome *probe = &result->probes.items[i];
        unsigned kind = 1U << probe->kind;
        if (probe->status == APS_SURVIVED)
            seen.passed |= kind;
        if (probe->status == APS_KILLED)
            seen.failed |= kind;
        if (probe->status == APS_KILLED && !aps_is_refusal(probe->reason))
            seen.failed_a_check |= kind;
        if (kind & CONTENT)
            weigh_content(&seen, probe);
    }
    return seen;
}

static bool is_table(const struct evidence *seen)
{
    return seen->result->mutation->site.kind == APS_SITE_TABLE;
}

static bool shows_no_check(const struct evidence *seen)
{
    return seen->result->reason != APS_LOOSE || !seen->failed;
}

static bool has_only_refusals(const struct evidence *seen)
{
    return !seen->failed_a_check;
}

static bool outdoes_a_double(const struct evidence *seen)
{
    return strspn(seen->original, APS_DIGITS "-.") > DBL_DIG;
}

static bool has_no_upper_limit(const struct evidence *seen)
{
    return !(seen->failed_a_check & WRAPPED);
}

/* Cutting off the last digit of 3.0 or of 30 passes one neighbour, just as `<=` does. */
static bool may_lose_a_digit(const struct evidence *seen)
{
    const char *text = seen->original, *point = strchr(text, '.');
    return (point && point == strrchr(text, '.')) || (text[0] >= '1' && text[0] <= '9');
}

static bool is_one_character(const struct evidence *seen)
{
    return strlen(seen->original) == 1;
}

static bool ignores_space(const struct evidence *seen)
{
    return seen->all_drop_a_space;
}

static bool takes_fewer_items(const struct evidence *seen)
{
    return seen->all_keep_brackets;
}

static bool ignores_later_lines(const struct evidence *seen)
{
    return seen->only_first_line_counts;
}

static bool ignores_the_start(const struct evidence *seen)
{
    return seen->start_is_free;
}

static bool ignores_the_end(const struct evidence *seen)
{
    return seen->end_is_free;
}

static bool ignores_both_ends(const struct evidence *seen)
{
    return seen->start_is_free && seen->end_is_free;
}

/* A member that is zero asks for nothing. The first signature that fits gives the cause. */
static const struct signature {
    enum cause cause;
    unsigned passes; /* some probe of these kinds passes */
    unsigned fails;  /* some probe of these kinds fails */
    unsigned always; /* each of these kinds passes, and never fails */
    unsigned never;  /* none of these passes */
    bool (*holds)(const struct evidence *);
} SIGNATURES[] = {
    /* These leave the parts as they are, so they say nothing of whether the parts are compared. */
    {CAUSE_SUBSET_OF_ROWS, .passes = SHORTER, .holds = is_table},
    {CAUSE_EXTRA_ROWS, .passes = LONGER, .holds = is_table},
    {CAUSE_ORDER, .passes = REORDERED, .never = CONTENT | NEAR | FAR},
    {CAUSE_CASE, .passes = CASE, .never = ANY & ~CASE},

    {CAUSE_NOT_COMPARED, .passes = ANY, .holds = shows_no_check},
    {CAUSE_ONLY_VALIDATED, .passes = OTHER, .holds = has_only_refusals},
    {CAUSE_ONLY_VALIDATED, .passes = ANY, .holds = has_only_refusals},

    /* "At least 100" passes both neighbours too, if the result is 150. Only far probes can tell. */
    {CAUSE_PRECISION, .passes = NEAR, .always = NEAR, .never = NEGATED, .holds = outdoes_a_double},
    {CAUSE_ONE_SIDED_OR_TOLERANCE, .passes = NEGATED, .always = NEAR},
    {CAUSE_ONE_SIDED_OR_TOLERANCE, .passes = WRAPPED, .always = NEAR, .holds = has_no_upper_limit},
    {CAUSE_TOLERANCE, .passes = NEAR, .always = NEAR},
    {CAUSE_SOME_FIELDS, .passes = HIGHER, .fails = HIGHER},
    {CAUSE_SOME_FIELDS, .passes = LOWER, .fails = LOWER},
    {CAUSE_ONE_SIDED_OR_FRACTION, .passes = NEAR, .fails = NEAR, .never = FAR,
     .holds = may_lose_a_digit},
    {CAUSE_ONE_SIDED, .passes = NEAR, .fails = NEAR},
    {CAUSE_UNKNOWN, .passes = NEAR},
    {CAUSE_TOLERANCE, .passes = FRACTION},
    {CAUSE_SIGN, .passes = NEGATED, .fails = NEAR, .never = CONTENT | WRAPPED},
    {CAUSE_TRUNCATION, .passes = WRAPPED, .fails = NEAR, .never = NEGATED},

    {CAUSE_SPACE, .passes = SHORTER, .holds = ignores_space},
    {CAUSE_SUBSET, .passes = SHORTER, .holds = takes_fewer_items},
    {CAUSE_TRUE_OF_BOTH, .passes = ALTERED, .fails = CASE, .never = RESIZED,
     .holds = is_one_character},
    {CAUSE_LENGTH_ONLY, .passes = ALTERED, .fails = RESIZED, .always = ALTERED, .never = RESIZED},
    {CAUSE_UNKNOWN, .passes = ALTERED, .always = ALTERED},
    {CAUSE_FIRST_LINE, .passes = CONTENT, .fails = CONTENT, .holds = ignores_later_lines},
    {CAUSE_SUBSET, .passes = SHORTER, .always = REORDERED, .never = ALTERED},
    {CAUSE_SUBSTRING, .passes = RESIZED, .holds = ignores_both_ends},
    {CAUSE_PREFIX, .passes = RESIZED, .holds = ignores_the_end},
    {CAUSE_SUFFIX, .passes = RESIZED, .holds = ignores_the_start},
    {CAUSE_PART, .passes = CONTENT, .fails = CONTENT},

    {CAUSE_TRUE_OF_BOTH, .passes = OTHER, .fails = OTHER},
    {CAUSE_TRUE_OF_BOTH_OR_VALIDATED, .passes = OTHER},
    {.cause = CAUSE_UNKNOWN},
};

#define WHOLE_TEXT " Compare the whole text, as aps_assert_text() does"

static const char *const ADVICE[CAUSE_COUNT] = {
    [CAUSE_UNKNOWN] = "is the whole value compared? Assert that it equals the result",
    [CAUSE_NOT_COMPARED] = "is it compared with the result at all? Assert that the two are equal",
    [CAUSE_ONLY_VALIDATED] =
        "is it only validated, and never compared? Assert that it equals the result",
    [CAUSE_TRUE_OF_BOTH] =
        "is the step true of both values in this example? Choose one where only this value holds",
    [CAUSE_TRUE_OF_BOTH_OR_VALIDATED] =
        ("is the step true of both values here, or is the value only validated? Make the step "
         "tell the two apart"),
    [CAUSE_ONE_SIDED] = "is the comparison one-sided? Compare for equality",
    [CAUSE_ONE_SIDED_OR_FRACTION] =
        "is the comparison one-sided, or are digits cut off? Compare all the digits for equality",
    [CAUSE_ONE_SIDED_OR_TOLERANCE] =
        "is the comparison one-sided, or its tolerance wide? Compare for equality",
    [CAUSE_TOLERANCE] =
        "does the comparison have a tolerance, or round? Allow no more than a rounding error",
    [CAUSE_PRECISION] = ("has it more digits than a double or the tolerance can tell apart? Write "
                         "only the digits that count"),
    [CAUSE_SOME_FIELDS] = "are only some of its fields compared? Compare them all",
    [CAUSE_SIGN] = "is the sign ignored? Compare the number with its sign",
    [CAUSE_TRUNCATION] =
        "is it truncated to a narrower integer type? Compare it before any cast or mask",
    [CAUSE_PREFIX] = ("is only a prefix compared?" WHOLE_TEXT),
    [CAUSE_SUFFIX] = ("is only a suffix compared?" WHOLE_TEXT),
    [CAUSE_SUBSTRING] = ("is it a search for a substring?" WHOLE_TEXT),
    [CAUSE_PART] = "is only a part of it compared? Compare all of it",
    [CAUSE_CASE] = "is case ignored? Compare it with its case",
    [CAUSE_SPACE] = "is it trimmed before the comparison? Compare it with its spaces",
    [CAUSE_LENGTH_ONLY] = "is only the length compared? Compare the contents too",
    [CAUSE_ORDER] = "is the order ignored? Compare the items position by position",
    [CAUSE_FIRST_LINE] = ("is only the first line compared?" WHOLE_TEXT),
    [CAUSE_SUBSET] = "does any subset of its parts pass? Check that the result has no others",
    [CAUSE_SUBSET_OF_ROWS] = "does any subset of the rows pass? Compare the number of rows too",
    [CAUSE_EXTRA_ROWS] =
        "are rows beyond those of the result ignored? Compare the number of rows too",
};

static bool fits(const struct signature *signature, const struct evidence *seen)
{
    return (!signature->passes || signature->passes & seen->passed) &&
           (!signature->fails || signature->fails & seen->failed) &&
           (signature->always & seen->passed & ~seen->failed) == signature->always &&
           !(signature->never & seen->passed) && (!signature->holds || signature->holds(seen));
}

/* The first such probe, or NULL. A failed check shows more than a refusal. */
static const struct probe_outcome *find(const struct result *result, unsigned kinds,
                                        enum aps_status status)
{
    const struct probe_outcome *found = NULL;
    for (size_t i = 0; i < result->probes.count; i++) {
        const struct probe_outcome *probe = &result->probes.items[i];
        if (probe->status == status && (!kinds || kinds & 1U << probe->kind) &&
            (!found || (aps_is_refusal(found->reason) && !aps_is_refusal(probe->reason))))
            found = probe;
    }
    return found;
}

struct diagnosis diagnose(const struct result *result)
{
    struct evidence seen = weigh(result);
    const struct signature *signature = SIGNATURES;
    while (!fits(signature, &seen))
        signature++;
    return (struct diagnosis){signature->cause, ADVICE[signature->cause],
                              find(result, signature->passes, APS_SURVIVED),
                              find(result, signature->fails, APS_KILLED)};
}
