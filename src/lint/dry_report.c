/* The JSON report of gherkin-ir-dry-checker. docs/lint.md describes it. */
#include <string.h>

#include "lint/vocabulary.h"

static const struct {
    const char *confidence, *reason, *action;
} ADVICE[] = {
    [DUPLICATE_IN_SCENARIO] = {"high", "One scenario or background has this step more than once.",
                               "Remove the repeats, unless doing it again is the point."},
    [EXACT_DUPLICATE] =
        {"high", "Several steps have this text.",
         "Usually nothing. If every scenario starts with it, move it to the background."},
    [PLACEHOLDER_VARIANT] = {"high", "These steps differ only in the names of their placeholders.",
                             "Choose one set of names, so that one handler serves them all."},
    [NEAR_DUPLICATE] = {"medium", "These steps share most of their words.",
                        "If they mean the same, choose one wording. If they differ in a value, "
                        "make it a parameter."},
    [POSSIBLE_SYNONYM] = {"low", "These steps share many of their words.",
                          "Read both, and choose one wording only if they mean the same."},
};

static void write_location(struct aps_json *json, const struct occurrence *occurrence)
{
    const struct aps_site *site = &occurrence->site;
    aps_json_open(json, NULL, '{');
    aps_json_string(json, "section", site->section == APS_IN_SCENARIO ? "scenario" : "background");
    if (site->section == APS_IN_RULE)
        aps_json_integer(json, "rule_index", (int64_t)site->rule);
    if (site->section == APS_IN_SCENARIO) {
        aps_json_integer(json, "scenario_index", (int64_t)site->scenario);
        aps_json_string(json, "scenario_name",
                        occurrence->feature->scenarios.items[site->scenario].name);
    }
    aps_json_integer(json, "step_index", (int64_t)site->step);
    aps_json_string(json, "keyword", aps_keyword_name(occurrence->step->keyword));
    aps_json_close(json, '}');
}

static void write_member(struct aps_json *json, const struct phrase *member)
{
    aps_json_open(json, NULL, '{');
    aps_json_string(json, "text", member->text);
    aps_json_open(json, "locations", '[');
    for (size_t i = 0; i < member->count; i++)
        write_location(json, &member->items[i]);
    aps_json_close(json, ']');
    aps_json_close(json, '}');
}

static const char *most_used_text(struct phrases members)
{
    const struct phrase *best = members.items;
    for (size_t i = 1; i < members.count; i++)
        if (members.items[i].count > best->count)
            best = &members.items[i];
    return best->text;
}

static void put_pattern(FILE *out, const char *shape)
{
    for (; *shape; shape++) {
        if (*shape == PLACEHOLDER_MARK)
            fputs("(.*)", out);
        else if (strchr("\\^$.|?*+()[]{}", *shape))
            fprintf(out, "\\%c", *shape);
        else
            putc(*shape, out);
    }
}

/* A regular expression that matches every member. All but a pair have a single shape. */
static const char *pattern_of(struct aps_arena *arena, const struct finding *finding)
{
    bool is_pair = finding->kind == NEAR_DUPLICATE || finding->kind == POSSIBLE_SYNONYM;
    struct aps_builder pattern;
    FILE *out = aps_builder_open(&pattern);
    fputs(is_pair ? "^(?:" : "^", out);
    put_pattern(out, finding->members.items[0].shape);
    if (is_pair) {
        putc('|', out);
        put_pattern(out, finding->members.items[1].shape);
    }
    fputs(is_pair ? ")$" : "$", out);
    return aps_builder_close(&pattern, arena);
}

static void write_finding(struct aps_json *json, const struct finding *finding)
{
    struct aps_arena arena = {0};
    aps_json_open(json, NULL, '{');
    aps_json_string(json, "kind", finding_kind_name(finding->kind));
    aps_json_string(json, "confidence", ADVICE[finding->kind].confidence);
    aps_json_string(json, "canonical_candidate", most_used_text(finding->members));
    aps_json_string(json, "pattern_candidate", pattern_of(&arena, finding));
    aps_json_open(json, "members", '[');
    for (size_t i = 0; i < finding->members.count; i++)
        write_member(json, &finding->members.items[i]);
    aps_json_close(json, ']');
    aps_json_string(json, "reason", ADVICE[finding->kind].reason);
    aps_json_string(json, "suggested_action", ADVICE[finding->kind].action);
    if (finding->score > 0)
        aps_json_fraction(json, "score", finding->score);
    aps_json_close(json, '}');
    aps_arena_release(&arena);
}

void dry_report_write(FILE *out, const char *feature_name, const struct vocabulary *vocabulary)
{
    struct aps_json json = {.out = out};
    aps_json_open(&json, NULL, '{');
    aps_json_integer(&json, "schema_version", 1);
    aps_json_string(&json, "feature_name", feature_name);

    aps_json_open(&json, "summary", '{');
    aps_json_integer(&json, "step_occurrences", (int64_t)vocabulary->occurrence_count);
    aps_json_integer(&json, "unique_steps", (int64_t)vocabulary->phrases.count);
    aps_json_integer(&json, "findings", (int64_t)vocabulary->findings.count);
    aps_json_any_integer(&json, "omitted_findings", (int64_t)vocabulary->omitted);
    aps_json_close(&json, '}');

    aps_json_open(&json, "findings", '[');
    for (size_t i = 0; i < vocabulary->findings.count; i++)
        write_finding(&json, &vocabulary->findings.items[i]);
    aps_json_close(&json, ']');
    aps_json_close(&json, '}');
}
