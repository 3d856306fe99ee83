#include "base/utf8.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

static bool is_continuation(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static size_t convertible_length(struct aps_span bytes)
{
    static iconv_t decoder;
    if (!decoder)
        decoder = iconv_open("UTF-32LE", "UTF-8");

    char *next = (char *)bytes.start;
    size_t left = bytes.length, converted;
    do {
        char discarded[32 * 1024], *out = discarded;
        size_t room = sizeof discarded;
        converted = iconv(decoder, &next, &left, &out, &room);
    } while (converted == (size_t)-1 && errno == E2BIG);
    return bytes.length - left;
}

size_t aps_utf8_valid_length(struct aps_span bytes)
{
    /* Most text is ASCII, and a test program that never loads iconv forks faster. */
    size_t ascii = 0;
    while (ascii < bytes.length && (signed char)bytes.start[ascii] > 0)
        ascii++;
    if (ascii == bytes.length || bytes.start[ascii] == '\0')
        return ascii;

    struct aps_span rest = aps_span_after(bytes, ascii);
    rest.length = strnlen(rest.start, rest.length);
    return ascii + convertible_length(rest);
}

char *aps_utf8_repair(struct aps_arena *arena, struct aps_span bytes)
{
    size_t valid = aps_utf8_valid_length(bytes);
    if (valid == bytes.length)
        return aps_copy(arena, bytes);

    struct aps_builder repaired;
    FILE *out = aps_builder_open(&repaired);
    for (; valid < bytes.length; valid = aps_utf8_valid_length(bytes)) {
        fwrite(bytes.start, 1, valid, out);
        fputs("\xEF\xBF\xBD", out);
        bytes = aps_span_after(bytes, valid + 1);
    }
    fwrite(bytes.start, 1, valid, out);
    return aps_builder_close(&repaired, arena);
}

size_t aps_utf8_width(const char *at)
{
    unsigned char lead = (unsigned char)*at;
    return lead < 0xC0 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
}

static uint32_t code_point(const char *at)
{
    size_t width = aps_utf8_width(at);
    uint32_t point = (unsigned char)*at & (width == 1 ? 0xFFU : 0x7FU >> width);
    for (size_t i = 1; i < width; i++)
        point = point << 6 | ((unsigned char)at[i] & 0x3FU);
    return point;
}

/* Unicode's White_Space property. */
bool aps_utf8_is_space(const char *at)
{
    uint32_t c = code_point(at);
    if (c < 0x80)
        return c == ' ' || (c >= '\t' && c <= '\r');
    return c == 0x85 || c == 0xA0 || c == 0x1680 || (c >= 0x2000 && c <= 0x200A) || c == 0x2028 ||
           c == 0x2029 || c == 0x202F || c == 0x205F || c == 0x3000;
}

bool aps_utf8_is_c1_control(const char *at)
{
    return at[0] == '\xC2' && (unsigned char)at[1] >= 0x80 && (unsigned char)at[1] <= 0x9F;
}

size_t aps_utf8_boundary(const char *text, size_t offset)
{
    while (offset > 0 && is_continuation(text[offset]))
        offset--;
    return offset;
}

size_t aps_utf8_count(struct aps_span text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += !is_continuation(text.start[i]);
    return count;
}
