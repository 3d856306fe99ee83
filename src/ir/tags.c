#include "ir/tags.h"

#include <string.h>

enum { DEEPEST_NESTING = 200 };

#define SPACES " \t\n\r\f\v"

/* Expressions are short, so one pass both checks and evaluates. */
struct reader {
    const char *rest;
    struct aps_strings tags;
    const char *fault;
    struct aps_span bare; /* the first name without an '@' */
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
        if (*at == '\\' && (*++at == '\0' || !strchr("(),\\" SPACES, *at)))
            return false;
        *out++ = *at;
    }
    *out = '\0';
    return true;
}

/* Cucumber reads "@a,@b" or "@a&&@b" as one name, which nothing has, so its "not" matches all. */
static const char *joining_fault(struct aps_span token)
{
    for (size_t i = 0; i < token.length; i += token.start[i] == '\\' ? 2 : 1) {
        if (token.start[i] == ',')
            return "a comma does not join tags; write 'or' or 'and'";
        if (token.start[i] == '@' && i > 0)
            return "'@' can only start a tag; the operators are 'and', 'or' and 'not'";
    }
    return NULL;
}

static bool tag(struct reader *reader)
{
    struct aps_span token = peek(reader);
    if (token.length == 0 || aps_span_is(token, "and") || aps_span_is(token, "or") ||
        aps_span_is(token, ")"))
        return fail(reader, "a tag is missing");
    if (joining_fault(token))
        return fail(reader, joining_fault(token));
    if (token.start[0] != '@' && !reader->bare.start)
        reader->bare = token;
    reader->rest = token.start + token.length;

    struct aps_arena arena = {0};
    char *name = aps_copy(&arena, token);
    bool present =
        unescape(name)
            ? aps_strings_have(reader->tags, name)
            : fail(reader, "only '(', ')', ',', '\\' and a space can follow a backslash");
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

const char *aps_tags_missing_at(struct aps_arena *arena, const char *text)
{
    struct reader reader = {.rest = text ? text : ""};
    expression(&reader);
    if (!reader.bare.start)
        return NULL;
    return aps_format(arena, "a tag starts with '@', and '%.*s' does not",
                      APS_SPAN_ARGS(reader.bare));
}

bool aps_tags_match(const char *text, struct aps_strings tags)
{
    return expression(&(struct reader){.rest = text, .tags = tags});
}

const char *aps_tags_narrow(struct aps_arena *arena, const char **tags, const char *text)
{
    const char *fault = aps_tags_fault(text);
    if (!fault && text[strspn(text, SPACES)])
        *tags = *tags ? aps_format(arena, "(%s) and (%s)", *tags, text) : text;
    return fault;
}
