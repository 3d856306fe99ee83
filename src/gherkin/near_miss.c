/* Lines of text that were probably meant to start with a keyword. */
#include <string.h>

#include "base/spelling.h"
#include "gherkin/parser.h"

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

/* A bullet, a number, a character of no width, or a terminal's colour code, which ends in 'm'. */
static const char *explain_prefix(struct parser *parser, const struct line *line)
{
    struct aps_span text = line->text;
    for (bool in_colour_code = false; text.length; text = aps_span_after(text, 1)) {
        bool is_letter = aps_is_letter(text.start[0]);
        if (is_letter && !in_colour_code)
            break;
        in_colour_code = text.start[0] == '\033' || (in_colour_code && !is_letter);
    }
    struct line bare = line_read(parser->language, text, 0);
    if (!line_is_main_step(bare.kind))
        return NULL;
    return aps_format(parser->arena, "something, perhaps invisible, stands before '%.*s'",
                      APS_SPAN_ARGS(aps_trim(bare.keyword)));
}

static const char *explain_language(struct parser *parser, const struct line *line)
{
    if (!line_is_main_step(line_read(language_named(aps_span_of("en")), line->text, 0).kind))
        return NULL;
    return aps_format(parser->arena, "its keyword is English, and the file's language is '%s'",
                      parser->language->code);
}

/* "Gvien" or "Givn", but not "Gives", nor "The" and "Than", which are as near to a keyword. */
static bool is_slip_for(struct aps_span word, struct aps_span keyword)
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

static struct aps_span up_to(struct aps_span text, char separator)
{
    struct aps_span start;
    aps_span_cut(&text, separator, &start);
    return start;
}

static const char *explain_spelling(struct parser *parser, const struct line *line)
{
    struct aps_span first_word = up_to(line->text, ' '), keyword;
    const enum line_kind kinds[] = {LINE_GIVEN, LINE_WHEN, LINE_THEN};
    for (size_t i = 0; i < APS_COUNT(kinds); i++) {
        struct aps_span synonyms = language_keywords(parser->language, kinds[i]);
        while (aps_span_cut(&synonyms, '|', &keyword))
            if (is_slip_for(first_word, aps_trim(keyword)))
                return aps_format(parser->arena, "did you mean '%.*s'?",
                                  APS_SPAN_ARGS(aps_trim(keyword)));
    }
    return NULL;
}

const char *explain_near_miss(struct parser *parser, const struct line *line)
{
    if (line->kind != LINE_TEXT)
        return NULL;
    struct line meant = line_as_meant(parser->language, line);
    if (meant.kind != LINE_TEXT)
        return explain_form(parser, &meant);

    const char *cause = explain_language(parser, line);
    if (!cause)
        cause = explain_prefix(parser, line);
    return cause ? cause : explain_spelling(parser, line);
}

bool is_misspelt_title(const struct parser *parser, const struct line *line)
{
    enum { MOST_TYPOS = 2 };
    struct aps_span title = up_to(line->text, ':'), first_word = up_to(title, ' '), keyword;
    const enum line_kind kinds[] = {LINE_BACKGROUND, LINE_SCENARIO, LINE_OUTLINE};
    for (size_t i = 0; i < APS_COUNT(kinds); i++) {
        struct aps_span synonyms = language_keywords(parser->language, kinds[i]);
        while (aps_span_cut(&synonyms, '|', &keyword))
            if (aps_edit_distance(first_word, keyword, MOST_TYPOS) <= MOST_TYPOS ||
                aps_edit_distance(title, keyword, MOST_TYPOS) <= MOST_TYPOS)
                return true;
    }
    return false;
}
