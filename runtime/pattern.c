#include "runtime/pattern.h"

#include <string.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/utf8.h"
#include "runtime/expression.h"

struct aps_pattern {
    pcre2_code *code;
    uint32_t groups;
    struct aps_translation translation;
    struct aps_span prefix; /* what every match starts with: most handlers are ruled out by it */
};

/* One for all patterns, since PCRE2 allocates its working memory here on first use. */
static pcre2_match_data *shared_match;

static bool find_type(const void *types, const char *name, struct aps_parameter_type *type)
{
    const struct aps_definition *found =
        aps_definition_named(*(const struct aps_definitions *)types, name);
    if (found)
        *type = (struct aps_parameter_type){found->detail, found->pattern->groups, false};
    return found;
}

static bool refuse(const struct aps_definition *definition, const char *text, const char *at,
                   const char *fault)
{
    return aps_definition_fault(definition, "bad pattern \"%s\" at column %zu: %s", text,
                                aps_utf8_count(aps_span_between(text, at)) + 1, fault);
}

static bool compile(struct aps_pattern *pattern, const struct aps_definition *definition,
                    const char *regex)
{
    int error;
    PCRE2_SIZE offset;
    pattern->code = pcre2_compile((PCRE2_SPTR)regex, PCRE2_ZERO_TERMINATED,
                                  PCRE2_UTF | PCRE2_ANCHORED | PCRE2_ENDANCHORED | PCRE2_DUPNAMES,
                                  &error, &offset, NULL);
    if (!pattern->code) {
        PCRE2_UCHAR fault[256];
        pcre2_get_error_message(error, fault, sizeof fault);
        return refuse(definition, regex, regex + offset, (const char *)fault);
    }
    pcre2_pattern_info(pattern->code, PCRE2_INFO_CAPTURECOUNT, &pattern->groups);
    if (!shared_match || pcre2_get_ovector_count(shared_match) <= pattern->groups) {
        pcre2_match_data_free(shared_match);
        shared_match = aps_allocated(pcre2_match_data_create(pattern->groups + 1, NULL));
    }
    return true;
}

/* The whole words before anything special. A slash would make the word before it a choice. */
static struct aps_span literal_prefix(const char *expression)
{
    struct aps_span prefix = {expression, strcspn(expression, "{(/\\")};
    while (expression[prefix.length] && prefix.length && expression[prefix.length - 1] != ' ')
        prefix.length--;
    return prefix;
}

static bool compile_expression(struct aps_arena *arena, struct aps_pattern *pattern,
                               const struct aps_definition *definition,
                               struct aps_definitions types)
{
    const char *text = definition->text;
    size_t valid = aps_utf8_valid_length(aps_span_of(text));
    if (text[valid])
        return refuse(definition, text, text + valid, "not UTF-8");

    pattern->translation = aps_translate_expression(arena, text, find_type, &types);
    pattern->prefix = literal_prefix(text);
    if (pattern->translation.fault)
        return refuse(definition, text, pattern->translation.fault_at, pattern->translation.fault);
    return compile(pattern, definition, pattern->translation.pattern);
}

static bool compile_regex(struct aps_arena *arena, struct aps_pattern *pattern,
                          const struct aps_definition *definition)
{
    if (!compile(pattern, definition, definition->text))
        return false;
    for (size_t group = 1; group <= pattern->groups; group++)
        APS_APPEND(arena, pattern->translation.parameters)->group = group;
    return true;
}

static bool compile_type(struct aps_pattern *pattern, const struct aps_definition *definition)
{
    struct aps_parameter_type builtin;
    if (aps_builtin_type(definition->text, &builtin))
        return aps_definition_fault(definition, "{%s} is a built-in parameter type",
                                    definition->text);
    if (strpbrk(definition->text, "(){}/\\"))
        return aps_definition_fault(definition,
                                    "a parameter type's name cannot hold ( ) { } / or \\");
    return compile(pattern, definition, definition->detail);
}

struct aps_pattern *aps_pattern_compile(struct aps_arena *arena,
                                        const struct aps_definition *definition,
                                        struct aps_definitions types)
{
    struct aps_pattern *pattern = APS_NEW(arena, struct aps_pattern, 1);
    pattern->prefix = aps_span_of("");
    bool ok = definition->kind == APS_EXPR_ ? compile_expression(arena, pattern, definition, types)
              : definition->kind == APS_REGEX_ ? compile_regex(arena, pattern, definition)
                                               : compile_type(pattern, definition);
    return ok ? pattern : NULL;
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
    return (struct aps_argument){copy, span};
}

enum aps_match aps_pattern_match(struct aps_arena *arena, const struct aps_pattern *pattern,
                                 struct aps_span text, struct aps_arguments *arguments)
{
    if (strncmp(text.start, pattern->prefix.start, pattern->prefix.length) != 0)
        return APS_NO_MATCH;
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
