/* Steps that attach something. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kit.h"

#define LOG "text/x.cucumber.log+plain"
#define COLOURED(colour, letter) "\033[" #colour "m" letter "\033[0m"

void attach_text(aps_step *step, const char *media_type, const char *text)
{
    aps_attach(step, "", media_type, text, strlen(text));
}

void attach_file(aps_step *step, const char *file, const char *name, const char *media_type)
{
    static char path[4096], content[1 << 20];
    snprintf(path, sizeof path, "%s/%s", getenv("SAMPLE"), file);
    FILE *in = fopen(path, "rb");
    ck_assert_ptr_nonnull(in);
    size_t size = fread(content, 1, sizeof content, in);
    fclose(in);
    aps_attach(step, name, media_type, content, size);
}

APS_STEP_EXPR("the string {string} is attached as {string}")
{
    attach_text(step, aps_str(step, "$2"), aps_str(step, "$1"));
}

APS_STEP_EXPR("the string {string} is attached as {string} before a failure")
{
    attach_text(step, aps_str(step, "$2"), aps_str(step, "$1"));
    ck_abort_msg("it fails on purpose");
}

APS_STEP_EXPR("the following string is attached as {string}:")
{
    attach_text(step, aps_str(step, "$1"), aps_doc_string(step));
}

APS_STEP_EXPR("the string {string} is logged")
{
    attach_text(step, LOG, aps_str(step, "$1"));
}

APS_STEP("text with ANSI escapes is logged")
{
    attach_text(step, LOG,
                "This displays a " COLOURED(31, "r") COLOURED(91, "a") COLOURED(33, "i")
                    COLOURED(32, "n") COLOURED(34, "b") COLOURED(95, "o") COLOURED(35, "w"));
}

APS_STEP_EXPR("an array with {int} bytes is attached as {string}")
{
    unsigned char bytes[256];
    size_t size = aps_u64(step, "$1");
    ck_assert_uint_le(size, sizeof bytes);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (unsigned char)i;
    aps_attach(step, "", aps_str(step, "$2"), bytes, size);
}

APS_STEP_EXPR("a link to {string} is attached")
{
    attach_text(step, "text/uri-list", aps_str(step, "$1"));
}

APS_STEP("a PDF document is attached and renamed")
{
    attach_file(step, "document.pdf", "renamed.pdf", "application/pdf");
}

APS_STEP_REGEX("a (JPEG|PNG) image is attached")
{
    bool is_png = strcmp(aps_str(step, "$1"), "PNG") == 0;
    attach_file(step, is_png ? "cucumber.png" : "cucumber.jpeg", "",
                is_png ? "image/png" : "image/jpeg");
}
