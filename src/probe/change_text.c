/* Changes to text, whose parts are its code points. */
#include <string.h>

#include "base/utf8.h"
#include "probe/changer.h"

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_ascii(char c)
{
    return (unsigned char)c < 0x80;
}

static bool is_word_character(const char *at)
{
    return is_digit(*at) || aps_is_letter(*at) || (!is_ascii(*at) && !aps_utf8_is_space(at));
}

size_t escape_length(const char *text)
{
    if (text[0] != '\\' || !text[1])
        return 0;
    if (text[1] == 'u' && strspn(text + 2, APS_DIGITS "abcdefABCDEF") >= 4)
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

/* Handlers most often pass over numbers and accented letters, so the middle prefers one of those.
 */
static struct aps_span character_at(struct spans characters, enum place place)
{
    size_t middle = characters.count / 2;
    if (place != AT_MIDDLE)
        return characters.items[place == AT_FIRST ? 0 : characters.count - 1];
    struct aps_span chosen = characters.items[middle];
    for (size_t i = 0; i + 2 < characters.count; i++) {
        struct aps_span character = characters.items[1 + (middle - 1 + i) % (characters.count - 2)];
        if (is_digit(*character.start))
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
                                   enum place place)
{
    struct aps_arena scratch = {0};
    struct spans characters = alterable_characters(&scratch, core);
    const char *altered = NULL;
    if (characters.count) {
        struct aps_span character = character_at(characters, place);
        altered = aps_splice(arena, text, character, next_character(&scratch, character));
    }
    aps_arena_release(&scratch);
    return altered;
}

/* Of the same class as its neighbour. */
static const char *extra_character(const struct shape *shape, char neighbour)
{
    if (shape->is_hex || is_digit(neighbour))
        return "1";
    return aps_lower(neighbour) != neighbour ? "X" : "x";
}

/* "took 1.5" says what "took 1.50" does, so zeros after a point go with the digit before them. */
static size_t start_of_last_part(struct aps_span text)
{
    size_t last = aps_utf8_boundary(text.start, text.length - 1), point = last, digit = last;
    while (point > 0 && is_digit(text.start[point]))
        point--;
    if (point == 0 || point == last || text.start[point] != '.' || !is_digit(text.start[point - 1]))
        return last;
    while (digit >= point && strchr("0.", text.start[digit]))
        digit--;
    return digit;
}

void add_shorter_texts(struct changer *changer)
{
    struct aps_span core = changer->shape.core;
    size_t last = start_of_last_part(core);
    add_splice(changer, PROBE_SHORTER, aps_span_after(core, last), "");
    if (!changer->shape.is_hex || core.start[0] != '0')
        add_splice(changer, PROBE_SHORTER,
                   (struct aps_span){core.start, aps_utf8_width(core.start)}, "");
}

/* A space at either end can only have been written on purpose, as in "total: ". */
static void add_texts_less_a_space(struct changer *changer)
{
    const char *start = changer->shape.core.start, *end = start + changer->shape.core.length;
    if (changer->request->is_doc_string)
        return;
    if (*end == ' ')
        add_splice(changer, PROBE_SHORTER, (struct aps_span){end, 1}, "");
    if (start > changer->shape.text && start[-1] == ' ')
        add_splice(changer, PROBE_SHORTER, (struct aps_span){start - 1, 1}, "");
}

/* strtod() reads these in any case. */
static bool is_special_number(struct aps_span text)
{
    text = aps_span_after(text, aps_span_starts(text, "-") || aps_span_starts(text, "+"));
    return aps_span_is_any_case(text, "inf") || aps_span_is_any_case(text, "infinity") ||
           aps_span_is_any_case(text, "nan");
}

static void swap_ascii_case(char *letter)
{
    if (aps_is_letter(*letter))
        *letter ^= 'a' ^ 'A';
}

/* Latin-1, Greek and Cyrillic. A table, since towupper() would depend on the installed locales. */
static void swap_two_byte_case(char *letter)
{
    static const struct {
        int first, last, to_lower;
    } capitals[] = {{0xC0, 0xD6, 0x20},   {0xD8, 0xDE, 0x20},   {0x391, 0x3A1, 0x20},
                    {0x3A3, 0x3A9, 0x20}, {0x400, 0x40F, 0x50}, {0x410, 0x42F, 0x20}};
    if (aps_utf8_width(letter) != 2)
        return;
    int code = (letter[0] & 0x1F) << 6 | (letter[1] & 0x3F), other = code;
    for (size_t i = 0; i < APS_COUNT(capitals); i++) {
        int capital = code - capitals[i].to_lower;
        if (code >= capitals[i].first && code <= capitals[i].last)
            other = code + capitals[i].to_lower;
        else if (capital >= capitals[i].first && capital <= capitals[i].last)
            other = capital;
    }
    letter[0] = (char)(0xC0 | other >> 6);
    letter[1] = (char)(0x80 | (other & 0x3F));
}

static const char *with_case_swapped(const struct changer *changer, struct spans words,
                                     void (*swap)(char *))
{
    char *text = aps_copy(changer->arena, aps_span_of(changer->shape.text));
    for (size_t w = 0; w < words.count; w++) {
        char *word = text + (words.items[w].start - changer->shape.text);
        if (is_special_number(words.items[w]))
            continue;
        for (size_t i = 0; i < words.items[w].length; i += aps_utf8_width(word + i))
            swap(word + i);
    }
    return text;
}

/* strcasecmp() knows only ASCII, so swapping other letters as well would hide it. */
void add_case_change(struct changer *changer, struct spans words)
{
    const char *text = with_case_swapped(changer, words, swap_ascii_case);
    if (strcmp(text, changer->shape.text) == 0)
        text = with_case_swapped(changer, words, swap_two_byte_case);
    add_change(changer, (struct change){.kind = PROBE_CASE, .text = text});
}

void add_text_changes(struct changer *changer)
{
    const struct shape *shape = &changer->shape;
    struct aps_span core = shape->core;
    add_texts_less_a_space(changer);
    if (core.length == 0) {
        add_splice(changer, PROBE_LONGER, core, "x");
        return;
    }
    add_shorter_texts(changer);
    add_splice(changer, PROBE_LONGER, aps_span_after(core, core.length),
               extra_character(shape, core.start[core.length - 1]));
    add_splice(changer, PROBE_LONGER, (struct aps_span){core.start, 0},
               extra_character(shape, core.start[0]));
    for (size_t i = 0; i < APS_COUNT(PLACES); i++)
        add_change(changer,
                   (struct change){
                       .kind = PROBE_ALTERED,
                       .text = with_character_altered(changer->arena, shape->text, core, PLACES[i]),
                   });
    if (!shape->is_hex)
        add_case_change(changer, (struct spans){&core, 1});
}
