#include "value/shape.h"

#include <cJSON.h>
#include <string.h>

#include "value/formats.h"
#include "value/moment.h"

static const char *const TRUTHS[][2] = {{"true", "false"}, {"yes", "no"}, {"on", "off"}};

const char *opposite_truth(struct aps_span word)
{
    for (size_t pair = 0; pair < APS_COUNT(TRUTHS); pair++)
        for (size_t side = 0; side < 2; side++)
            if (aps_span_is_any_case(word, TRUTHS[pair][side]))
                return TRUTHS[pair][1 - side];
    return NULL;
}

bool is_null_word(struct aps_span word)
{
    return aps_span_is_any_case(word, "null") || aps_span_is_any_case(word, "nil") ||
           aps_span_is_any_case(word, "none");
}

/* The index of the quote that closes the one at `open`, or the text's length. */
static size_t closing_quote(struct aps_span text, size_t open)
{
    size_t at = open + 1;
    while (at < text.length && text.start[at] != text.start[open])
        at += text.start[at] == '\\' ? 2 : 1;
    return at < text.length ? at : text.length;
}

bool is_quoted(struct aps_span text)
{
    return text.length >= 2 && strchr("\"'", text.start[0]) &&
           closing_quote(text, 0) == text.length - 1;
}

struct aps_span value_of_member(struct aps_span text)
{
    size_t end = 0;
    if (aps_span_starts(text, "\""))
        end = closing_quote(text, 0);
    while (end < text.length && !strchr(":=", text.start[end]))
        end++;
    if (end == 0 || end == text.length)
        return aps_span_after(text, text.length);
    return aps_trim(aps_span_after(text, end + 1));
}

static size_t count_of(struct aps_span text, const char *characters)
{
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += strchr(characters, text.start[i]) != NULL;
    return count;
}

static struct spans runs_of(struct aps_arena *arena, struct aps_span text, const char *characters)
{
    struct spans runs = {0};
    for (size_t i = 0; i < text.length; i++) {
        if (!strchr(characters, text.start[i]))
            continue;
        if (runs.count == 0 || !strchr(characters, text.start[i - 1]))
            *APS_APPEND(arena, runs) = (struct aps_span){text.start + i, 0};
        runs.items[runs.count - 1].length++;
    }
    return runs;
}

struct spans digit_runs(struct aps_arena *arena, struct aps_span text)
{
    return runs_of(arena, text, APS_DIGITS);
}

static void add_unless_blank(struct aps_arena *arena, struct spans *parts, struct aps_span part)
{
    if (aps_trim(part).length)
        *APS_APPEND(arena, *parts) = aps_trim(part);
}

static struct spans split(struct aps_arena *arena, struct aps_span text, char separator)
{
    struct spans parts = {0};
    for (struct aps_span part; aps_span_cut(&text, separator, &part);)
        add_unless_blank(arena, &parts, part);
    return parts;
}

static bool has_one_case(struct aps_span text)
{
    return count_of(text, "abcdef") == 0 || count_of(text, "ABCDEF") == 0;
}

/* A few words and codes, such as "face" and "ABC123", are hexadecimal digits by chance. */
static bool may_be_a_word(struct aps_span digits)
{
    if (digits.length == 6 && count_of((struct aps_span){digits.start, 3}, "abcdeABCDE") == 3 &&
        count_of(digits, APS_DIGITS) == 3)
        return true;
    return (digits.length == 4 || digits.length == 6) &&
           count_of(digits, "abcdef") == digits.length && count_of(digits, "f") < 4;
}

/* bytes = "#"? pair+ | pair ((" " | "-" | ":") pair)+ */
static bool read_bytes(struct aps_arena *arena, struct shape *shape)
{
    bool is_colour = aps_span_starts(shape->core, "#");
    struct aps_span text = aps_span_after(shape->core, is_colour);
    size_t digits = count_of(text, HEX_DIGITS);
    size_t stride = digits == text.length ? 2 : 3;
    if (digits == 0 || digits % 2 || !has_one_case(text) || (!is_colour && may_be_a_word(text)))
        return false;
    if (stride == 3 && (text.length != digits / 2 * 3 - 1 || !strchr(" -:", text.start[2])))
        return false;

    struct spans bytes = {0};
    for (size_t i = 0; i < text.length; i += stride) {
        struct aps_span byte = {text.start + i, 2};
        if (count_of(byte, HEX_DIGITS) < 2 || (stride == 3 && i && byte.start[-1] != text.start[2]))
            return false;
        *APS_APPEND(arena, bytes) = byte;
    }
    shape->parts = bytes;
    shape->is_hex = true;
    return true;
}

/* In "00FF" and "12ab" the letters are more likely digits than a unit. */
static bool read_number(struct aps_arena *arena, struct shape *shape)
{
    struct aps_span core = shape->core;
    if (!read_numeral(core, &shape->numeral))
        return false;
    bool is_beyond_double = !numeral_is_integer(&shape->numeral) &&
                            !numeral_next(arena, &shape->numeral, 1) &&
                            !numeral_next(arena, &shape->numeral, -1);
    if (is_beyond_double)
        return false;
    bool is_bytes = core.length % 2 == 0 && count_of(core, HEX_DIGITS) == core.length;
    return !is_bytes || !has_one_case(core) || shape->numeral.unit.length < 2;
}

/* A MAC or an IPv6 address. */
static bool is_hex_address(const char *text)
{
    enum { MAC_LENGTH = 17 };
    struct aps_span all = aps_span_of(text);
    if (all.length == MAC_LENGTH && count_of(all, "-") == 5 && count_of(all, HEX_DIGITS) == 12)
        return true;
    size_t colons = count_of(all, ":");
    bool is_shortened = strstr(text, "::") && strpbrk(text, APS_DIGITS);
    return text[strspn(text, HEX_DIGITS ":")] == '\0' && (colons >= 5 || is_shortened) &&
           strpbrk(text, HEX_DIGITS);
}

/* The length of `"v"? digit+ (separator digit+)+` at the start of the text, or 0. */
static size_t joined_numbers_length(const char *text)
{
    const char *at = text + (aps_lower(*text) == 'v');
    size_t runs = 0;
    for (size_t width; (width = strspn(at, APS_DIGITS)); at += width + 1) {
        runs++;
        if (!at[width] || !strchr(".:/-x", at[width]) || !strspn(at + width + 1, APS_DIGITS))
            return runs > 1 ? (size_t)(at + width - text) : 0;
    }
    return 0;
}

static bool read_fields(struct aps_arena *arena, struct shape *shape)
{
    const char *text = aps_copy(arena, shape->core);
    shape->formats = formats_of(text);
    if (!shape->formats && is_hex_address(text)) {
        shape->is_hex = true;
        shape->parts = runs_of(arena, shape->core, HEX_DIGITS);
        return true;
    }
    if (!shape->formats && !read_duration(arena, text, &(struct spans){0})) {
        size_t length = joined_numbers_length(text);
        bool is_version = memchr(text, '.', length) && !strpbrk(text, " ,");
        if (length == 0 || (text[length] && !(is_version && strchr("-+", text[length]))))
            return false;
        shape->has_words = text[length] != '\0';
    }
    shape->parts = digit_runs(arena, shape->core);
    return true;
}

/* Splits at the commas outside brackets and double quotes. Nothing if those do not pair up. */
static struct spans outer_items(struct aps_arena *arena, struct aps_span text)
{
    struct spans items = {0};
    size_t depth = 0, start = 0;
    for (size_t i = 0; i < text.length; i++) {
        char c = text.start[i];
        if (c == '"' && closing_quote(text, i) < text.length) {
            i = closing_quote(text, i);
        } else if (strchr("([{", c)) {
            depth++;
        } else if (strchr(")]}", c) && depth-- == 0) {
            return (struct spans){0};
        } else if (c == ',' && depth == 0) {
            add_unless_blank(arena, &items, (struct aps_span){text.start + start, i - start});
            start = i + 1;
        }
    }
    add_unless_blank(arena, &items, aps_span_after(text, start));
    return depth ? (struct spans){0} : items;
}

static bool is_bracketed(struct aps_span text)
{
    static const char *const pairs[] = {"()", "[]", "{}"};
    for (size_t i = 0; text.length >= 2 && i < APS_COUNT(pairs); i++)
        if (text.start[0] == pairs[i][0] && text.start[text.length - 1] == pairs[i][1])
            return true;
    return false;
}

static bool are_numbers(struct spans parts)
{
    struct numeral numeral;
    for (size_t i = 0; i < parts.count; i++)
        if (!read_numeral(parts.items[i], &numeral))
            return false;
    return parts.count > 1;
}

static bool are_words(struct spans parts)
{
    for (size_t i = 0; i < parts.count; i++)
        if (count_of(parts.items[i], " \"([{"))
            return false;
    return parts.count > 1;
}

static bool read_json(struct aps_arena *arena, struct shape *shape)
{
    struct aps_span core = shape->core;
    if (!is_bracketed(core))
        return false;
    cJSON *parsed = cJSON_ParseWithOpts(aps_copy(arena, core), NULL, true);
    if (!parsed)
        return false;
    cJSON_Delete(parsed);
    shape->parts = outer_items(arena, (struct aps_span){core.start + 1, core.length - 2});
    shape->bracket = core.start[0];
    shape->is_json = true;
    return true;
}

/* Commas make a list of anything, semicolons and bars of single words, and spaces of numbers. */
static bool read_list(struct aps_arena *arena, struct shape *shape)
{
    struct aps_span core = shape->core;
    if (is_bracketed(core)) {
        shape->parts = outer_items(arena, (struct aps_span){core.start + 1, core.length - 2});
        if (shape->parts.count > 1) {
            shape->bracket = core.start[0];
            return true;
        }
    }
    shape->parts = outer_items(arena, core);
    if (shape->parts.count == 0)
        shape->parts = split(arena, core, ',');
    if (shape->parts.count > 1)
        return true;
    for (const char *separator = ";|"; *separator; separator++) {
        shape->parts = split(arena, core, *separator);
        if (are_numbers(shape->parts) || are_words(shape->parts))
            return true;
    }
    shape->parts = split(arena, core, ' ');
    return are_numbers(shape->parts);
}

/* Such as a UUID, a short colour, or a number in hexadecimal with no marker. */
static bool is_hex_text(struct aps_span text)
{
    enum { UUID_LENGTH = 36, UUID_DASHES = 4 };
    if (text.length == strlen("#fff") && text.start[0] == '#')
        return count_of(text, HEX_DIGITS) == 3;
    size_t dashes = text.length == UUID_LENGTH ? UUID_DASHES : 0;
    return text.length >= 3 && count_of(text, HEX_DIGITS) + dashes == text.length &&
           count_of(text, "-") == dashes && count_of(text, APS_DIGITS) && has_one_case(text) &&
           !may_be_a_word(text);
}

static enum shape_kind read_core(struct aps_arena *arena, struct shape *shape)
{
    if (opposite_truth(shape->core))
        return SHAPE_TRUTH;
    if (read_number(arena, shape))
        return SHAPE_NUMBER;
    if (read_json(arena, shape))
        return SHAPE_LIST;
    shape->parts = split(arena, shape->core, '\n');
    if (shape->parts.count > 1)
        return SHAPE_LINES;
    if (read_fields(arena, shape))
        return SHAPE_FIELDS;
    if (read_bytes(arena, shape))
        return SHAPE_BYTES;
    if (read_list(arena, shape))
        return SHAPE_LIST;
    shape->parts = (struct spans){0};
    shape->is_hex = is_hex_text(shape->core);
    return SHAPE_TEXT;
}

struct shape read_shape(struct aps_arena *arena, const char *text)
{
    struct shape shape = {.text = text, .core = aps_trim(aps_span_of(text))};
    if (is_quoted(shape.core))
        shape.core = aps_trim((struct aps_span){shape.core.start + 1, shape.core.length - 2});
    shape.kind = read_core(arena, &shape);
    return shape;
}

struct shape read_lines(struct aps_arena *arena, const char *text)
{
    struct aps_span core = aps_trim(aps_span_of(text));
    return (struct shape){
        .kind = SHAPE_LINES, .text = text, .core = core, .parts = split(arena, core, '\n')};
}
