#include "base/utf8.h"

#include <string.h>

static bool is_continuation(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static uint32_t code_point(const char *at)
{
    size_t width = aps_utf8_width(at);
    uint32_t point = (unsigned char)*at & (width == 1 ? 0xFFU : 0x7FU >> width);
    for (size_t i = 1; i < width; i++)
        point = point << 6 | ((unsigned char)at[i] & 0x3FU);
    return point;
}

/* Not by iconv(), which opens files and loads a library in the middle of a test. */
static bool starts_with_character(struct aps_span bytes)
{
    static const uint32_t least_of_width[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    size_t width = aps_utf8_width(bytes.start);
    if (width == 1 || width > bytes.length || (unsigned char)*bytes.start > 0xF4)
        return false;
    for (size_t i = 1; i < width; i++)
        if (!is_continuation(bytes.start[i]))
            return false;
    uint32_t point = code_point(bytes.start);
    bool is_surrogate = point >= 0xD800 && point <= 0xDFFF;
    return point >= least_of_width[width] && point <= 0x10FFFF && !is_surrogate;
}

size_t aps_byte_order_mark_length(struct aps_span bytes)
{
    return aps_span_starts(bytes, APS_BYTE_ORDER_MARK) ? strlen(APS_BYTE_ORDER_MARK) : 0;
}

size_t aps_utf8_valid_length(struct aps_span bytes)
{
    size_t valid = 0;
    for (;;) {
        while (valid < bytes.length && (signed char)bytes.start[valid] > 0)
            valid++;
        if (valid == bytes.length || !starts_with_character(aps_span_after(bytes, valid)))
            return valid;
        valid += aps_utf8_width(bytes.start + valid);
    }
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

size_t aps_utf16_count(struct aps_span text)
{
    size_t count = aps_utf8_count(text);
    for (size_t i = 0; i < text.length; i++)
        count += aps_utf8_width(text.start + i) == 4;
    return count;
}

struct aps_span aps_from_column(struct aps_span line, int column)
{
    for (; column > 1 && line.length; column--)
        line = aps_span_after(line, aps_utf8_width(line.start));
    return line;
}

char *aps_without_middle(struct aps_arena *arena, const char *text, size_t each, const char *mark)
{
    return aps_format(arena, "%.*s%s%s", (int)aps_utf8_boundary(text, each), text, mark,
                      text + aps_utf8_boundary(text, strlen(text) - each));
}
