/*
 * The full dialect: Cucumber's grammar. Under a title, a line that fits nowhere is description;
 * anywhere else it is an error.
 *
 *   file       = language? tags feature
 *   feature    = title description background? scenario* rule*
 *   rule       = tags title description background? scenario*
 *   background = title description step*
 *   scenario   = tags title description step* examples*
 *   step       = keyword text (table doc-string? | doc-string table?)?
 *   examples   = tags title description row*
 */
#include "gherkin/parser.h"

static bool in_head(const struct parser *parser)
{
    return parser->section != BEFORE_FEATURE && parser->section != IN_STEPS &&
           parser->section != IN_EXAMPLES;
}

static struct aps_feature_step *last_step(const struct parser *parser)
{
    return parser->section == IN_STEPS ? &parser->steps->items[parser->steps->count - 1] : NULL;
}

static void parse_comment(struct parser *parser, const struct line *line)
{
    struct aps_span code = line_language_code(line);
    if (code.length == 0 || parser->section != BEFORE_FEATURE || parser->feature->language ||
        parser->previous == LINE_TAGS) {
        keep_comment(parser, line);
        return;
    }
    parser->feature->language = aps_copy(parser->arena, code);
    const struct language *language = language_named(code);
    if (language)
        parser->language = language;
    else
        aps_error(parser->diagnostics, line->at, "Gherkin has no language '%.*s'",
                  APS_SPAN_ARGS(code));
}

/* "Ability:" and "Scenarios:" are keywords, and also everyday words in a description. */
static bool may_be_prose(const struct parser *parser, const struct line *line)
{
    return in_head(parser) && parser->previous != LINE_TAGS && !line_is_portable(line) &&
           parser->language == language_named(aps_span_of("en"));
}

/* Whether the line is part of the structure here. Some misplaced titles are, to be refused. */
static bool fits(const struct parser *parser, const struct line *line)
{
    enum section section = parser->section;
    const struct aps_feature_step *step = last_step(parser);
    bool tagged = parser->tags.count > 0;

    if (section == BEFORE_FEATURE)
        return line->kind == LINE_TAGS || line->kind == LINE_FEATURE;
    switch (line->kind) {
    case LINE_TAGS:
    case LINE_RULE:
    case LINE_SCENARIO:
    case LINE_OUTLINE:
        return true;
    case LINE_FEATURE:
        return !may_be_prose(parser, line);
    case LINE_EXAMPLES:
        return parser->scenario || !may_be_prose(parser, line);
    case LINE_BACKGROUND:
        if (tagged || (parser->scenario && in_head(parser)))
            return false;
        return section == FEATURE_HEAD || section == RULE_HEAD || parser->level_has_background;
    case LINE_ROW:
        return !tagged && (section == EXAMPLES_HEAD || section == IN_EXAMPLES ||
                           (step && (step->table.count == 0 || parser->previous == LINE_ROW)));
    case LINE_FENCE:
        return !tagged && step && !step->doc_string.text;
    default:
        return !tagged && line_is_step(line->kind) && (section == STEPS_HEAD || step);
    }
}

static const char *explain_misfit(struct parser *parser, const struct line *line)
{
    const char *near_miss = explain_near_miss(parser, line);
    if (near_miss)
        return near_miss;
    if (parser->section == BEFORE_FEATURE)
        return "a 'Feature:' line must come first";
    if (parser->tags.count)
        return "tags must be followed by a rule, a scenario or examples";
    if (line->kind == LINE_BACKGROUND)
        return "a background must come before the scenarios";
    if (line->kind == LINE_TEXT)
        return "it starts with no keyword";
    if (parser->section == IN_EXAMPLES)
        return "only rows can follow the examples";
    return "a step has one data table and one doc string at most";
}

static void parse_fitting_line(struct parser *parser, const struct line *line)
{
    check_description(parser, line->kind);
    if (line->kind == LINE_TAGS)
        parse_tags(parser, line);
    else if (line->kind == LINE_FENCE)
        last_step(parser)->doc_string = parse_doc_string(parser, line);
    else if (line->kind == LINE_ROW && parser->section == IN_STEPS)
        parse_data_row(parser, line, last_step(parser));
    else if (line->kind == LINE_ROW)
        parse_examples_row(parser, line);
    else if (line_is_step(line->kind))
        parse_step(parser, line);
    else
        parse_title(parser, line);
}

void parse_full_line(struct parser *parser, const struct line *line)
{
    if (line->kind == LINE_BLANK)
        keep_blank_line(parser, line);
    else if (line->kind == LINE_COMMENT)
        parse_comment(parser, line);
    else if (fits(parser, line))
        parse_fitting_line(parser, line);
    else if (in_head(parser) && parser->tags.count == 0)
        parse_description(parser, line);
    else
        aps_error(parser->diagnostics, line->at, "unexpected '%.*s': %s",
                  APS_SPAN_ARGS(aps_trim(line->text)), explain_misfit(parser, line));
}
