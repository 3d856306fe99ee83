#include "runtime/match/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/utf8.h"

struct aps_pattern {
    pcre2_code *code;
    uint32_t groups;
    struct aps_translation translation;
};

/* One for all patterns, since PCRE2 allocates its working memory here on first use. */
static pcre2_match_data *shared_match;

static const char *describe_fault(struct aps_arena *arena, const char *text, const char *at,
                                  const char *fault)
{
    return aps_format(arena, "bad pattern \"%s\" at column %zu: %s", text,
                      aps_utf8_count(aps_span_between(text, at)) + 1, fault);
}

static struct aps_pattern *compile(struct aps_arena *arena, const char *regex, const char **fault)
{
    int error;
    PCRE2_SIZE offset;
    struct aps_pattern *pattern = APS_NEW(arena, struct aps_pattern, 1);
    pattern->translation.pattern = regex;
    pattern->code = pcre2_compile((PCRE2_SPTR)regex, PCRE2_ZERO_TERMINATED,
                                  PCRE2_UTF | PCRE2_ANCHORED | PCRE2_ENDANCHORED | PCRE2_DUPNAMES,
                                  &error, &offset, NULL);
    if (!pattern->code) {
        PCRE2_UCHAR message[256];
        pcre2_get_error_message(error, message, sizeof message);
        *fault = describe_fault(arena, regex, regex + offset, (const char *)message);
        return NULL;
    }
    pcre2_pattern_info(pattern->code, PCRE2_INFO_CAPTURECOUNT, &pattern->groups);
    if (!shared_match || pcre2_get_ovector_count(shared_match) <= pattern->groups) {
        pcre2_match_data_free(shared_match);
        shared_match = aps_allocated(pcre2_match_data_create(pattern->groups + 1, NULL));
    }
    return pattern;
}

struct aps_pattern *aps_compile_expression(struct aps_arena *arena, const char *expression,
                                           aps_type_finder *find_type, const void *types,
                                           const char **fault)
{
    size_t valid = aps_utf8_valid_length(aps_span_of(expression));
    if (expression[valid]) {
        *fault = describe_fault(arena, expression, expression + valid, "not UTF-8");
        return NULL;
    }
    struct aps_translation translation =
        aps_translate_expression(arena, expression, find_type, types);
    if (translation.fault) {
        *fault = describe_fault(arena, expression, translation.fault_at, translation.fault);
        return NULL;
    }
    struct aps_pattern *pattern = compile(arena, translation.pattern, fault);
    if (pattern)
        pattern->translation = translation;
    return pattern;
}

struct aps_pattern *aps_compile_regex(struct aps_arena *arena, const char *regex,
                                      const char **fault)
{
    struct aps_pattern *pattern = compile(arena, regex, fault);
    for (size_t group = 1; pattern && group <= pattern->groups; group++)
        APS_APPEND(arena, pattern->translation.parameters)->group = group;
    return pattern;
}

void aps_pattern_release(struct aps_pattern *pattern)
{
    if (pattern)
        pcre2_code_free(pattern->code);
}

size_t aps_pattern_groups(const struct aps_pattern *pattern)
{
    return pattern->groups;
}

const char *aps_pattern_regex(const struct aps_pattern *pattern)
{
    return pattern->translation.pattern;
}

static void unescape_quotes(char *text)
{
    char *out = text;
    for (; *text; text++)
        if (text[0] != '\\' || (text[1] != '"' && text[1] != '\''))
            *out++ = *text;
    *out = '\0';
}

static struct aps_argument take_argument(struct aps_arena *arena, struct aps_span text,
                                         struct aps_parameter parameter)
{
    const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(shared_match) + 2 * parameter.group;
    if (bounds[0] == PCRE2_UNSET)
        return (struct aps_argument){0};
    struct aps_span span = aps_span_between(text.start + bounds[0], text.start + bounds[1]);
    char *copy = aps_copy(arena, span);
    if (parameter.quoted)
        unescape_quotes(copy);

    struct aps_argument argument = {.text = copy, .span = span};
    for (size_t i = 1; i <= parameter.inner_groups; i++)
        *APS_APPEND(arena, argument.inner) =
            take_argument(arena, text, (struct aps_parameter){.group = parameter.group + i});
    return argument;
}

enum aps_match aps_pattern_match(struct aps_arena *arena, const struct aps_pattern *pattern,
                                 struct aps_span text, struct aps_arguments *arguments)
{
    int result = pcre2_match(pattern->code, (PCRE2_SPTR)text.start, text.length, 0,
                             PCRE2_NO_UTF_CHECK, shared_match, NULL);
    if (result < 0)
        return result == PCRE2_ERROR_NOMATCH ? APS_NO_MATCH : APS_MATCH_GAVE_UP;

    *arguments = (struct aps_arguments){0};
    for (size_t i = 0; i < pattern->translation.parameters.count; i++)
        *APS_APPEND(arena, *arguments) =
            take_argument(arena, text, pattern->translation.parameters.items[i]);
    return APS_MATCH;
}
