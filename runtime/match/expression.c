#include "runtime/match/expression.h"

#include <string.h>

#include "base/utf8.h"

#define INTEGER "-?\\d+"
#define FLOAT "[-+]?(?:\\d+(?:\\.\\d+)?|\\.\\d+)(?:[eE][-+]?\\d+)?"
#define BETWEEN(quote) quote "((?:[^" quote "\\\\]++|\\\\.)*+)" quote

enum { DEEPEST_NESTING = 100 };

struct translator {
    struct aps_arena *arena;
    const char *at;
    FILE *out;
    aps_type_finder *find_type;
    const void *types;
    size_t groups;
    bool broken; /* by a fault of syntax, which ends the reading */
    struct aps_translation result;
};

bool aps_builtin_type(const char *name, struct aps_parameter_type *type)
{
    static const char *const types[][2] = {
        {"int", INTEGER},
        {"byte", INTEGER},
        {"short", INTEGER},
        {"long", INTEGER},
        {"biginteger", INTEGER},
        {"float", FLOAT},
        {"double", FLOAT},
        {"bigdecimal", FLOAT},
        {"word", "\\S+"},
        {"", ".*"},
        {"string", "(?|" BETWEEN("\"") "|" BETWEEN("'") ")"},
    };
    for (size_t i = 0; i < APS_COUNT(types); i++) {
        if (strcmp(name, types[i][0]) == 0) {
            *type = (struct aps_parameter_type){types[i][1], 0, strcmp(name, "string") == 0};
            return true;
        }
    }
    return false;
}

/* A fault of meaning may be only the effect of a bracket that turns out to be unclosed. */
static void object(struct translator *translator, const char *at, const char *fault)
{
    if (!translator->result.fault) {
        translator->result.fault = fault;
        translator->result.fault_at = at;
    }
}

static void give_up(struct translator *translator, const char *at, const char *fault)
{
    if (!translator->broken)
        translator->result.fault = NULL;
    object(translator, at, fault);
    translator->broken = true;
    translator->at = "";
}

/* character = any but "\" | "\" (space | "(" | ")" | "{" | "}" | "/" | "\") */
static struct aps_span take_character(struct translator *translator)
{
    const char *at = translator->at;
    if (*at == '\\' && (!*++at || !(strchr("(){}/\\", *at) || aps_utf8_is_space(at)))) {
        give_up(translator, at - 1, "only a space or one of ( ) { } / \\ can follow a backslash");
        return (struct aps_span){"", 0};
    }
    translator->at = at + aps_utf8_width(at);
    return aps_span_between(at, translator->at);
}

static void literal(struct translator *translator)
{
    struct aps_span character = take_character(translator);
    if (character.length && strchr("\\^$.|?*+()[]{}", character.start[0]))
        putc('\\', translator->out);
    fwrite(character.start, 1, character.length, translator->out);
}

static void put_parameter(struct translator *translator, const char *open, const char *name)
{
    struct aps_parameter_type type;
    if (!aps_builtin_type(name, &type) &&
        !(translator->find_type && translator->find_type(translator->types, name, &type))) {
        object(translator, open,
               aps_format(translator->arena, "there is no parameter type {%s}", name));
        return;
    }
    fprintf(translator->out, type.quoted ? "%s" : "(%s)", type.pattern);
    *APS_APPEND(translator->arena, translator->result.parameters) =
        (struct aps_parameter){translator->groups + 1, type.quoted, type.groups};
    translator->groups += 1 + type.groups;
}

/* parameter = "{" character* "}" */
static void parameter(struct translator *translator)
{
    const char *open = translator->at++;
    while (*translator->at && !strchr("(){}/", *translator->at))
        take_character(translator);

    if (*translator->at == '\0')
        give_up(translator, open, "this '{' is never closed; write '\\{' for a brace");
    else if (*translator->at != '}')
        give_up(translator, translator->at, "a parameter's name cannot hold ( ) { } / or \\");
    else
        put_parameter(translator, open,
                      aps_copy(translator->arena, aps_span_between(open + 1, translator->at++)));
}

/* optional = "(" character+ ")" */
static void optional(struct translator *translator, int depth)
{
    const char *open = translator->at++;
    if (*translator->at == ')')
        object(translator, open, "optional text cannot be empty; write '\\(' for a parenthesis");
    fputs("(?:", translator->out);
    while (*translator->at && *translator->at != ')' && depth < DEEPEST_NESTING) {
        if (*translator->at == '(') {
            object(translator, translator->at, "optional text cannot hold more optional text");
            optional(translator, depth + 1);
        } else if (*translator->at == '{') {
            object(translator, translator->at, "optional text cannot hold a parameter");
            parameter(translator);
        } else {
            if (*translator->at == '/')
                object(translator, translator->at,
                       "optional text cannot hold alternatives; write '\\/' for a slash");
            literal(translator);
        }
    }
    fputs(")?", translator->out);
    if (*translator->at == ')')
        translator->at++;
    else
        give_up(translator, open, "this '(' is never closed; write '\\(' for a parenthesis");
}

static bool ends_word(const char *at)
{
    return *at == '\0' || *at == '{' || aps_utf8_is_space(at);
}

/* alternative = (optional | character)*; returns whether it had a character */
static bool alternative(struct translator *translator)
{
    bool has_text = false;
    while (!ends_word(translator->at) && *translator->at != '/') {
        has_text = has_text || *translator->at != '(';
        if (*translator->at == '(')
            optional(translator, 0);
        else
            literal(translator);
    }
    return has_text;
}

/* word = alternative ("/" alternative)* */
static void word(struct translator *translator)
{
    /* Text in a group is of no use to the shortlist. */
    const char *special = strpbrk(translator->at, " (\\/");
    bool may_alternate = special && *special != ' ' && strchr(special, '/');
    fputs(may_alternate ? "(?:" : "", translator->out);
    for (bool first = true;; first = false) {
        const char *start = translator->at;
        bool has_text = alternative(translator), more = *translator->at == '/';
        if (!has_text && (more || !first))
            object(translator, start,
                   "an alternative needs text that is not optional; write '\\/' for a slash");
        if (!more)
            break;
        translator->at++;
        putc('|', translator->out);
    }
    fputs(may_alternate ? ")" : "", translator->out);
}

/* expression = (parameter | space | word)* */
struct aps_translation aps_translate_expression(struct aps_arena *arena, const char *expression,
                                                aps_type_finder *find_type, const void *types)
{
    struct aps_builder pattern;
    struct translator translator = {
        .arena = arena,
        .at = expression,
        .out = aps_builder_open(&pattern),
        .find_type = find_type,
        .types = types,
    };
    while (*translator.at) {
        if (*translator.at == '{')
            parameter(&translator);
        else if (aps_utf8_is_space(translator.at))
            literal(&translator);
        else
            word(&translator);
    }
    translator.result.pattern = aps_builder_close(&pattern, arena);
    return translator.result;
}
