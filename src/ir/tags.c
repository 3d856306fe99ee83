#include "ir/tags.h"

#include <string.h>

enum { DEEPEST_NESTING = 200 };

#define SPACES " \t\n\r\f\v"

/* Expressions are short, so one pass both checks and evaluates. */
struct reader {
    const char *rest;
    bool (*has_tag)(const void *subject, const char *tag);
    const void *subject;
    const char *fault;
    int depth;
};

static bool fail(struct reader *reader, const char *fault)
{
    if (!reader->fault)
        reader->fault = fault;
    reader->rest = "";
    return false;
}

static struct aps_span peek(const struct reader *reader)
{
    const char *start = reader->rest + strspn(reader->rest, SPACES), *end = start;
    if (*start == '(' || *start == ')')
        return (struct aps_span){start, 1};
    while (*end && !strchr("()" SPACES, *end))
        end += end[0] == '\\' && end[1] ? 2 : 1;
    return aps_span_between(start, end);
}

static bool accept(struct reader *reader, const char *word)
{
    struct aps_span token = peek(reader);
    if (!aps_span_is(token, word))
        return false;
    reader->rest = token.start + token.length;
    return true;
}

static bool unescape(char *name)
{
    char *out = name;
    for (const char *at = name; *at; at++) {
        if (*at == '\\' && (*++at == '\0' || !strchr("()\\" SPACES, *at)))
            return false;
        *out++ = *at;
    }
    *out = '\0';
    return true;
}

static bool tag(struct reader *reader)
{
    struct aps_span token = peek(reader);
    if (token.length == 0 || aps_span_is(token, "and") || aps_span_is(token, "or") ||
        aps_span_is(token, ")"))
        return fail(reader, "a tag is missing");
    reader->rest = token.start + token.length;

    struct aps_arena arena = {0};
    char *name = aps_copy(&arena, token);
    bool present = unescape(name)
                       ? reader->has_tag && reader->has_tag(reader->subject, name)
                       : fail(reader, "only '(', ')', '\\' and a space can follow a backslash");
    aps_arena_release(&arena);
    return present;
}

static bool disjunction(struct reader *reader);

/* operand = "not"* ("(" disjunction ")" | tag) */
static bool operand(struct reader *reader)
{
    bool negated = false;
    while (accept(reader, "not"))
        negated = !negated;
    if (!accept(reader, "("))
        return tag(reader) != negated;

    if (++reader->depth > DEEPEST_NESTING)
        return fail(reader, "parentheses are nested too deeply");
    bool value = disjunction(reader);
    reader->depth--;
    if (!accept(reader, ")"))
        fail(reader, peek(reader).length ? "'and' or 'or' is missing" : "a '(' is never closed");
    return value != negated;
}

/* conjunction = operand ("and" operand)* */
static bool conjunction(struct reader *reader)
{
    bool value = operand(reader);
    while (accept(reader, "and"))
        value = operand(reader) && value;
    return value;
}

/* disjunction = conjunction ("or" conjunction)* */
static bool disjunction(struct reader *reader)
{
    bool value = conjunction(reader);
    while (accept(reader, "or"))
        value = conjunction(reader) || value;
    return value;
}

/* expression = disjunction? */
static bool expression(struct reader *reader)
{
    bool value = peek(reader).length == 0 || disjunction(reader);
    if (accept(reader, ")"))
        return fail(reader, "a ')' has no '('");
    return peek(reader).length ? fail(reader, "'and' or 'or' is missing") : value;
}

const char *aps_tags_fault(const char *text)
{
    struct reader reader = {.rest = text};
    expression(&reader);
    return reader.fault;
}

bool aps_tags_match(const char *text, bool (*has_tag)(const void *subject, const char *tag),
                    const void *subject)
{
    return expression(&(struct reader){.rest = text, .has_tag = has_tag, .subject = subject});
}

const char *aps_tags_narrow(struct aps_arena *arena, const char **tags, const char *text)
{
    const char *fault = aps_tags_fault(text);
    if (!fault && text[strspn(text, SPACES)])
        *tags = *tags ? aps_format(arena, "(%s) and (%s)", *tags, text) : text;
    return fault;
}
