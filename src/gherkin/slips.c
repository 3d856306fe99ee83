/*
 * Slips: lines that were meant as a step, a title or a row, and that Gherkin takes for free text.
 * One that loses part of a test must stop a run, but prose may start a line with "when" too. So a
 * description is judged as a whole once it has ended, and a line that may be either draws a
 * warning.
 */
#include <string.h>

#include "base/spelling.h"
#include "base/utf8.h"
#include "gherkin/parser.h"

/* What a line resembles, by its own text */

static struct aps_span up_to(struct aps_span text, char separator)
{
    struct aps_span start;
    aps_span_cut(&text, separator, &start);
    return start;
}

/* Less a bullet, a number, a character of no width, or a colour code, which ends in m. */
static struct aps_span without_prefix(struct aps_span text)
{
    for (bool in_colour_code = false; text.length; text = aps_span_after(text, 1)) {
        bool is_letter = aps_is_letter(text.start[0]);
        if (is_letter && !in_colour_code)
            break;
        in_colour_code = text.start[0] == '\033' || (in_colour_code && !is_letter);
    }
    return text;
}

static struct aps_span first_letters(struct aps_span text)
{
    struct aps_span letters = {without_prefix(text).start, 0};
    while (letters.start + letters.length < text.start + text.length &&
           aps_is_letter(letters.start[letters.length]))
        letters.length++;
    return letters;
}

/* "Gvien" or "Givn", but not "Gives", nor "The" and "Than", which are as near to a keyword. */
static bool is_typo_of_step(struct aps_span word, struct aps_span keyword)
{
    enum { SHORTEST_DISTINCT = 5 };
    size_t same = 0;
    while (same < word.length && same < keyword.length && word.start[same] == keyword.start[same])
        same++;
    if (same + 1 >= keyword.length)
        return false;
    bool swapped = word.length == keyword.length && word.start[same] == keyword.start[same + 1] &&
                   word.start[same + 1] == keyword.start[same];
    if (swapped)
        return aps_edit_distance(aps_span_after(word, same + 2), aps_span_after(keyword, same + 2),
                                 0) == 0;
    return keyword.length >= SHORTEST_DISTINCT && aps_edit_distance(word, keyword, 1) == 1;
}

/* Takes "Thn", "Than" and "and" too, so it needs other evidence. */
static bool is_near_step(struct aps_span word, struct aps_span keyword)
{
    size_t most = keyword.length > strlen("And");
    return word.length && aps_edit_distance(word, keyword, most) <= most &&
           !aps_span_is_any_case(word, "the") && !aps_span_is_any_case(word, "they");
}

static bool is_near_title(struct aps_span word, struct aps_span keyword)
{
    size_t most = word.length && aps_lower(word.start[0]) == aps_lower(keyword.start[0]) ? 2 : 1;
    return word.length > most && aps_edit_distance(word, keyword, most) <= most;
}

/* The first keyword, of the kinds from `first` to `last`, that the word is like; or else NULL. */
static const char *keyword_like(struct parser *parser, struct aps_span word, enum line_kind first,
                                enum line_kind last,
                                bool (*is_like)(struct aps_span word, struct aps_span keyword))
{
    for (enum line_kind kind = first; kind <= last; kind++) {
        struct aps_span synonyms = language_keywords(parser->language, kind), keyword;
        while (aps_span_cut(&synonyms, '|', &keyword))
            if (is_like(word, aps_trim(keyword)))
                return aps_copy(parser->arena, aps_trim(keyword));
    }
    return NULL;
}

static bool is_ascii(struct aps_span text)
{
    return aps_utf8_count(text) == text.length;
}

/* A non-breaking space would make the keyword look just like what was written. */
static const char *suggest(struct parser *parser, struct aps_span written, const char *keyword,
                           const char *ending)
{
    if (!keyword)
        return NULL;
    bool may_look_right = is_ascii(aps_span_of(keyword)) && !is_ascii(written);
    return aps_format(parser->arena, "%sdid you mean '%s%s'?",
                      may_look_right ? "a character in it is not ASCII, and may be invisible; "
                                     : "",
                      keyword, ending);
}

static const char *explain_form(struct parser *parser, const struct line *meant)
{
    struct aps_span keyword = aps_trim(meant->keyword);
    if (memcmp(meant->text.start, keyword.start, keyword.length) != 0)
        return aps_format(parser->arena, "the keyword is in the wrong case; write '%.*s'",
                          APS_SPAN_ARGS(keyword));
    if (!line_is_step(meant->kind))
        return aps_format(parser->arena, "write '%.*s:' with no space before the colon",
                          APS_SPAN_ARGS(keyword));
    return aps_format(
        parser->arena, "'%.*s' needs a plain space before its text, not %s", APS_SPAN_ARGS(keyword),
        aps_span_starts(meant->rest, ":") ? "a colon" : "a tab or a non-breaking space");
}

const char *explain_near_miss(struct parser *parser, const struct line *line)
{
    if (line->kind != LINE_TEXT)
        return NULL;
    struct line meant = line_as_meant(parser->language, line);
    if (meant.kind != LINE_TEXT)
        return explain_form(parser, &meant);
    if (line_is_main_step(line_read(language_named(aps_span_of("en")), line->text, 0).kind))
        return aps_format(parser->arena, "its keyword is English, and the file's language is '%s'",
                          parser->language->code);
    struct line bare = line_read(parser->language, without_prefix(line->text), 0);
    if (line_is_main_step(bare.kind))
        return aps_format(parser->arena, "something, perhaps invisible, stands before '%.*s'",
                          APS_SPAN_ARGS(aps_trim(bare.keyword)));
    struct aps_span word = up_to(line->text, ' ');
    return suggest(parser, word, keyword_like(parser, word, LINE_GIVEN, LINE_THEN, is_typo_of_step),
                   "");
}

static const char *explain_faint_step(struct parser *parser, const struct line *line)
{
    struct aps_span word = first_letters(line->text);
    return suggest(parser, word, keyword_like(parser, word, LINE_GIVEN, LINE_BUT, is_near_step),
                   "");
}

static bool has_mark(const struct line *line, char mark)
{
    return memchr(line->text.start, mark, line->text.length);
}

static bool ends_with_any(const struct line *line, const char *marks)
{
    struct aps_span text = aps_trim(line->text);
    return strchr(marks, text.start[text.length - 1]);
}

/* For a title that steps follow. "Scenarios covered:" heads a list, so one word will not do. */
static const char *explain_title(struct parser *parser, const struct line *line)
{
    struct aps_span title = up_to(line->text, ':');
    const struct aps_span words[] = {title, without_prefix(title), up_to(title, ' '),
                                     first_letters(title)};
    size_t count = ends_with_any(line, ":") ? 2 : APS_COUNT(words);
    for (size_t i = 0; line->kind == LINE_TEXT && i < count; i++) {
        const char *keyword =
            keyword_like(parser, words[i], LINE_BACKGROUND, LINE_OUTLINE, is_near_title);
        if (keyword)
            return suggest(parser, title, keyword, ":");
    }
    return NULL;
}

/* What a line of description is, by its neighbours */

#define SENTENCE_MARKS ".,;!?"

static enum line_kind meant_kind(const struct parser *parser, const struct line *line)
{
    return line_as_meant(parser->language, line).kind;
}

/* The line of description right above (-1) or below (1), or NULL. */
static const struct line *neighbour(const struct parser *parser, const struct line *line, int side)
{
    size_t index = (size_t)(line - parser->description.items + side);
    if (index >= parser->description.count)
        return NULL;
    const struct line *found = &parser->description.items[index];
    return found->at.line == line->at.line + side ? found : NULL;
}

static bool is_plain_text(struct parser *parser, const struct line *line)
{
    return line && line->kind == LINE_TEXT && !line_claim(line).start &&
           !explain_near_miss(parser, line) && !explain_title(parser, line);
}

/* It is punctuated, or is part of a sentence that takes several lines. */
static bool reads_as_prose(struct parser *parser, const struct line *line)
{
    const struct line *above = neighbour(parser, line, -1), *below = neighbour(parser, line, 1);
    if (ends_with_any(line, SENTENCE_MARKS) || is_plain_text(parser, below))
        return true;
    if (line->kind != LINE_TEXT)
        return false;
    return (is_plain_text(parser, above) && !ends_with_any(above, ".!?")) ||
           (below && !line_claim(below).start && ends_with_any(below, SENTENCE_MARKS));
}

static void report(struct parser *parser, const struct line *line, bool is_slip, const char *cause)
{
    aps_diagnose(parser->diagnostics, is_slip ? parser->slip_severity : APS_AS_WARNING, line->at,
                 "'%.*s' is read as description and never runs: %s",
                 APS_SPAN_ARGS(aps_trim(line->text)), cause);
}

/* Under the title of a scenario or a background. `next` is what ends the description. */
static void check_before_steps(struct parser *parser, const struct line *line, enum line_kind next)
{
    enum line_kind meant = meant_kind(parser, line);
    const char *cause = explain_near_miss(parser, line);
    bool is_prose = reads_as_prose(parser, line);

    if (line->kind == LINE_BACKGROUND && parser->scenario) {
        aps_warn(parser->diagnostics, line->at,
                 "'%.*s' is read as description, so the steps below it belong to the scenario "
                 "'%s' alone: a background must come before the scenarios",
                 APS_SPAN_ARGS(aps_trim(line->text)), parser->scenario->name);
    } else if (meant < LINE_GIVEN) {
        if (meant != LINE_FEATURE)
            report(parser, line, false, cause ? cause : "this title is out of place");
    } else if (cause && meant != LINE_AND && meant != LINE_BUT) {
        /* Only a check counts as lost from a scenario that still starts with its Given. */
        bool fits_here = next != LINE_GIVEN || meant == LINE_THEN;
        report(parser, line, !line_is_step(next) || (fits_here && !is_prose), cause);
    } else if (!line_is_step(next) && !is_prose) {
        cause = cause ? cause : explain_faint_step(parser, line);
        if (cause)
            report(parser, line, true, cause);
    }
}

/* Bullets and "And" are enough only under a title that has a colon, and a name after that. */
static bool bears_out(struct parser *parser, const struct line *title, const struct line *line)
{
    enum line_kind meant = meant_kind(parser, line);
    if (has_mark(title, ':') && !ends_with_any(title, ":") && line_is_step(line->kind))
        return line_is_main_step(meant) || !reads_as_prose(parser, line);
    return line_is_main_step(meant) && !reads_as_prose(parser, line);
}

/* Under any other title. `title` is the latest line above that may be a scenario's, or NULL. */
static void check_without_steps(struct parser *parser, const struct line *line,
                                const struct line *title, enum line_kind next)
{
    static const char untitled[] = "a step needs a scenario's title above it";
    enum line_kind meant = meant_kind(parser, line);
    const char *cause = explain_near_miss(parser, line);

    if (title && line_is_step(meant)) {
        report(parser, line, true, cause ? cause : untitled);
    } else if (line_is_main_step(line->kind)) {
        const struct line *above = neighbour(parser, line, -1);
        bool follows_step =
            above && line_is_step(above->kind) && !ends_with_any(above, SENTENCE_MARKS);
        report(parser, line, meant == LINE_THEN && (follows_step || !reads_as_prose(parser, line)),
               untitled);
    } else if (meant < LINE_GIVEN && (meant != LINE_FEATURE || parser->section == BEFORE_FEATURE)) {
        report(parser, line, false, cause ? cause : "this title is out of place");
    } else if (meant == LINE_TEXT && parser->section == EXAMPLES_HEAD && has_mark(line, '|')) {
        report(parser, line, next != LINE_ROW || ends_with_any(line, "|"), "a row starts with '|'");
    }
}

/* Whether steps follow the line, before another that may be a title. */
static bool is_lost_title(struct parser *parser, const struct line *title)
{
    const struct line *end = parser->description.items + parser->description.count;
    for (const struct line *line = title + 1; line < end && !explain_title(parser, line); line++)
        if (bears_out(parser, title, line))
            return true;
    return false;
}

void check_description(struct parser *parser, enum line_kind next)
{
    const struct line *title = NULL;
    for (size_t i = 0; i < parser->description.count; i++) {
        const struct line *line = &parser->description.items[i];
        if (parser->section == STEPS_HEAD) {
            check_before_steps(parser, line, next);
        } else if (explain_title(parser, line) && is_lost_title(parser, line)) {
            const char *cause = explain_near_miss(parser, line);
            report(parser, line, true, cause ? cause : explain_title(parser, line));
            title = line;
        } else {
            check_without_steps(parser, line, title, next);
        }
    }
    parser->description.count = 0;
}

void check_stray_text(struct parser *parser, const struct line *line)
{
    const char *cause = explain_near_miss(parser, line);
    if (!cause)
        cause =
            has_mark(line, ':') ? explain_title(parser, line) : explain_faint_step(parser, line);
    bool is_prose = parser->previous == LINE_TEXT || ends_with_any(line, SENTENCE_MARKS);
    aps_diagnose(parser->diagnostics, cause && !is_prose ? parser->slip_severity : APS_AS_WARNING,
                 line->at, "'%.*s' is ignored: %s", APS_SPAN_ARGS(aps_trim(line->text)),
                 cause ? cause : "it starts with no keyword");
}
