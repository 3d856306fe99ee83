#include "base/json.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"

static void put(struct aps_json *json, const char *text)
{
    for (; *text; text++, json->size++)
        putc_unlocked(*text, json->out);
}

static bool needs_no_escape(const char *text)
{
    while (*text >= ' ' && *text <= '~' && *text != '"' && *text != '\\')
        text++;
    return *text == '\0';
}

/* JSON allows U+0080 to U+009F as they are, but a terminal that shows a report obeys them. */
static void put_with_c1_escaped(struct aps_json *json, const char *text)
{
    while (*text) {
        if (aps_utf8_is_c1_control(text)) {
            json->size += (size_t)fprintf(json->out, "\\u%04x", (unsigned char)text[1]);
            text += 2;
        } else {
            size_t plain = 1 + strcspn(text + 1, "\xC2");
            fwrite(text, 1, plain, json->out);
            json->size += plain;
            text += plain;
        }
    }
}

static void put_quoted(struct aps_json *json, const char *text)
{
    if (needs_no_escape(text)) {
        put(json, "\"");
        put(json, text);
        put(json, "\"");
        return;
    }
    struct aps_arena arena = {0};
    struct aps_span bytes = aps_span_of(text);
    if (aps_utf8_valid_length(bytes) < bytes.length)
        text = aps_utf8_repair(&arena, bytes);

    cJSON string = {.type = cJSON_String, .valuestring = (char *)text};
    char *quoted = aps_allocated(cJSON_PrintUnformatted(&string));
    put_with_c1_escaped(json, quoted);
    cJSON_free(quoted);
    aps_arena_release(&arena);
}

static void break_line(struct aps_json *json)
{
    if (json->one_line)
        return;
    put(json, "\n");
    for (int level = 0; level < json->depth; level++)
        put(json, "  ");
}

static void begin_value(struct aps_json *json, const char *key)
{
    if (json->follows_value)
        put(json, ",");
    if (json->depth > 0)
        break_line(json);
    if (key) {
        put_quoted(json, key);
        put(json, json->one_line ? ":" : ": ");
    }
    json->follows_value = true;
}

void aps_json_open(struct aps_json *json, const char *key, char bracket)
{
    begin_value(json, key);
    put(json, (char[]){bracket, '\0'});
    json->depth++;
    json->follows_value = false;
}

void aps_json_close(struct aps_json *json, char bracket)
{
    json->depth--;
    if (json->follows_value)
        break_line(json);
    put(json, (char[]){bracket, '\0'});
    if (json->depth == 0)
        put(json, "\n");
    json->follows_value = true;
}

void aps_json_string(struct aps_json *json, const char *key, const char *value)
{
    begin_value(json, key);
    put_quoted(json, value);
}

void aps_json_strings(struct aps_json *json, const char *key, struct aps_strings values)
{
    aps_json_open(json, key, '[');
    for (size_t i = 0; i < values.count; i++)
        aps_json_string(json, NULL, values.items[i]);
    aps_json_close(json, ']');
}

void aps_json_integer(struct aps_json *json, const char *key, int64_t value)
{
    begin_value(json, key);
    json->size += (size_t)fprintf(json->out, "%" PRId64, value);
}

void aps_json_fraction(struct aps_json *json, const char *key, double value)
{
    begin_value(json, key);
    json->size += (size_t)fprintf(json->out, "%.4g", value);
}

void aps_json_bool(struct aps_json *json, const char *key, bool value)
{
    begin_value(json, key);
    put(json, value ? "true" : "false");
}

void aps_json_any_string(struct aps_json *json, const char *key, const char *value)
{
    if (value)
        aps_json_string(json, key, value);
}

void aps_json_any_integer(struct aps_json *json, const char *key, int64_t value)
{
    if (value)
        aps_json_integer(json, key, value);
}

void aps_json_flag(struct aps_json *json, const char *key, bool value)
{
    if (value)
        aps_json_bool(json, key, true);
}

void aps_json_null(struct aps_json *json, const char *key)
{
    begin_value(json, key);
    put(json, "null");
}

enum { ESCAPE_LENGTH = sizeof "\\u0000" - 1 };

/* The value of a \u escape at `at`, or -1 if no whole one is there. */
static long escaped_unit(const char *at)
{
    if (strncmp(at, "\\u", 2) != 0)
        return -1;
    char digits[5] = "";
    strncat(digits, at + 2, 4);
    return strspn(digits, APS_DIGITS "abcdefABCDEF") == 4 ? strtol(digits, NULL, 16) : -1;
}

static bool is_high_surrogate(long unit)
{
    return unit >= 0xD800 && unit <= 0xDBFF;
}

static bool is_low_surrogate(long unit)
{
    return unit >= 0xDC00 && unit <= 0xDFFF;
}

void aps_json_repair(char *text)
{
    for (char *at = text; (at = strchr(at, '\\')) && at[1]; at += 2) {
        long unit = escaped_unit(at);
        if (is_high_surrogate(unit) && is_low_surrogate(escaped_unit(at + ESCAPE_LENGTH)))
            at += ESCAPE_LENGTH;
        else if (unit == 0 || is_high_surrogate(unit) || is_low_surrogate(unit))
            memcpy(at + 2, (char[]){'f', 'f', 'f', 'd'}, 4);
    }
}

/* cJSON reads \u0000, and \u without four hex digits, as the end of the string. */
static const char *find_cutting_escape(const char *text)
{
    for (const char *at = text; (at = strchr(at, '\\')) && at[1]; at += 2)
        if (at[1] == 'u' && escaped_unit(at) <= 0)
            return at;
    return NULL;
}

cJSON *aps_json_parse(const char *text, struct aps_diagnostics *diagnostics)
{
    const char *fault = find_cutting_escape(text);
    if (fault) {
        aps_error(diagnostics, aps_position_in(text, fault),
                  "a \\u escape needs four hex digits, and \\u0000 (NUL) is not allowed");
        return NULL;
    }
    errno = 0;
    cJSON *value = cJSON_ParseWithOpts(text, &fault, true);
    if (!value && errno == ENOMEM)
        return aps_allocated(value);
    if (!value)
        aps_error(diagnostics, aps_position_in(text, fault), "not valid JSON%s",
                  *fault ? "" : ": it ends too early");
    return value;
}

int64_t aps_json_natural(const cJSON *value)
{
    bool fits = cJSON_IsNumber(value) && value->valuedouble >= 0 && value->valuedouble < 0x1p62;
    return fits ? (int64_t)value->valuedouble : -1;
}
