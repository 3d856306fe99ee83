#include "gherkin/line.h"

#include <string.h>

#include "base/utf8.h"

static const struct language LANGUAGES[] = {
#include "gherkin/languages.inc"
};

/* How many bytes of the text a keyword takes up; 0 if the text does not start with it. */
typedef size_t keyword_matcher(struct aps_span text, struct aps_span keyword, enum line_kind kind);

bool lines_next(struct lines *lines, struct aps_span *raw)
{
    if (lines->unread.length == 0 || !aps_span_cut(&lines->unread, '\n', raw))
        return false;
    lines->number++;
    while (raw->length && raw->start[raw->length - 1] == '\r')
        raw->length--;
    return true;
}

const struct language *language_named(struct aps_span code)
{
    for (size_t i = 0; i < APS_COUNT(LANGUAGES); i++)
        if (aps_span_is(code, LANGUAGES[i].code))
            return &LANGUAGES[i];
    return NULL;
}

struct aps_span language_keywords(const struct language *language, enum line_kind kind)
{
    return aps_span_of(language->keywords[kind]);
}

bool line_is_main_step(enum line_kind kind)
{
    return kind == LINE_GIVEN || kind == LINE_WHEN || kind == LINE_THEN;
}

bool line_is_step(enum line_kind kind)
{
    return line_is_main_step(kind) || kind == LINE_AND || kind == LINE_BUT;
}

bool line_is_portable(const struct line *line)
{
    static const char *const keywords[LINE_KIND_COUNT] = {
        [LINE_FEATURE] = "Feature",   [LINE_BACKGROUND] = "Background",
        [LINE_SCENARIO] = "Scenario", [LINE_OUTLINE] = "Scenario Outline",
        [LINE_EXAMPLES] = "Examples", [LINE_GIVEN] = "Given ",
        [LINE_WHEN] = "When ",        [LINE_THEN] = "Then ",
        [LINE_AND] = "And ",
    };
    return keywords[line->kind] && aps_span_is(line->keyword, keywords[line->kind]);
}

static size_t match_exactly(struct aps_span text, struct aps_span keyword, enum line_kind kind)
{
    if (text.length < keyword.length || memcmp(text.start, keyword.start, keyword.length) != 0)
        return 0;
    if (line_is_step(kind))
        return keyword.length;
    return aps_span_starts(aps_span_after(text, keyword.length), ":") ? keyword.length + 1 : 0;
}

static size_t match_forgivingly(struct aps_span text, struct aps_span keyword, enum line_kind kind)
{
    size_t length = aps_trim(keyword).length;
    for (size_t i = 0; i < length; i++)
        if (i == text.length || aps_lower(text.start[i]) != aps_lower(keyword.start[i]))
            return 0;
    struct aps_span after = aps_span_after(text, length);
    if (line_is_step(kind))
        return after.length == 0 || aps_utf8_is_space(after.start) || *after.start == ':' ? length
                                                                                          : 0;
    return aps_span_starts(aps_trim_left(after), ":") ? length : 0;
}

/* The longest match wins, since one keyword can be the start of another. */
static void find_keyword(const struct language *language, struct line *line, keyword_matcher *match)
{
    size_t longest = 0;
    for (enum line_kind kind = LINE_FEATURE; kind <= LINE_BUT; kind++) {
        struct aps_span synonyms = language_keywords(language, kind), keyword;
        while (aps_span_cut(&synonyms, '|', &keyword)) {
            size_t length = match(line->text, keyword, kind);
            if (length > longest) {
                longest = length;
                line->kind = kind;
                line->keyword = keyword;
            }
        }
    }
    line->rest = aps_trim(aps_span_after(line->text, longest));
}

static enum line_kind kind_by_punctuation(struct aps_span text)
{
    if (text.length == 0)
        return LINE_BLANK;
    if (aps_span_starts(text, "\"\"\"") || aps_span_starts(text, "```"))
        return LINE_FENCE;
    switch (text.start[0]) {
    case '#':
        return LINE_COMMENT;
    case '@':
        return LINE_TAGS;
    case '|':
        return LINE_ROW;
    default:
        return LINE_TEXT;
    }
}

struct line line_read(const struct language *language, struct aps_span raw, int number)
{
    struct aps_span text = aps_trim_left(raw);
    size_t indentation = aps_utf8_count(aps_span_between(raw.start, text.start));
    struct line line = {
        .kind = kind_by_punctuation(text),
        .raw = raw,
        .text = text,
        .at = {number, (int)indentation + 1},
    };
    if (line.kind == LINE_TEXT)
        find_keyword(language, &line, match_exactly);
    return line;
}

struct aps_position line_position(const struct line *line, const char *part)
{
    size_t offset = aps_utf8_count(aps_span_between(line->text.start, part));
    return (struct aps_position){line->at.line, line->at.column + (int)offset};
}

struct line line_as_meant(const struct language *language, const struct line *line)
{
    struct line meant = *line;
    if (line->kind == LINE_TEXT)
        find_keyword(language, &meant, match_forgivingly);
    return meant;
}

struct aps_span line_claim(const struct line *line)
{
    struct aps_span rest = line->text, label;
    aps_span_cut(&rest, ':', &label);
    bool is_claim =
        rest.start && (aps_span_is(label, "proves") || aps_span_is(label, "equivalent"));
    return is_claim ? label : (struct aps_span){0};
}

struct aps_span line_language_code(const struct line *comment)
{
    struct aps_span rest = aps_span_after(comment->text, 1), label, none = {"", 0};
    aps_span_cut(&rest, ':', &label);
    if (!rest.start || !aps_span_is(aps_trim(label), "language"))
        return none;
    struct aps_span code = aps_trim(rest);
    for (size_t i = 0; i < code.length; i++)
        if (!strchr("abcdefghijklmnopqrstuvwxyz-_", aps_lower(code.start[i])))
            return none;
    return code;
}
