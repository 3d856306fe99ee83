#include "base/escape.h"

#include <limits.h>
#include <string.h>

#include "base/utf8.h"

static bool is_control(char c)
{
    return (unsigned char)c < ' ' || c == 0x7F;
}

/* Writes one byte, or the two of a C1 control, and returns their number. */
static size_t put_visible_character(FILE *out, const char *at)
{
    if (aps_utf8_is_c1_control(at)) {
        fprintf(out, "\\u%04x", (unsigned char)at[1]);
        return 2;
    }
    if (!is_control(*at))
        putc_unlocked(*at, out);
    else if (*at == '\n')
        fputs("\\n", out);
    else if (*at == '\t')
        fputs("\\t", out);
    else if (*at == '\r')
        fputs("\\r", out);
    else
        fprintf(out, "\\x%02x", (unsigned)*at);
    return 1;
}

void aps_put_visible(FILE *out, const char *text)
{
    while (*text)
        text += put_visible_character(out, text);
}

void aps_put_lines(FILE *out, const char *prefix, const char *text)
{
    struct aps_span rest = aps_span_of(text), line;
    while (rest.length && aps_span_cut(&rest, '\n', &line)) {
        fputs(prefix, out);
        for (size_t i = 0; i < line.length;) {
            if (line.start[i] == '\t')
                putc(line.start[i++], out);
            else
                i += put_visible_character(out, line.start + i);
        }
        putc('\n', out);
    }
}

static const char *const ENTITIES[UCHAR_MAX + 1] = {
    ['&'] = "&amp;",  ['<'] = "&lt;",   ['>'] = "&gt;",
    ['"'] = "&quot;", ['\n'] = "&#10;", ['\t'] = "&#9;"};

/* XML has no way to write most control characters, U+FFFE or U+FFFF, so they are spelt out. */
void aps_put_markup(FILE *out, struct aps_span text)
{
    struct aps_arena arena = {0};
    for (const char *at = aps_utf8_repair(&arena, text); *at; at++) {
        const char *entity = ENTITIES[(unsigned char)*at];
        if (entity) {
            fputs(entity, out);
        } else if (strncmp(at, "\xEF\xBF", 2) == 0 && (unsigned char)at[2] >= 0xBE) {
            fputs(at[2] == '\xBE' ? "\\ufffe" : "\\uffff", out);
            at += 2;
        } else {
            at += put_visible_character(out, at) - 1;
        }
    }
    aps_arena_release(&arena);
}

void aps_put_attribute(FILE *out, const char *name, const char *value)
{
    fprintf(out, " %s=\"", name);
    aps_put_markup(out, aps_span_of(value));
    putc('"', out);
}

/* `?` could start a trigraph, and a hex escape would swallow the digits after it. */
void aps_put_c_literal(FILE *out, struct aps_span text)
{
    putc('"', out);
    for (size_t i = 0; i < text.length; i++) {
        unsigned char c = (unsigned char)text.start[i];
        if (c == '"' || c == '\\' || c == '?')
            putc_unlocked('\\', out);
        if (c == '\n')
            fputs("\\n", out);
        else if (c < ' ' || c > '~')
            fprintf(out, "\\%03o", c);
        else
            putc_unlocked(c, out);
    }
    putc('"', out);
}

void aps_put_shell_word(FILE *out, const char *text)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ" APS_DIGITS "_-+=./,:@%";
    if (*text && text[strspn(text, plain)] == '\0') {
        fputs(text, out);
        return;
    }
    putc('\'', out);
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\''", out);
        else
            putc(*text, out);
    }
    putc('\'', out);
}
