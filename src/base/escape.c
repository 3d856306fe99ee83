#include "base/escape.h"

#include <string.h>

#include "base/utf8.h"

static bool is_control(char c)
{
    return (unsigned char)c < ' ' || c == 0x7F;
}

static void put_visible_byte(FILE *out, char c)
{
    if (!is_control(c))
        putc(c, out);
    else if (c == '\n')
        fputs("\\n", out);
    else if (c == '\t')
        fputs("\\t", out);
    else if (c == '\r')
        fputs("\\r", out);
    else
        fprintf(out, "\\x%02x", (unsigned)c);
}

void aps_put_visible(FILE *out, const char *text)
{
    for (; *text; text++)
        put_visible_byte(out, *text);
}

void aps_put_lines(FILE *out, const char *prefix, const char *text)
{
    struct aps_span rest = aps_span_of(text), line;
    while (rest.length && aps_span_cut(&rest, '\n', &line)) {
        fputs(prefix, out);
        for (size_t i = 0; i < line.length; i++) {
            if (line.start[i] == '\t')
                putc('\t', out);
            else
                put_visible_byte(out, line.start[i]);
        }
        putc('\n', out);
    }
}

static const char *entity_for(char c)
{
    switch (c) {
    case '&':
        return "&amp;";
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '"':
        return "&quot;";
    case '\n':
        return "&#10;";
    case '\t':
        return "&#9;";
    default:
        return NULL;
    }
}

/* XML has no way to write most control characters, U+FFFE or U+FFFF, so they are spelt out. */
void aps_put_markup(FILE *out, struct aps_span text)
{
    struct aps_arena arena = {0};
    for (const char *at = aps_utf8_repair(&arena, text); *at; at++) {
        const char *entity = entity_for(*at);
        if (entity) {
            fputs(entity, out);
        } else if (strncmp(at, "\xEF\xBF", 2) == 0 && (unsigned char)at[2] >= 0xBE) {
            fputs(at[2] == '\xBE' ? "\\ufffe" : "\\uffff", out);
            at += 2;
        } else {
            put_visible_byte(out, *at);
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
