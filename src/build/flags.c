#include "build/flags.h"

#include <string.h>
#include <wordexp.h>

#include "base/diagnostics.h"
#include "build/handover.h"
#include "os/files.h"

#define BLANKS " \t\r\n"

enum { MOST_RESPONSE_FILES = 100 };

/* A shell takes a brace inside a word as it is, but wordexp() refuses it. These stand in. */
#define BRACES "{}"
#define STAND_INS "\001\002"

static char *hide_braces(struct aps_arena *arena, const char *text)
{
    char *hidden = aps_copy_text(arena, text);
    for (char *at = hidden; *at; at++) {
        if (at[0] == '$' && at[1] == '{' && strchr(at, '}'))
            at = strchr(at, '}');
        else if (strchr(BRACES, *at))
            *at = STAND_INS[*at == '}'];
    }
    return hidden;
}

static const char *show_braces(struct aps_arena *arena, const char *word)
{
    char *shown = aps_copy_text(arena, word);
    for (char *at = shown; (at = strpbrk(at, STAND_INS));)
        *at = BRACES[*at == STAND_INS[1]];
    return shown;
}

bool flags_split(struct aps_arena *arena, struct aps_strings *words, const char *name,
                 const char *text)
{
    wordexp_t split;
    if (!text || !*text)
        return true;
    int error = wordexp(text, &split, 0);
    if (error == WRDE_BADCHAR)
        error = wordexp(hide_braces(arena, text), &split, 0);
    if (error)
        return aps_complain(name, "cannot split '%s' into words; check its quotes", text);
    for (size_t i = 0; i < split.we_wordc; i++)
        aps_strings_add(arena, words, show_braces(arena, split.we_wordv[i]));
    wordfree(&split);
    return true;
}

/* Takes a word off a response file, in which quotes and backslashes work but nothing expands. */
static const char *next_response(char **text)
{
    char *from = *text + strspn(*text, BLANKS), *word = from, *to = from, quote = 0;
    if (!*from)
        return NULL;
    for (; *from && (quote || !strchr(BLANKS, *from)); from++) {
        if (*from == '\\' && from[1])
            *to++ = *++from;
        else if (*from == quote)
            quote = 0;
        else if (!quote && strchr("'\"", *from))
            quote = *from;
        else
            *to++ = *from;
    }
    *text = *from ? from + 1 : from;
    *to = '\0';
    return word;
}

/* A file that cannot be read, or that names itself, is left for the compiler to complain of. */
static void add_expanded(struct aps_arena *arena, struct aps_strings *words, const char *word,
                         int *files_left)
{
    char *text = NULL;
    if (*word == '@' && (*files_left)-- > 0)
        text = (char *)aps_read_file(arena, word + 1).start;
    if (!text)
        aps_strings_add(arena, words, word);
    while (text && (word = next_response(&text)))
        add_expanded(arena, words, word, files_left);
}

bool flags_read(struct aps_arena *arena, struct aps_strings *words, const char *setting)
{
    struct aps_strings given = {0};
    int files_left = MOST_RESPONSE_FILES;
    if (!flags_split(arena, &given, setting, handover_setting(setting)))
        return false;
    for (size_t i = 0; i < given.count; i++)
        add_expanded(arena, words, given.items[i], &files_left);
    return true;
}

static bool starts_with_any(const char *flag, const char *starts)
{
    struct aps_span rest = aps_span_of(starts);
    for (struct aps_span start; aps_span_cut(&rest, ' ', &start);)
        if (strncmp(flag, start.start, start.length) == 0)
            return true;
    return false;
}

bool flags_have(struct aps_strings flags, const char *starts)
{
    for (size_t i = 0; i < flags.count; i++)
        if (starts_with_any(flags.items[i], starts))
            return true;
    return false;
}

struct aps_strings flags_without_listing(struct aps_arena *arena, struct aps_strings flags)
{
    struct aps_strings kept = {0};
    for (size_t i = 0; i < flags.count; i++) {
        const char *flag = flags.items[i];
        if (starts_with_any(flag, "-MF -MT -MQ"))
            i += strlen(flag) == strlen("-MF");
        else if (!starts_with_any(flag, "-MD -MMD -MP -Wp,-MD, -Wp,-MMD,"))
            aps_strings_add(arena, &kept, flag);
    }
    return kept;
}

struct aps_strings flags_for_cxx(struct aps_arena *arena, struct aps_strings flags,
                                 const char *complaints)
{
    struct aps_strings kept = {0};
    for (size_t i = 0; i < flags.count; i++) {
        const char *flag = flags.items[i];
        bool is_c_standard = starts_with_any(flag, "-std= --std=") && !strstr(flag, "++");
        if (!is_c_standard && !strstr(complaints, aps_format(arena, "'%s' is valid for", flag)) &&
            !strstr(complaints, aps_format(arena, "'%s' is not valid for", flag)))
            aps_strings_add(arena, &kept, flag);
    }
    return kept;
}

struct aps_strings flags_that_instrument(struct aps_arena *arena, struct aps_strings flags)
{
    struct aps_strings kept = {0};
    for (size_t i = 0; i < flags.count; i++)
        if (starts_with_any(flags.items[i],
                            "-fsanitize= --coverage -fprofile- -pthread -fopenmp -flto -pg"))
            aps_strings_add(arena, &kept, flags.items[i]);
    return kept;
}
