#include "build/handover.h"

#include <stdlib.h>
#include <string.h>

#include "base/escape.h"
#include "base/map.h"

#define PREFIX "APS_BUILD_"

extern char **environ;

static const char *given(const char *name)
{
    static struct aps_arena arena;
    static struct aps_map settings;
    for (size_t i = 0; environ[i];) {
        struct aps_span value = aps_span_of(environ[i]), variable;
        if (!aps_span_starts(value, PREFIX) || !strchr(value.start, '=')) {
            i++;
            continue;
        }
        aps_span_cut(&value, '=', &variable);
        const char *whole_name = aps_copy(&arena, variable);
        aps_map_put(&arena, &settings, whole_name + strlen(PREFIX), aps_copy(&arena, value));
        unsetenv(whole_name);
    }
    return aps_map_get(&settings, aps_span_of(name));
}

const char *handover_get(const char *name)
{
    const char *value = given(name);
    return value && *value ? value : NULL;
}

const char *handover_setting(const char *name)
{
    const char *value = given(name);
    if (!value)
        value = getenv(name);
    return value ? value : "";
}

static void put_setting(FILE *out, const char *name, const char *value)
{
    if (!value || !value[strspn(value, " ")])
        return;
    fprintf(out, "%s=", name);
    aps_put_shell_word(out, value);
    putc(' ', out);
}

void handover_put_settings(FILE *out)
{
    static const char *const names[] = {"CC",       "CXX",     "CPPFLAGS", "CFLAGS",
                                        "CXXFLAGS", "LDFLAGS", "LDLIBS"};
    bool drops_asserts = false;
    for (size_t i = 0; i < APS_COUNT(names); i++) {
        put_setting(out, names[i], handover_setting(names[i]));
        drops_asserts = drops_asserts || strstr(handover_setting(names[i]), "NDEBUG");
    }
    put_setting(out, PREFIX "LINKS_CXX", handover_get("LINKS_CXX"));
    if (drops_asserts)
        put_setting(out, PREFIX "SOURCES", handover_get("SOURCES"));
}
