/*
 * The portable dialect. It ignores whatever it does not know, and warns when that changes a test.
 *
 *   feature  = "Feature:" (background | scenario)*
 *   scenario = ("Scenario:" | "Scenario Outline:") (step | "Examples:" row*)*
 */
#include "gherkin/parser.h"
#include "ir/placeholder.h"

#define TRY_FULL "; --dialect full reads it"

static bool expects_steps(const struct parser *parser)
{
    return parser->section == STEPS_HEAD || parser->section == IN_STEPS ||
           parser->section == IN_EXAMPLES;
}

static void ignore(struct parser *parser, const struct line *line, const char *what)
{
    aps_warn(parser->diagnostics, line->at, "the portable dialect ignores %s" TRY_FULL, what);
}

static void ignore_keyword(struct parser *parser, const struct line *line)
{
    ignore(parser, line,
           aps_format(parser->arena, line_is_step(line->kind) ? "this '%.*s' step" : "'%.*s:'",
                      APS_SPAN_ARGS(aps_trim(line->keyword))));
}

static void parse_text(struct parser *parser, const struct line *line)
{
    if (parser->section == IN_STEPS || parser->section == IN_EXAMPLES)
        check_stray_text(parser, line);
    else
        parse_description(parser, line);
}

static void parse_unknown_keyword(struct parser *parser, const struct line *line)
{
    if (line_is_step(line->kind)) {
        if (!expects_steps(parser))
            return;
        parser->section = IN_STEPS;
    } else if (line->kind == LINE_FEATURE && parser->section == FEATURE_HEAD) {
        return;
    } else if (line->kind == LINE_RULE) {
        parser->section = RULE_HEAD;
        parser->level_has_background = false;
    }
    ignore_keyword(parser, line);
}

/* The IR has room for one background, so a later one, under a rule, has nowhere to go. */
static void parse_background(struct parser *parser, const struct line *line)
{
    bool has_no_room = parser->feature_has_background && !parser->level_has_background;
    parse_title(parser, line);
    parser->feature_has_background = true;
    if (has_no_room) {
        ignore(parser, line, "this rule's background");
        parser->steps = APS_NEW(parser->arena, struct aps_steps, 1);
    }
}

static void warn_of_lost_placeholders(struct parser *parser, struct aps_steps steps,
                                      const struct aps_example *header)
{
    for (size_t i = 0; i < steps.count; i++) {
        struct aps_placeholder found;
        const char *text = steps.items[i].text;
        while (aps_next_placeholder(&text, APS_FULL, header, &found))
            if (found.value)
                aps_warn(parser->diagnostics, steps.items[i].at,
                         "%.*s is never replaced: a portable name has only letters, digits and "
                         "'_'" TRY_FULL,
                         APS_SPAN_ARGS(found.whole));
    }
}

void check_portable_names(struct parser *parser, const struct aps_scenario *scenario)
{
    struct aps_cells odd = {0};
    for (size_t block = 0; block < scenario->blocks.count; block++) {
        struct aps_cells columns = scenario->blocks.items[block].columns;
        for (size_t i = 0; i < columns.count; i++)
            if (!aps_is_portable_name(aps_span_of(columns.items[i].text)))
                *APS_APPEND(parser->arena, odd) = columns.items[i];
    }
    if (odd.count == 0)
        return;
    aps_sort(odd.items, odd.count, sizeof *odd.items, aps_compare_cells);
    struct aps_example header = {.columns = odd, .values = odd.items};
    warn_of_lost_placeholders(parser, parser->feature->background, &header);
    warn_of_lost_placeholders(parser, scenario->steps, &header);
}

static bool has_escaped_pipe(struct aps_span text)
{
    for (size_t i = 1; i < text.length; i++)
        if (text.start[i - 1] == '\\' && text.start[i] == '|')
            return true;
    return false;
}

static void parse_row(struct parser *parser, const struct line *line)
{
    if (parser->section != EXAMPLES_HEAD && parser->section != IN_EXAMPLES) {
        if (expects_steps(parser) && parser->previous != LINE_ROW)
            ignore(parser, line, "this data table");
        return;
    }
    if (has_escaped_pipe(line->text))
        aps_warn(parser->diagnostics, line->at,
                 "the portable dialect ends a cell at '\\|'" TRY_FULL);
    parse_examples_row(parser, line);
}

static void parse_fence(struct parser *parser, const struct line *line)
{
    if (parser->section != IN_STEPS && parser->section != IN_EXAMPLES)
        return;
    ignore(parser, line, "this doc string");
    parse_doc_string(parser, line);
}

static void parse_comment(struct parser *parser, const struct line *line)
{
    struct aps_span code = line_language_code(line);
    if (parser->section == BEFORE_FEATURE && code.length && !aps_span_is(code, "en"))
        ignore(parser, line, "'# language:'");
}

static void parse_step_line(struct parser *parser, const struct line *line)
{
    if (line->rest.length == 0)
        aps_warn(parser->diagnostics, line->at, "this step is ignored: it has no text");
    else if (parser->steps)
        parse_step(parser, line);
    else
        aps_error(parser->diagnostics, line->at, "a step outside a scenario or background");
}

void parse_portable_line(struct parser *parser, const struct line *line)
{
    if (line->kind == LINE_BLANK || line->kind == LINE_TAGS)
        return;
    if (line->kind != LINE_COMMENT && line->kind != LINE_TEXT)
        check_description(parser, line->kind);
    if (line->kind == LINE_COMMENT)
        parse_comment(parser, line);
    else if (line->kind == LINE_ROW)
        parse_row(parser, line);
    else if (line->kind == LINE_FENCE)
        parse_fence(parser, line);
    else if (line->kind == LINE_TEXT)
        parse_text(parser, line);
    else if (!line_is_portable(line))
        parse_unknown_keyword(parser, line);
    else if (line_is_step(line->kind))
        parse_step_line(parser, line);
    else if (line->kind == LINE_BACKGROUND)
        parse_background(parser, line);
    else
        parse_title(parser, line);
}
