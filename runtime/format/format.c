#include "runtime/format/format.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const struct aps_format *aps_format_named(struct aps_span name)
{
    const struct aps_format *const formats[] = {&aps_pretty_format, &aps_tap_format,
                                                &aps_junit_format, &aps_message_format};
    for (size_t i = 0; i < APS_COUNT(formats); i++)
        if (aps_span_is(name, formats[i]->name))
            return formats[i];
    return NULL;
}

bool aps_wants_colour(FILE *out)
{
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
    bool unwanted = (refusal && *refusal) || (terminal && strcmp(terminal, "dumb") == 0);
    return !unwanted && isatty(fileno(out));
}
