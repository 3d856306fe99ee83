/* Free text under a title: the claims that it can make, and the steps that get lost in it. */
#include <string.h>

#include "gherkin/parser.h"

/* Prose may well start a line with "and", a bullet or "when", so those need more evidence. */
static bool looks_lost(const struct parser *parser, const struct line *line, enum line_kind meant)
{
    if (!line_is_step(meant))
        return language_keywords(parser->language, meant).start &&
               (meant != LINE_FEATURE || parser->section == BEFORE_FEATURE);
    if (parser->after_misspelt_title)
        return true;
    return line_is_main_step(meant) && (line->kind == meant || parser->section == STEPS_HEAD);
}

/* Why this line is description and not what it was meant to be; NULL if it looks like prose. */
static const char *explain_loss(struct parser *parser, const struct line *line)
{
    enum line_kind meant = line_as_meant(parser->language, line).kind;
    const char *near_miss = explain_near_miss(parser, line);
    if (meant == LINE_TEXT && parser->section == EXAMPLES_HEAD)
        return memchr(line->text.start, '|', line->text.length) ? "a row starts with '|'" : NULL;
    if (meant == LINE_TEXT)
        return parser->section == STEPS_HEAD ? near_miss : NULL;
    if (!looks_lost(parser, line, meant))
        return NULL;
    if (near_miss)
        return near_miss;
    return line_is_step(meant) ? "a step needs a scenario's title above it; is that misspelt?"
                               : "this title is out of place";
}

static void warn_if_lost(struct parser *parser, const struct line *line)
{
    const char *cause = explain_loss(parser, line);
    if (line->kind == LINE_BACKGROUND && parser->scenario && parser->section == STEPS_HEAD)
        aps_warn(parser->diagnostics, line->at,
                 "'%.*s' is read as description, so the steps below it belong to the scenario "
                 "'%s' alone: a background must come before the scenarios",
                 APS_SPAN_ARGS(aps_trim(line->text)), parser->scenario->name);
    else if (cause)
        aps_warn(parser->diagnostics, line->at, "'%.*s' is read as description and never runs: %s",
                 APS_SPAN_ARGS(aps_trim(line->text)), cause);
    if (line->kind == LINE_TEXT && is_misspelt_title(parser, line))
        parser->after_misspelt_title = true;
}

/* proves = "proves:" case ("," case)* */
static void parse_proves(struct parser *parser, const struct line *line, struct aps_span rest)
{
    size_t before = parser->scenario->proves.count;
    for (struct aps_span claim; aps_span_cut(&rest, ',', &claim);)
        if (aps_trim(claim).length)
            *APS_APPEND(parser->arena, parser->scenario->proves) =
                (struct aps_cell){aps_copy(parser->arena, aps_trim(claim)), line->at};
    if (parser->scenario->proves.count == before)
        aps_warn(parser->diagnostics, line->at, "'proves:' names no Case");
}

static void parse_claim(struct parser *parser, const struct line *line)
{
    struct aps_span rest = line->text, label;
    aps_span_cut(&rest, ':', &label);
    bool proves = aps_span_is(label, "proves");
    if (!rest.start || (!proves && !aps_span_is(label, "equivalent")))
        return;

    if (!parser->scenario || parser->section != STEPS_HEAD)
        aps_warn(parser->diagnostics, line->at, "'%.*s:' counts only under a scenario's title",
                 APS_SPAN_ARGS(label));
    else if (proves)
        parse_proves(parser, line, rest);
    else
        *APS_APPEND(parser->arena, parser->scenario->equivalences) = (struct aps_equivalence){
            .written = aps_copy(parser->arena, aps_trim(rest)),
            .at = line->at,
        };
}

void parse_description(struct parser *parser, const struct line *line)
{
    warn_if_lost(parser, line);
    if (parser->feature->dialect == APS_FULL) {
        parse_claim(parser, line);
        layout_description(parser, line);
    }
}
