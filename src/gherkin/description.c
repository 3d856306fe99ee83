/*
 * What stands between the lines of structure: descriptions, with the claims that they can make,
 * comments and blank lines. All are kept, so that a report can show the feature as it was written.
 */
#include "gherkin/parser.h"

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
    struct aps_span label = line_claim(line);
    if (!label.start)
        return;
    struct aps_span rest = aps_span_after(line->text, label.length + 1);
    if (!parser->scenario || parser->section != STEPS_HEAD)
        aps_warn(parser->diagnostics, line->at, "'%.*s:' counts only under a scenario's title",
                 APS_SPAN_ARGS(label));
    else if (aps_span_is(label, "proves"))
        parse_proves(parser, line, rest);
    else
        *APS_APPEND(parser->arena, parser->scenario->equivalences) = (struct aps_equivalence){
            .written = aps_copy(parser->arena, aps_trim(rest)),
            .at = line->at,
        };
}

/* Blank lines turn out to be part of a description when more of it follows them. */
void parse_description(struct parser *parser, const struct line *line)
{
    *APS_APPEND(parser->arena, parser->description) = *line;
    if (parser->feature->dialect != APS_FULL)
        return;
    parse_claim(parser, line);

    struct layout *layout = &parser->layout;
    struct aps_strings *description = &layout->heading->description;
    aps_strings_extend(parser->arena, description, layout->blanks);
    aps_strings_add(parser->arena, description, aps_copy(parser->arena, line->raw));
    parser->feature->blank_lines.count -= layout->blanks.count;
    layout->blanks = (struct aps_strings){0};
    layout->in_description = true;
}

void keep_blank_line(struct parser *parser, const struct line *line)
{
    *APS_APPEND(parser->arena, parser->feature->blank_lines) = line->at.line;
    if (parser->layout.in_description)
        aps_strings_add(parser->arena, &parser->layout.blanks, aps_copy(parser->arena, line->raw));
}

/* For Cucumber a comment under a title opens the description, though it is no part of it. */
void keep_comment(struct parser *parser, const struct line *line)
{
    *APS_APPEND(parser->arena, parser->feature->comments) =
        (struct aps_cell){aps_copy(parser->arena, line->raw), line->at};
    parser->layout.in_description = true;
}
