#include "value/alter.h"

#include <string.h>

#include "base/utf8.h"
#include "value/formats.h"

enum { DEEPEST_NESTING = 16 };

static bool is_ascii(char c)
{
    return (unsigned char)c < 0x80;
}

static bool is_word_character(const char *at)
{
    return aps_is_digit(*at) || aps_is_letter(*at) || (!is_ascii(*at) && !aps_utf8_is_space(at));
}

size_t escape_length(const char *text)
{
    if (text[0] != '\\' || !text[1])
        return 0;
    if (text[1] == 'u' && strspn(text + 2, HEX_DIGITS) >= 4)
        return strlen("\\u0000");
    return strchr("\"\\/bfnrt", text[1]) ? 2 : 0;
}

/* Letters and digits, or else whatever is not white space. The n of \n is no letter. */
static struct spans alterable_characters(struct aps_arena *arena, struct aps_span text)
{
    struct spans words = {0}, others = {0};
    for (const char *at = text.start; at < text.start + text.length; at += aps_utf8_width(at)) {
        struct aps_span character = {at, aps_utf8_width(at)};
        bool is_escaped = at > text.start && escape_length(at - 1);
        if (is_word_character(at) && !is_escaped)
            *APS_APPEND(arena, words) = character;
        else if (!aps_utf8_is_space(at) && words.count == 0)
            *APS_APPEND(arena, others) = character;
    }
    return words.count ? words : others;
}

/* Handlers most often pass over numbers and accented letters, so the middle prefers those. */
static struct aps_span character_at(struct spans characters, enum spot spot)
{
    size_t middle = characters.count / 2;
    if (spot != AT_MIDDLE)
        return characters.items[index_at(spot, characters.count)];
    struct aps_span chosen = characters.items[middle];
    for (size_t i = 0; i + 2 < characters.count; i++) {
        struct aps_span character = characters.items[1 + (middle - 1 + i) % (characters.count - 2)];
        if (aps_is_digit(*character.start))
            return character;
        if (is_ascii(*chosen.start) && !is_ascii(*character.start))
            chosen = character;
    }
    return chosen;
}

/* The next in its class. A hexadecimal digit stays one. */
static const char *next_character(struct aps_arena *arena, struct aps_span character)
{
    char *next = aps_copy(arena, character), *last = next + character.length - 1;
    if (!is_ascii(*next)) {
        for (int bit = 2;
             strncmp(next, character.start, character.length) == 0 || aps_utf8_is_space(next);
             bit++)
            *last = (char)(character.start[character.length - 1] ^ bit);
    } else if (strchr("9fFzZ", *next)) {
        --*next;
    } else if (is_word_character(next)) {
        ++*next;
    } else {
        *next = *next == '-' ? '+' : '-';
    }
    return next;
}

const char *with_character_altered(struct aps_arena *arena, const char *text, struct aps_span core,
                                   enum spot spot)
{
    struct aps_arena scratch = {0};
    struct spans characters = alterable_characters(&scratch, core);
    const char *altered = NULL;
    if (characters.count) {
        struct aps_span character = character_at(characters, spot);
        altered = aps_splice(arena, text, character, next_character(&scratch, character));
    }
    aps_arena_release(&scratch);
    return altered;
}

char *in_case_of(struct aps_arena *arena, struct aps_span word, const char *lower_case)
{
    char *other = aps_copy_text(arena, lower_case);
    for (size_t i = 0; other[i]; i++) {
        char model = word.start[i ? 1 : 0];
        if (aps_lower(model) != model)
            other[i] ^= 'a' ^ 'A';
    }
    return other;
}

const char *other_truth(struct aps_arena *arena, struct aps_span word)
{
    return in_case_of(arena, word, opposite_truth(word));
}

const char *with_field_moved(struct aps_arena *arena, const struct shape *shape, size_t field,
                             int distance)
{
    struct aps_span digits = shape->parts.items[field];
    bool is_padded = digits.start[0] == '0' || shape->is_hex || (shape->formats & ~FORMAT_IPV4);
    struct numeral numeral = numeral_of_digits(digits, shape->is_hex ? 16 : 10, is_padded);
    char *moved = aps_copy_text(arena, numeral_plus(arena, &numeral, distance));
    bool has_fixed_width = (shape->formats & FORMAT_ISO_MOMENT) ||
                           (shape->is_hex && (digits.length == 2 || digits.length == 4));
    if (moved[0] == '-' || (has_fixed_width && strlen(moved) > digits.length))
        return NULL;
    for (char *digit = moved; shape->is_hex && !strpbrk(shape->text, "ABCDEF") && *digit; digit++)
        *digit = (char)aps_lower(*digit);

    const char *text = aps_splice(arena, shape->text, digits, moved);
    struct aps_span core = {text + (shape->core.start - shape->text),
                            shape->core.length + strlen(moved) - digits.length};
    return keeps_formats(aps_copy(arena, core), shape->formats) ? text : NULL;
}

struct alteration {
    struct aps_arena *arena;
    enum spot spot;
    bool is_in_json;
    int depth;
};

static const char *altered(struct alteration how, const char *text);

static bool is_member(const struct shape *shape)
{
    return (shape->kind == SHAPE_TEXT || shape->kind == SHAPE_LINES) &&
           value_of_member(shape->core).length > 0;
}

size_t index_at(enum spot spot, size_t count)
{
    const size_t indexes[] = {[AT_FIRST] = 0, [AT_MIDDLE] = count / 2, [AT_LAST] = count - 1};
    return indexes[spot];
}

/* Numbers go up at the first spot and down elsewhere, so a one-sided check meets both. */
static int direction_of(struct alteration how)
{
    return how.spot == AT_FIRST ? 1 : -1;
}

static const char *altered_number(struct alteration how, const struct shape *shape)
{
    int direction = numeral_is_zero(&shape->numeral) ? 1 : direction_of(how);
    const char *next = numeral_next(how.arena, &shape->numeral, direction);
    return next ? aps_splice(how.arena, shape->text, shape->core, next) : NULL;
}

static const char *altered_fields(struct alteration how, const struct shape *shape)
{
    size_t last = shape->parts.count - 1;
    const char *moved = with_field_moved(how.arena, shape, last, direction_of(how));
    return moved ? moved : with_field_moved(how.arena, shape, last, -direction_of(how));
}

static const char *altered_inside(struct alteration how, const char *text, struct aps_span inner)
{
    if (inner.length == 0 || how.depth++ == DEEPEST_NESTING)
        return NULL;
    return aps_splice(how.arena, text, inner, altered(how, aps_copy(how.arena, inner)));
}

const char *with_first_item(struct aps_arena *arena, const struct shape *empty)
{
    return aps_splice(arena, empty->text, empty->core,
                      empty->bracket == '{' ? "{\"x\": 1}" : "[1]");
}

static const char *altered_json(struct alteration how, const struct shape *shape)
{
    if (shape->parts.count == 0)
        return with_first_item(how.arena, shape);
    how.is_in_json = true;
    return altered_inside(how, shape->text,
                          shape->parts.items[index_at(how.spot, shape->parts.count)]);
}

/* NULL if the shape has no rule of its own. */
static const char *altered_by_shape(struct alteration how, const struct shape *shape)
{
    if (shape->kind == SHAPE_TRUTH)
        return aps_splice(how.arena, shape->text, shape->core, other_truth(how.arena, shape->core));
    if (shape->kind == SHAPE_NUMBER)
        return altered_number(how, shape);
    if (shape->kind == SHAPE_FIELDS)
        return altered_fields(how, shape);
    if (shape->is_json)
        return altered_json(how, shape);
    if (how.is_in_json && strcmp(shape->text, "null") == 0)
        return "0";
    if (is_member(shape))
        return altered_inside(how, shape->text, value_of_member(shape->core));
    return NULL;
}

static const char *altered(struct alteration how, const char *text)
{
    struct shape shape = read_shape(how.arena, text);
    const char *result = altered_by_shape(how, &shape);
    if (!result)
        result = with_character_altered(how.arena, text, shape.core, how.spot);
    return result ? result : aps_splice(how.arena, text, shape.core, "x");
}

const char *altered_part(struct aps_arena *arena, const struct shape *whole, struct aps_span part,
                         enum spot spot)
{
    const char *text = aps_copy(arena, part);
    if (whole->kind == SHAPE_BYTES)
        return with_character_altered(arena, text, aps_span_of(text), AT_LAST);
    return altered((struct alteration){arena, spot, whole->is_json, 0}, text);
}

const char *renamed_part(struct aps_arena *arena, const struct shape *whole, struct aps_span part)
{
    struct shape shape = read_shape(arena, aps_copy(arena, part));
    if (!is_member(&shape))
        return altered_part(arena, whole, part, AT_FIRST);
    return with_character_altered(arena, shape.text, shape.core, AT_FIRST);
}
