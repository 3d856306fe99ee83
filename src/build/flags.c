#include "build/flags.h"

#include <stdlib.h>
#include <string.h>
#include <wordexp.h>

#include "base/diagnostics.h"

/* A shell takes a brace inside a word as it is, but wordexp() refuses it. These stand in. */
#define BRACES "{}"
#define STAND_INS "\001\002"

static char *hide_braces(struct aps_arena *arena, const char *text)
{
    char *hidden = aps_copy(arena, aps_span_of(text));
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
    char *shown = aps_copy(arena, aps_span_of(word));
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

bool flags_read(struct aps_arena *arena, struct aps_strings *words, const char *variable)
{
    return flags_split(arena, words, variable, getenv(variable));
}

/* `starts` is a list with a space between its items. */
static bool starts_with_any(const char *flag, const char *starts)
{
    struct aps_span rest = aps_span_of(starts);
    for (struct aps_span start; aps_span_cut(&rest, ' ', &start);)
        if (strncmp(flag, start.start, start.length) == 0)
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

static bool is_for_c_only(const char *flag)
{
    static const char WARNINGS[] =
        "strict-prototypes missing-prototypes old-style-de implicit-function-declaration "
        "implicit-int nested-externs declaration-after-statement bad-function-cast c++-compat "
        "pointer-sign jump-misses-init incompatible-pointer-types int-conversion "
        "missing-parameter-type override-init discarded-qualifiers";
    if (starts_with_any(flag, "-std="))
        return !strstr(flag, "++");
    if (starts_with_any(flag, "-Werror="))
        return starts_with_any(flag + strlen("-Werror="), WARNINGS);
    if (starts_with_any(flag, "-Wno-"))
        return starts_with_any(flag + strlen("-Wno-"), WARNINGS);
    return starts_with_any(flag, "-W") && starts_with_any(flag + strlen("-W"), WARNINGS);
}

struct aps_strings flags_for_cxx(struct aps_arena *arena, struct aps_strings flags)
{
    struct aps_strings kept = {0};
    for (size_t i = 0; i < flags.count; i++)
        if (!is_for_c_only(flags.items[i]))
            aps_strings_add(arena, &kept, flags.items[i]);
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
