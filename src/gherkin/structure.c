/* Titles, steps and tags: the lines that give a feature its shape. */
#include "gherkin/parser.h"

#include "base/utf8.h"

static struct aps_strings take_tags(struct parser *parser)
{
    struct aps_strings tags = parser->tags;
    parser->tags = (struct aps_strings){0};
    return tags;
}

static void enter_head(struct parser *parser, const struct line *title, struct aps_heading *heading,
                       enum section section)
{
    if (!line_is_portable(title))
        heading->keyword = aps_copy(parser->arena, title->keyword);
    heading->tags_per_line = parser->layout.tags_per_line;
    parser->layout = (struct layout){.heading = heading};
    parser->section = section;
}

static void parse_feature_title(struct parser *parser, const struct line *line)
{
    struct aps_feature *feature = parser->feature;
    if (feature->name) {
        aps_error(parser->diagnostics, line->at, "a second '%.*s:'; the first is on line %d",
                  APS_SPAN_ARGS(line->keyword), feature->at.line);
        return;
    }
    feature->name = aps_copy(parser->arena, line->rest);
    feature->at = line->at;
    feature->tags = take_tags(parser);
    enter_head(parser, line, &feature->heading, FEATURE_HEAD);
}

static void parse_rule_title(struct parser *parser, const struct line *line)
{
    struct aps_rule *rule = APS_APPEND(parser->arena, parser->feature->rules);
    *rule = (struct aps_rule){
        .name = aps_copy(parser->arena, line->rest),
        .at = line->at,
        .tags = take_tags(parser),
    };
    parser->scenario = NULL;
    parser->steps = NULL;
    parser->level_has_background = false;
    enter_head(parser, line, &rule->heading, RULE_HEAD);
}

static void parse_background_title(struct parser *parser, const struct line *line)
{
    struct aps_feature *feature = parser->feature;
    if (parser->level_has_background)
        aps_error(parser->diagnostics, line->at, "a second '%.*s:'; merge it into the first",
                  APS_SPAN_ARGS(line->keyword));
    parser->level_has_background = true;
    parser->scenario = NULL;
    parser->steps = &feature->background;
    struct aps_background_title *title = &feature->background_title;
    if (feature->rules.count) {
        struct aps_rule *rule = &feature->rules.items[feature->rules.count - 1];
        parser->steps = &rule->background;
        title = &rule->background_title;
    }
    title->name = aps_copy(parser->arena, line->rest);
    title->line = line->at.line;
    enter_head(parser, line, &title->heading, STEPS_HEAD);
}

static void parse_scenario_title(struct parser *parser, const struct line *line)
{
    parser->scenario = APS_APPEND(parser->arena, parser->feature->scenarios);
    *parser->scenario = (struct aps_scenario){
        .name = aps_copy(parser->arena, line->rest),
        .at = line->at,
        .is_outline = line->kind == LINE_OUTLINE,
        .rule = parser->feature->rules.count,
        .tags = take_tags(parser),
    };
    parser->steps = &parser->scenario->steps;
    enter_head(parser, line, &parser->scenario->heading, STEPS_HEAD);
}

static void parse_examples_title(struct parser *parser, const struct line *line)
{
    struct aps_strings tags = take_tags(parser);
    if (!parser->scenario) {
        aps_error(parser->diagnostics, line->at, "'%.*s:' outside a scenario",
                  APS_SPAN_ARGS(line->keyword));
        return;
    }
    struct aps_scenario *scenario = parser->scenario;
    /* With no keyword of its own, it would now be shown as a "Scenario Outline". */
    if (!scenario->is_outline && !scenario->heading.keyword)
        scenario->heading.keyword = "Scenario";
    scenario->is_outline = true;

    struct aps_example_block *block = APS_APPEND(parser->arena, scenario->blocks);
    *block = (struct aps_example_block){
        .name = aps_copy(parser->arena, line->rest),
        .at = line->at,
        .tags = tags,
    };
    enter_head(parser, line, &block->heading, EXAMPLES_HEAD);
}

void parse_title(struct parser *parser, const struct line *line)
{
    static void (*const parsers[])(struct parser *, const struct line *) = {
        [LINE_FEATURE] = parse_feature_title,       [LINE_RULE] = parse_rule_title,
        [LINE_BACKGROUND] = parse_background_title, [LINE_SCENARIO] = parse_scenario_title,
        [LINE_OUTLINE] = parse_scenario_title,      [LINE_EXAMPLES] = parse_examples_title,
    };
    parsers[line->kind](parser, line);
}

void parse_step(struct parser *parser, const struct line *line)
{
    static const enum aps_keyword keywords[LINE_KIND_COUNT] = {
        [LINE_GIVEN] = APS_KEYWORD_GIVEN, [LINE_WHEN] = APS_KEYWORD_WHEN,
        [LINE_THEN] = APS_KEYWORD_THEN,   [LINE_AND] = APS_KEYWORD_AND,
        [LINE_BUT] = APS_KEYWORD_AND,
    };
    *APS_APPEND(parser->arena, *parser->steps) = (struct aps_feature_step){
        .keyword = keywords[line->kind],
        .written_keyword = aps_copy(parser->arena, line->keyword),
        .text = aps_copy(parser->arena, line->rest),
        .at = line->at,
        .text_at = line_position(line, line->rest.start),
    };
    parser->section = IN_STEPS;
}

/* The first white space that is followed by `next`, or by anything if that is "". */
static const char *find_space(struct aps_span text, const char *next)
{
    while (text.length) {
        struct aps_span after = aps_span_after(text, aps_utf8_width(text.start));
        if (aps_utf8_is_space(text.start) && aps_span_starts(after, next))
            return text.start;
        text = after;
    }
    return NULL;
}

/* tags = ("@" name space*)+ (space "#" comment)? */
void parse_tags(struct parser *parser, const struct line *line)
{
    const char *comment = find_space(line->text, "#");
    struct aps_span rest = comment ? aps_span_between(line->text.start, comment) : line->text;
    size_t earlier = parser->tags.count;

    for (struct aps_span name; aps_span_cut(&rest, '@', &name);) {
        struct aps_span trimmed = aps_trim(name);
        if (trimmed.length == 0)
            continue;
        if (trimmed.start != name.start || find_space(trimmed, "")) {
            aps_error(parser->diagnostics, line_position(line, name.start - 1),
                      "a tag cannot hold white space");
            return;
        }
        const char *tag = aps_format(parser->arena, "@%.*s", APS_SPAN_ARGS(trimmed));
        if (aps_ends_with(tag, ","))
            aps_diagnose(parser->diagnostics, parser->slip_severity,
                         line_position(line, name.start - 1),
                         "the comma is part of the tag '%s'; put only spaces between tags", tag);
        aps_strings_add(parser->arena, &parser->tags, tag);
    }
    *APS_APPEND(parser->arena, parser->layout.tags_per_line) = (int)(parser->tags.count - earlier);
}
