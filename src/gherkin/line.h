/* What one line is, by its own text alone. */
#ifndef APS_GHERKIN_LINE_H
#define APS_GHERKIN_LINE_H

#include "ir/feature.h"

/* Titles come first, and then steps. */
enum line_kind {
    LINE_FEATURE,
    LINE_RULE,
    LINE_BACKGROUND,
    LINE_SCENARIO,
    LINE_OUTLINE,
    LINE_EXAMPLES,
    LINE_GIVEN,
    LINE_WHEN,
    LINE_THEN,
    LINE_AND,
    LINE_BUT,
    LINE_TEXT,
    LINE_BLANK,
    LINE_COMMENT,
    LINE_TAGS,
    LINE_ROW,
    LINE_FENCE,
    LINE_KIND_COUNT
};

enum { KINDS_WITH_KEYWORDS = LINE_BUT + 1 };

struct language {
    const char *code;
    const char *keywords[KINDS_WITH_KEYWORDS]; /* by kind; see language_keywords() */
};

struct line {
    enum line_kind kind;
    struct aps_span raw;     /* without its line end */
    struct aps_span text;    /* without its indentation */
    struct aps_span keyword; /* as the language spells it, without a title's colon */
    struct aps_span rest;    /* after the keyword, trimmed */
    struct aps_position at;
};

struct lines {
    struct aps_span unread;
    int number; /* of the latest */
};

/* Takes the next one, without its LF or CRLF. */
bool lines_next(struct lines *lines, struct aps_span *raw);

/* NULL if Gherkin has no such language. */
const struct language *language_named(struct aps_span code);

/* The synonyms, separated by `|`. Takes the kind of a title or of a step. */
struct aps_span language_keywords(const struct language *language, enum line_kind kind);

struct line line_read(const struct language *language, struct aps_span raw, int number);

bool line_is_step(enum line_kind kind);

/* Given, When or Then. Unlike "And" and "*", these seldom start a line of prose. */
bool line_is_main_step(enum line_kind kind);

/* Whether the keyword is one that the portable dialect has. */
bool line_is_portable(const struct line *line);

/* Where `part`, which lies in the line's text, starts. */
struct aps_position line_position(const struct line *line, const char *part);

/* Reads a line of text again, forgiving the keyword's case and what parts it from the rest. */
struct line line_as_meant(const struct language *language, const struct line *line);

/* The word before the colon of a `proves:` or an `equivalent:` line; with no start for others. */
struct aps_span line_claim(const struct line *line);

/* The code in a `# language: fr` comment; empty for any other comment. */
struct aps_span line_language_code(const struct line *comment);

#endif
