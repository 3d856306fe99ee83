#include "source/command.h"

#include <string.h>

#include "os/files.h"
#include "os/search.h"

/* As a language: none is named, and the compiler takes even a .c file for C++. */
#define CXX_DRIVER "++"

enum { DEEPEST_RESPONSE_FILE = 8 };

/* The first that a word starts with decides. If it is the whole word, a value may follow. */
static const struct {
    const char *prefix;
    enum word_role role;
    bool takes_value;
} OPTIONS[] = {
    {"-o", WORD_OUTPUT, true},
    {"-MF", WORD_LISTING, true},
    {"-MT", WORD_LISTING, true},
    {"-MQ", WORD_LISTING, true},
    {"-MJ", WORD_LISTING, true},
    {"-M", WORD_LISTING, false},
    {"-Wp,-M", WORD_LISTING, false},
    {"-Wp,", WORD_PARSER_FLAG, false},
    {"-D", WORD_PARSER_FLAG, true},
    {"-U", WORD_PARSER_FLAG, true},
    {"-I", WORD_PARSER_FLAG, true},
    {"-iquote", WORD_PARSER_FLAG, true},
    {"-isystem", WORD_PARSER_FLAG, true},
    {"-idirafter", WORD_PARSER_FLAG, true},
    {"-include-pch", WORD_FLAG, true},
    {"-include", WORD_PARSER_FLAG, true},
    {"-imacros", WORD_PARSER_FLAG, true},
    {"-isysroot", WORD_PARSER_FLAG, true},
    {"--sysroot", WORD_PARSER_FLAG, true},
    {"-target", WORD_PARSER_FLAG, true},
    {"--target=", WORD_PARSER_FLAG, false},
    {"-std=", WORD_PARSER_FLAG, false},
    {"-ansi", WORD_PARSER_FLAG, false},
    {"-O", WORD_PARSER_FLAG, false},
    {"-m32", WORD_PARSER_FLAG, false},
    {"-m64", WORD_PARSER_FLAG, false},
    {"-march=", WORD_PARSER_FLAG, false},
    {"-msse", WORD_PARSER_FLAG, false},
    {"-mavx", WORD_PARSER_FLAG, false},
    {"-pthread", WORD_PARSER_FLAG, false},
    {"-nostdinc", WORD_PARSER_FLAG, false},
    {"-ffreestanding", WORD_PARSER_FLAG, false},
    {"-fsigned-char", WORD_PARSER_FLAG, false},
    {"-funsigned-char", WORD_PARSER_FLAG, false},
    {"-fshort-", WORD_PARSER_FLAG, false},
    {"-fms-extensions", WORD_PARSER_FLAG, false},
    {"--coverage", WORD_SIDE_FILES, false},
    {"-ftest-coverage", WORD_SIDE_FILES, false},
    {"-fstack-usage", WORD_SIDE_FILES, false},
    {"-save-temps", WORD_SIDE_FILES, false},
    {"-x", WORD_FLAG, true},
    {"-Xclang", WORD_FLAG, true},
    {"-Xlinker", WORD_FLAG, true},
    {"-Xassembler", WORD_FLAG, true},
    {"-Xpreprocessor", WORD_FLAG, true},
    {"-mllvm", WORD_FLAG, true},
    {"--param", WORD_FLAG, true},
    {"-arch", WORD_FLAG, true},
    {"-B", WORD_FLAG, true},
    {"-L", WORD_OTHER_INPUT, true},
    {"-l", WORD_OTHER_INPUT, true},
    {"-T", WORD_OTHER_INPUT, true},
    {"-u", WORD_FLAG, true},
    {"-z", WORD_OTHER_INPUT, true},
    {"-framework", WORD_OTHER_INPUT, true},
};

static void add_argument(struct aps_arena *arena, struct aps_strings *words, const char *argument,
                         int depth);

/* White space parts the words, unless it is in quotes or behind a backslash. */
static void add_response_file(struct aps_arena *arena, struct aps_strings *words, const char *at,
                              int depth)
{
    char *word = APS_NEW(arena, char, strlen(at) + 1);
    while (*(at += strspn(at, " \t\r\n"))) {
        char *end = word, quote = '\0';
        for (; *at && (quote || !strchr(" \t\r\n", *at)); at++) {
            if (*at == quote)
                quote = '\0';
            else if (!quote && (*at == '"' || *at == '\''))
                quote = *at;
            else
                *end++ = *(at += *at == '\\' && at[1]);
        }
        add_argument(arena, words, word, depth + 1);
        word = end + 1;
    }
}

static void add_argument(struct aps_arena *arena, struct aps_strings *words, const char *argument,
                         int depth)
{
    bool names_file = *argument == '@' && depth < DEEPEST_RESPONSE_FILE;
    const char *content = names_file ? aps_read_file(arena, argument + 1).start : NULL;
    if (content)
        add_response_file(arena, words, content, depth);
    else
        aps_strings_add(arena, words, argument);
}

/* `language` is what -x last said. */
static enum word_role role_of_input(const char *path, const char *language)
{
    const char *suffix = strrchr(aps_base_name(path), '.');
    if (!aps_strings_have(APS_STRINGS("none", CXX_DRIVER), language))
        suffix = language;
    if (suffix && aps_strings_have(APS_STRINGS("c", ".c"), suffix))
        return strcmp(language, CXX_DRIVER) == 0 ? WORD_CXX_SOURCE : WORD_C_SOURCE;
    if (suffix && aps_strings_have(APS_STRINGS("c++", ".cc", ".cpp", ".cxx", ".c++", ".C"), suffix))
        return WORD_CXX_SOURCE;
    return WORD_OTHER_INPUT;
}

static enum word_role role_of_option(const char *word, bool *takes_value)
{
    for (size_t i = 0; i < APS_COUNT(OPTIONS); i++) {
        if (aps_starts_with(word, OPTIONS[i].prefix)) {
            *takes_value = OPTIONS[i].takes_value && strcmp(word, OPTIONS[i].prefix) == 0;
            return OPTIONS[i].role;
        }
    }
    return strcmp(word, "-c") == 0 ? WORD_NO_LINK : WORD_FLAG;
}

struct compiler_command command_read(struct aps_arena *arena, struct aps_strings arguments)
{
    struct aps_strings words = {0};
    for (size_t i = 0; i < arguments.count; i++)
        add_argument(arena, &words, arguments.items[i], 0);

    struct compiler_command command = {.makes_code = true};
    const char *language = "none";
    bool names_compiler = true;
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        bool takes_value = false;
        enum word_role role =
            *word == '-' ? role_of_option(word, &takes_value) : role_of_input(word, language);
        names_compiler &=
            i == 0 || (*word != '-' && role == WORD_OTHER_INPUT && aps_find_program(arena, word));
        if (names_compiler)
            role = WORD_COMPILER;
        if (names_compiler && strstr(aps_base_name(word), "++"))
            language = CXX_DRIVER;
        command.makes_code &= !aps_strings_have(
            APS_STRINGS("-E", "-S", "-M", "-MM", "-fsyntax-only", "-###", "-"), word);
        *APS_APPEND(arena, command) = (struct word){word, role};
        if (takes_value && i + 1 < words.count)
            *APS_APPEND(arena, command) = (struct word){words.items[++i], role};
        if (aps_starts_with(word, "-x"))
            language = takes_value ? words.items[i] : word + 2;
    }
    return command;
}

void command_pick(struct aps_arena *arena, const struct compiler_command *command, unsigned roles,
                  struct aps_strings *words)
{
    for (size_t i = 0; i < command->count; i++)
        if (command->items[i].role & roles)
            aps_strings_add(arena, words, command->items[i].text);
}
