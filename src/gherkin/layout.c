/* Keeps what a report needs to show the feature as it was written. No test depends on it. */
#include "gherkin/parser.h"

void layout_title(struct parser *parser, const struct line *line, struct aps_heading *heading)
{
    if (!line_is_portable(line))
        heading->keyword = aps_copy(parser->arena, line->keyword);
    heading->tags_per_line = parser->layout.tags_per_line;
    parser->layout = (struct layout){.heading = heading};
}

void layout_tags(struct parser *parser, size_t count)
{
    *APS_APPEND(parser->arena, parser->layout.tags_per_line) = (int)count;
}

void layout_blank_line(struct parser *parser, const struct line *line)
{
    *APS_APPEND(parser->arena, parser->feature->blank_lines) = line->at.line;
    if (parser->layout.in_description)
        aps_strings_add(parser->arena, &parser->layout.blanks, aps_copy(parser->arena, line->raw));
}

/* For Cucumber a comment under a title opens the description, though it is no part of it. */
void layout_comment(struct parser *parser, const struct line *line)
{
    *APS_APPEND(parser->arena, parser->feature->comments) =
        (struct aps_cell){aps_copy(parser->arena, line->raw), line->at};
    parser->layout.in_description = true;
}

/* Blank lines turn out to be part of a description when more of it follows them. */
void layout_description(struct parser *parser, const struct line *line)
{
    struct layout *layout = &parser->layout;
    struct aps_strings *description = &layout->heading->description;
    aps_strings_extend(parser->arena, description, layout->blanks);
    aps_strings_add(parser->arena, description, aps_copy(parser->arena, line->raw));
    parser->feature->blank_lines.count -= layout->blanks.count;
    layout->blanks = (struct aps_strings){0};
    layout->in_description = true;
}
