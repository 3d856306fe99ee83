/*
 * The parser's state, shared by its parts. It takes one line at a time: portable.c or full.c
 * decides what the line means where it stands, and the other files build the model.
 */
#ifndef APS_GHERKIN_PARSER_H
#define APS_GHERKIN_PARSER_H

#include "gherkin/line.h"

/* A "head" is the place for a description, between a title and what it holds. */
enum section {
    BEFORE_FEATURE,
    FEATURE_HEAD,
    RULE_HEAD,
    STEPS_HEAD, /* of a background or a scenario */
    IN_STEPS,
    EXAMPLES_HEAD,
    IN_EXAMPLES,
};

/* What has been seen since the last title. */
struct layout {
    struct aps_heading *heading; /* that title's */
    bool in_description;
    struct aps_strings blanks; /* the blank lines since the last line of description */
    struct aps_numbers tags_per_line;
};

struct parser {
    struct aps_arena *arena;
    struct aps_diagnostics *diagnostics;
    struct aps_feature *feature;
    const struct language *language;
    enum aps_severity slip_severity;

    struct lines lines;
    enum line_kind previous; /* blank lines and comments aside */

    enum section section;
    bool level_has_background; /* the level is the feature, or the latest rule */
    bool feature_has_background;

    struct aps_strings tags; /* waiting for their title */
    struct aps_scenario *scenario;
    struct aps_steps *steps;
    size_t *column_order; /* for each column in byte order, its place in the written header */
    struct layout layout;
    APS_LIST(struct line) description; /* waiting for check_description() */
};

/* portable.c */
void parse_portable_line(struct parser *parser, const struct line *line);
void check_portable_names(struct parser *parser, const struct aps_scenario *scenario);

/* full.c */
void parse_full_line(struct parser *parser, const struct line *line);

/* structure.c */
void parse_title(struct parser *parser, const struct line *line);
void parse_step(struct parser *parser, const struct line *line);
void parse_tags(struct parser *parser, const struct line *line);

/* table.c */
void parse_examples_row(struct parser *parser, const struct line *line);
void parse_data_row(struct parser *parser, const struct line *line, struct aps_feature_step *step);
void check_for_lost_rows(struct parser *parser, const struct aps_scenario *scenario);

/* doc_string.c: reads on to the closing fence. */
struct aps_doc_string parse_doc_string(struct parser *parser, const struct line *fence);

/* description.c */
void parse_description(struct parser *parser, const struct line *line);
void keep_blank_line(struct parser *parser, const struct line *line);
void keep_comment(struct parser *parser, const struct line *line);

/* equivalent.c: reads the scenario's `equivalent:` lines, once all its columns are known. */
void parse_equivalences(struct parser *parser, struct aps_scenario *scenario);

/* slips.c: why a line of text is not the keyword line that it resembles, or NULL. */
const char *explain_near_miss(struct parser *parser, const struct line *line);

/* Reports what was lost in the description, which a line of the kind `next` has ended. */
void check_description(struct parser *parser, enum line_kind next);

/* The same for text among steps or rows, which the portable dialect ignores. */
void check_stray_text(struct parser *parser, const struct line *line);

#endif
