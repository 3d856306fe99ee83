/* The little that we need to know of the test program's options. It checks them itself. */
#include <string.h>

#include "suite/suite.h"

/* Two dashes and three letters tell apart the options that are asked about here. */
enum { SHORTEST = 5 };

static bool is_option(const char *flag, const char *option)
{
    size_t length = strcspn(flag, "=");
    return length >= SHORTEST && strncmp(flag, option, length) == 0;
}

bool suite_has_flag(const struct suite *suite, const char *option)
{
    for (size_t i = 0; i < suite->flags.count; i++)
        if (is_option(suite->flags.items[i], option))
            return true;
    return false;
}

struct aps_strings suite_flag_values(const struct suite *suite, const char *option)
{
    struct aps_strings values = {0};
    for (size_t i = 0; i < suite->flags.count; i++) {
        const char *flag = suite->flags.items[i], *equals = strchr(flag, '=');
        if (is_option(flag, option) && equals)
            aps_strings_add(suite->arena, &values, equals + 1);
        else if (is_option(flag, option) && i + 1 < suite->flags.count)
            aps_strings_add(suite->arena, &values, suite->flags.items[++i]);
    }
    return values;
}

const char *suite_format(const struct suite *suite)
{
    struct aps_strings formats = suite_flag_values(suite, "--format");
    return formats.count ? formats.items[formats.count - 1] : "pretty";
}
