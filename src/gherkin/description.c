/* Free text under a title: the claims that it can make, and the steps that get lost in it. */
#include <string.h>

#include "gherkin/parser.h"

/* Prose may well start a line with "and", a bullet or "when", so those need more evidence. */
static bool looks_lost(const struct parser *parser, const struct line *line, enum line_kind meant)
{
    if (!line_is_step(meant))
        return meant < LINE_TEXT && (meant != LINE_FEATURE || parser->section == BEFORE_FEATURE);
    if (parser->after_misspelt_title)
        return true;
    return meant <= LINE_THEN && (line->kind == meant || parser->section == STEPS_HEAD);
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
    if (cause)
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

/* equivalent = "equivalent:" column ("," column)* "--" reason */
static void parse_equivalent(struct parser *parser, const struct line *line, struct aps_span rest)
{
    const char *text = aps_copy(parser->arena, rest), *spaced = strstr(text, " -- ");
    const char *dashes = spaced ? spaced + 1 : strstr(text, "--");
    struct aps_span reason = aps_trim(aps_span_of(dashes ? dashes + 2 : ""));
    struct aps_strings columns =
        aps_split_list(parser->arena, aps_span_between(text, dashes ? dashes : text));

    if (reason.length == 0 || columns.count == 0)
        aps_error(
            parser->diagnostics, line->at,
            "'equivalent:' needs columns and a reason, as in 'equivalent: seed -- any will do'");
    else
        *APS_APPEND(parser->arena, parser->scenario->equivalences) =
            (struct aps_equivalence){columns, aps_copy(parser->arena, reason), line->at};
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
        parse_equivalent(parser, line, rest);
}

void parse_description(struct parser *parser, const struct line *line)
{
    warn_if_lost(parser, line);
    if (parser->feature->dialect == APS_FULL)
        parse_claim(parser, line);
}

static bool holds_text(struct aps_cells cells, const char *text)
{
    for (size_t i = 0; i < cells.count; i++)
        if (strcmp(cells.items[i].text, text) == 0)
            return true;
    return false;
}

static bool has_column(const struct aps_scenario *scenario, const char *name)
{
    for (size_t i = 0; i < scenario->blocks.count; i++)
        if (holds_text(scenario->blocks.items[i].columns, name))
            return true;
    for (size_t i = 0; i < scenario->steps.count; i++) {
        const struct aps_table *table = &scenario->steps.items[i].table;
        if (table->count && holds_text(table->items[0], name))
            return true;
    }
    return false;
}

void check_equivalences(struct parser *parser, const struct aps_scenario *scenario)
{
    for (size_t i = 0; i < scenario->equivalences.count; i++) {
        const struct aps_equivalence *claim = &scenario->equivalences.items[i];
        for (size_t c = 0; c < claim->columns.count; c++)
            if (!has_column(scenario, claim->columns.items[c]))
                aps_error(parser->diagnostics, claim->at,
                          "'equivalent:' names '%s', which is no column of this scenario",
                          claim->columns.items[c]);
    }
}
