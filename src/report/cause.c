#include "report/cause.h"

#include <float.h>
#include <string.h>

bool probe_is(const struct probe_outcome *probe, const char *name)
{
    return strcmp(probe->name, name) == 0;
}

struct overlap overlap_of(const char *left, const char *right)
{
    size_t left_length = strlen(left), right_length = strlen(right);
    size_t shortest = left_length < right_length ? left_length : right_length;
    struct overlap overlap = {0};
    while (overlap.start < shortest && left[overlap.start] == right[overlap.start])
        overlap.start++;
    while (overlap.start + overlap.end < shortest &&
           left[left_length - 1 - overlap.end] == right[right_length - 1 - overlap.end])
        overlap.end++;
    return overlap;
}

static const struct probe_outcome *either(const struct probe_outcome *first,
                                          const struct probe_outcome *second)
{
    return first ? first : second;
}

/* The next four return the first such probe, or NULL. A `name` that is NULL stands for any. */
static const struct probe_outcome *find(const struct result *result, const char *name,
                                        enum aps_status status, bool with_refusals)
{
    for (size_t i = 0; i < result->probes.count; i++) {
        const struct probe_outcome *probe = &result->probes.items[i];
        if (probe->status == status && (!name || probe_is(probe, name)) &&
            (with_refusals || !is_refusal(probe->reason)))
            return probe;
    }
    return NULL;
}

static const struct probe_outcome *passed(const struct result *result, const char *name)
{
    return find(result, name, APS_SURVIVED, true);
}

static const struct probe_outcome *failed(const struct result *result, const char *name)
{
    return find(result, name, APS_KILLED, true);
}

static const struct probe_outcome *failed_a_check(const struct result *result, const char *name)
{
    return find(result, name, APS_KILLED, false);
}

static bool passes_always(const struct result *result, const char *name)
{
    return passed(result, name) && !failed(result, name);
}

/* If no probe named `contrast` failed, any that did will do. */
static struct diagnosis shown_by(const struct result *result, enum cause cause,
                                 const struct probe_outcome *passing, const char *contrast)
{
    const struct probe_outcome *any = either(failed_a_check(result, NULL), failed(result, NULL));
    return (struct diagnosis){cause, passing, either(failed(result, contrast), any)};
}

/* Cutting off the last digit of 3.0 or of 30 passes one neighbour, just as `<=` does. */
static struct diagnosis diagnose_one_side(const struct result *result, const char *side,
                                          const char *other_side)
{
    const char *original = result->mutation->original, *point = strchr(original, '.');
    bool has_fraction = point && point == strrchr(original, '.');
    bool passes_far = passed(result, "negated") || passed(result, "wrapped");
    bool may_be_cut = has_fraction || (original[0] >= '1' && original[0] <= '9');
    enum cause cause = may_be_cut && !passes_far ? CAUSE_ONE_SIDED_OR_FRACTION : CAUSE_ONE_SIDED;
    return shown_by(result, cause, passed(result, side), other_side);
}

/* "At least 100" passes both neighbours too, if the result is 150. Only far probes can tell. */
static struct diagnosis diagnose_both_sides(const struct result *result)
{
    const char *original = result->mutation->original;
    if (strspn(original, APS_DIGITS "-.") > DBL_DIG && !passed(result, "negated"))
        return shown_by(result, CAUSE_PRECISION, passed(result, "higher"), "negated");
    if (passed(result, "negated"))
        return shown_by(result, CAUSE_ONE_SIDED_OR_TOLERANCE, passed(result, "negated"), "wrapped");
    if (passed(result, "wrapped") && !failed_a_check(result, "wrapped"))
        return shown_by(result, CAUSE_ONE_SIDED_OR_TOLERANCE, passed(result, "wrapped"), "negated");
    return shown_by(result, CAUSE_TOLERANCE, passed(result, "higher"), "negated");
}

static struct diagnosis diagnose_number(const struct result *result)
{
    const struct probe_outcome *near = either(passed(result, "higher"), passed(result, "lower"));
    if (passes_always(result, "higher") && passes_always(result, "lower"))
        return diagnose_both_sides(result);
    if (passes_always(result, "higher") && !passed(result, "lower"))
        return diagnose_one_side(result, "higher", "lower");
    if (passes_always(result, "lower") && !passed(result, "higher"))
        return diagnose_one_side(result, "lower", "higher");
    if (near)
        return shown_by(result, CAUSE_SOME_FIELDS, near, near->name);
    if (passed(result, "negated"))
        return shown_by(result, CAUSE_SIGN, passed(result, "negated"), "higher");
    return shown_by(result, CAUSE_TRUNCATION, passed(result, "wrapped"), "higher");
}

static struct diagnosis diagnose_rows(const struct result *result)
{
    const struct probe_outcome *fewer = passed(result, "shorter"), *more = passed(result, "longer");
    if (fewer)
        return shown_by(result, CAUSE_SUBSET_OF_ROWS, fewer, "longer");
    return shown_by(result, CAUSE_EXTRA_ROWS, more, "shorter");
}

static bool changes_content(const struct probe_outcome *probe)
{
    return probe_is(probe, "shorter") || probe_is(probe, "longer") || probe_is(probe, "altered");
}

static bool keeps_first_line(const char *original, const char *probed)
{
    size_t length = strcspn(original, "\n");
    return strcspn(probed, "\n") == length && strncmp(original, probed, length) == 0;
}

/* Just those changes pass that leave the first of several lines alone. */
static bool only_first_line_counts(const struct result *result)
{
    const char *original = result->mutation->original;
    for (size_t i = 0; i < result->probes.count; i++) {
        const struct probe_outcome *probe = &result->probes.items[i];
        if (changes_content(probe) &&
            keeps_first_line(original, probe->value) != (probe->status == APS_SURVIVED))
            return false;
    }
    return strchr(original, '\n') != NULL;
}

/* By where the changes are that pass. One in the middle says nothing about either end. */
static enum cause cause_by_ends(const struct result *result)
{
    bool start_is_free = false, end_is_free = false;
    for (size_t i = 0; i < result->probes.count; i++) {
        const struct probe_outcome *probe = &result->probes.items[i];
        if (probe->status != APS_SURVIVED || !changes_content(probe))
            continue;
        struct overlap kept = overlap_of(result->mutation->original, probe->value);
        if (probe_is(probe, "altered") && kept.start && kept.end)
            continue;
        start_is_free = start_is_free || kept.start < kept.end;
        end_is_free = end_is_free || kept.start > kept.end;
    }
    if (start_is_free == end_is_free)
        return start_is_free ? CAUSE_SUBSTRING : CAUSE_PART;
    return end_is_free ? CAUSE_PREFIX : CAUSE_SUFFIX;
}

static bool differs_by_a_space(const char *original, const char *probed)
{
    size_t start = overlap_of(original, probed).start;
    return original[start] == ' ' && strcmp(original + start + 1, probed + start) == 0;
}

static bool keeps_brackets(const char *original, const char *probed)
{
    struct overlap kept = overlap_of(original, probed);
    return strchr("[{(", original[0]) && kept.start && kept.end;
}

/* Whether all the changes of content that pass are such, and there is one. */
static bool only_passes(const struct result *result, bool (*is_such)(const char *, const char *))
{
    bool has_one = false;
    for (size_t i = 0; i < result->probes.count; i++) {
        const struct probe_outcome *probe = &result->probes.items[i];
        if (probe->status != APS_SURVIVED || !changes_content(probe))
            continue;
        if (!probe_is(probe, "shorter") || !is_such(result->mutation->original, probe->value))
            return false;
        has_one = true;
    }
    return has_one;
}

static struct diagnosis diagnose_text(const struct result *result)
{
    const struct probe_outcome *resized =
        either(passed(result, "shorter"), passed(result, "longer"));
    const struct probe_outcome *changed = either(passed(result, "altered"), resized);
    if (only_passes(result, differs_by_a_space))
        return shown_by(result, CAUSE_SPACE, changed, "altered");
    if (only_passes(result, keeps_brackets))
        return shown_by(result, CAUSE_SUBSET, changed, "altered");
    if (strlen(result->mutation->original) == 1 && !resized && failed(result, "case"))
        return shown_by(result, CAUSE_TRUE_OF_BOTH, changed, "longer");
    if (passes_always(result, "altered"))
        return shown_by(result, resized ? CAUSE_UNKNOWN : CAUSE_LENGTH_ONLY, changed, "shorter");
    if (only_first_line_counts(result))
        return shown_by(result, CAUSE_FIRST_LINE, changed, "altered");
    if (passed(result, "reordered") && passed(result, "shorter") && !passed(result, "altered"))
        return shown_by(result, CAUSE_SUBSET, changed, "altered");
    return shown_by(result, resized ? cause_by_ends(result) : CAUSE_PART, changed, "altered");
}

/* Every failure is a refusal. A lookup that ignores case does that too, and may be compared. */
static bool is_only_validated(const struct result *result)
{
    bool only_case_passes = true;
    for (size_t i = 0; i < result->probes.count; i++) {
        const struct probe_outcome *probe = &result->probes.items[i];
        if (probe->status == APS_SURVIVED && !probe_is(probe, "case"))
            only_case_passes = false;
    }
    return !failed_a_check(result, NULL) && !only_case_passes;
}

struct diagnosis diagnose(const struct result *result)
{
    const struct probe_outcome *any = passed(result, NULL), *other = passed(result, "other");
    bool resized = passed(result, "shorter") || passed(result, "longer");

    /* A table's cells are values of their own, so this says nothing about comparing those. */
    if (result->mutation->site.kind == APS_SITE_TABLE && resized && !failed(result, NULL))
        return diagnose_rows(result);
    if (result->reason != APS_LOOSE || !failed(result, NULL))
        return (struct diagnosis){CAUSE_NOT_COMPARED, any, NULL};
    if (is_only_validated(result))
        return shown_by(result, CAUSE_ONLY_VALIDATED, either(other, any), "altered");
    if (passed(result, "higher") || passed(result, "lower") || passed(result, "negated") ||
        passed(result, "wrapped"))
        return diagnose_number(result);
    if (resized && result->mutation->site.kind == APS_SITE_TABLE)
        return diagnose_rows(result);
    if (resized || passed(result, "altered"))
        return diagnose_text(result);
    if (passed(result, "reordered"))
        return shown_by(result, CAUSE_ORDER, passed(result, "reordered"), "shorter");
    if (other && failed_a_check(result, "other"))
        return shown_by(result, CAUSE_TRUE_OF_BOTH, other, "other");
    if (other)
        return shown_by(result, CAUSE_ONLY_VALIDATED, other, "altered");
    if (passed(result, "case"))
        return shown_by(result, CAUSE_CASE, passed(result, "case"), "altered");
    return shown_by(result, CAUSE_UNKNOWN, any, NULL);
}

const char *cause_as_question(enum cause cause)
{
    static const char *const questions[CAUSE_COUNT] = {
        [CAUSE_UNKNOWN] = "is the whole value compared?",
        [CAUSE_NOT_COMPARED] = "is it compared with the result at all?",
        [CAUSE_ONLY_VALIDATED] = "is it only validated, and never compared?",
        [CAUSE_TRUE_OF_BOTH] = "is the step true of both values in this example?",
        [CAUSE_ONE_SIDED] = "is the comparison one-sided?",
        [CAUSE_ONE_SIDED_OR_FRACTION] = "is the comparison one-sided, or are digits cut off?",
        [CAUSE_ONE_SIDED_OR_TOLERANCE] = "is the comparison one-sided, or its tolerance wide?",
        [CAUSE_TOLERANCE] = "does the comparison have a tolerance, or round?",
        [CAUSE_PRECISION] = "has it more digits than a double or the tolerance can tell apart?",
        [CAUSE_SOME_FIELDS] = "are only some of its fields compared?",
        [CAUSE_SIGN] = "is the sign ignored?",
        [CAUSE_TRUNCATION] = "is it truncated to a narrower integer type?",
        [CAUSE_PREFIX] = "is only a prefix compared?",
        [CAUSE_SUFFIX] = "is only a suffix compared?",
        [CAUSE_SUBSTRING] = "is it a search for a substring?",
        [CAUSE_PART] = "is only a part of it compared?",
        [CAUSE_CASE] = "is case ignored?",
        [CAUSE_SPACE] = "is it trimmed before the comparison?",
        [CAUSE_LENGTH_ONLY] = "is only the length compared?",
        [CAUSE_ORDER] = "is the order ignored?",
        [CAUSE_FIRST_LINE] = "is only the first line compared?",
        [CAUSE_SUBSET] = "does any subset of its parts pass?",
        [CAUSE_SUBSET_OF_ROWS] = "does any subset of the rows pass?",
        [CAUSE_EXTRA_ROWS] = "are rows beyond those of the result ignored?",
    };
    return questions[cause];
}
