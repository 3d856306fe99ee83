/*
 * The two expansions are:
 *
 *     ((T *)aps_world_(step, "T", sizeof(T), __alignof__(T), "file", 12))
 *     aps_world_of_<T>(step, "T", "file", 12)
 */
#include "runtime/execute/respell.h"

#include <string.h>

struct expansion {
    const char *start, *end;
    struct aps_span step, type;
};

/* Takes the text before `mark`, and moves past that mark. */
static bool take_until(const char **at, const char *mark, struct aps_span *taken)
{
    const char *found = strstr(*at, mark);
    if (!found)
        return false;
    *taken = aps_span_between(*at, found);
    *at = found + strlen(mark);
    return true;
}

static bool skip(const char **at, struct aps_span text)
{
    bool is_there = strncmp(*at, text.start, text.length) == 0;
    if (is_there)
        *at += text.length;
    return is_there;
}

/* From the opening bracket of the call to its closing one. */
static bool read_arguments(const char *at, struct expansion *found)
{
    struct aps_span unused;
    if (!take_until(&at, ", \"", &found->step) || !take_until(&at, "\", ", &found->type) ||
        !take_until(&at, "\", ", &unused))
        return false;
    found->end = at + strspn(at, APS_DIGITS);
    return skip(&found->end, aps_span_of(")"));
}

static bool read_in_c(const char *earliest, const char *name, struct expansion *found)
{
    const char *at = name;
    if (!skip(&at, aps_span_of("aps_world_(")) || !read_arguments(at, found))
        return false;
    size_t cast_length = strlen("(( *)") + found->type.length;
    if (cast_length > (size_t)(name - earliest))
        return false;
    at = found->start = name - cast_length;
    return skip(&at, aps_span_of("((")) && skip(&at, found->type) &&
           skip(&found->end, aps_span_of(")"));
}

static bool read_in_cxx(const char *name, struct expansion *found)
{
    const char *at = found->start = name;
    struct aps_span unused;
    return skip(&at, aps_span_of("aps_world_of_<")) && take_until(&at, ">(", &unused) &&
           read_arguments(at, found);
}

const char *aps_respell_worlds(struct aps_arena *arena, const char *message)
{
    const char *name = strstr(message, "aps_world_");
    if (!name)
        return message;

    struct aps_builder respelt;
    FILE *out = aps_builder_open(&respelt);
    struct expansion found;
    for (; name && (read_in_c(message, name, &found) || read_in_cxx(name, &found));
         name = strstr(message, "aps_world_")) {
        fprintf(out, "%.*sAPS_WORLD(%.*s, %.*s)", (int)(found.start - message), message,
                APS_SPAN_ARGS(found.step), APS_SPAN_ARGS(found.type));
        message = found.end;
    }
    fputs(message, out);
    return aps_builder_close(&respelt, arena);
}
