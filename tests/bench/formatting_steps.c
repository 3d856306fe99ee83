/* Handlers for stb_sprintf. A result stands in brackets, so that a cell can hold its spaces. */
#include <acceptance.h>

#include <stdio.h>

int stbsp_snprintf(char *buffer, int size, const char *format, ...);

struct formatted {
    char text[128];
};

static char *text(aps_step *step)
{
    return APS_WORLD(step, struct formatted)->text;
}

APS_STEP("I format the integer <value> with <format>")
{
    stbsp_snprintf(text(step), sizeof(struct formatted), aps_str(step, "format"),
                   aps_int(step, "value"));
}

APS_STEP("I format the real <value> with <format>")
{
    stbsp_snprintf(text(step), sizeof(struct formatted), aps_str(step, "format"),
                   aps_double(step, "value"));
}

APS_STEP("I format the text <value> with <format>")
{
    stbsp_snprintf(text(step), sizeof(struct formatted), aps_str(step, "format"),
                   aps_str(step, "value"));
}

APS_STEP("I get <result>")
{
    char bracketed[sizeof(struct formatted) + 2];
    snprintf(bracketed, sizeof bracketed, "[%s]", text(step));
    ck_assert_str_eq(bracketed, aps_str(step, "result"));
}
