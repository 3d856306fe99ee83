#include "probe/vary_text.h"

#include <string.h>

#include "base/utf8.h"

/* Of the same class as its neighbour. */
static const char *extra_character(const struct shape *shape, char neighbour)
{
    if (shape->is_hex || aps_is_digit(neighbour))
        return "1";
    return aps_lower(neighbour) != neighbour ? "X" : "x";
}

/* "took 1.5" says what "took 1.50" does, so zeros after a point go with the digit before them. */
static size_t start_of_last_part(struct aps_span text)
{
    size_t last = aps_utf8_boundary(text.start, text.length - 1), point = last, digit = last;
    while (point > 0 && aps_is_digit(text.start[point]))
        point--;
    if (point == 0 || point == last || text.start[point] != '.' ||
        !aps_is_digit(text.start[point - 1]))
        return last;
    while (digit >= point && strchr("0.", text.start[digit]))
        digit--;
    return digit;
}

void add_shorter_texts(struct variation *variation)
{
    struct aps_span core = variation->shape.core;
    size_t last = start_of_last_part(core);
    add_splice(variation, PROBE_SHORTER, aps_span_after(core, last), "");
    if (!variation->shape.is_hex || core.start[0] != '0')
        add_splice(variation, PROBE_SHORTER,
                   (struct aps_span){core.start, aps_utf8_width(core.start)}, "");
}

/* A space at either end can only have been written on purpose, as in "total: ". */
static void add_texts_less_a_space(struct variation *variation)
{
    const char *start = variation->shape.core.start, *end = start + variation->shape.core.length;
    if (variation->request->is_doc_string)
        return;
    if (*end == ' ')
        add_splice(variation, PROBE_SHORTER, (struct aps_span){end, 1}, "");
    if (start > variation->shape.text && start[-1] == ' ')
        add_splice(variation, PROBE_SHORTER, (struct aps_span){start - 1, 1}, "");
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

static const char *with_case_swapped(const struct variation *variation, struct spans words,
                                     void (*swap)(char *))
{
    char *text = aps_copy_text(variation->arena, variation->shape.text);
    for (size_t w = 0; w < words.count; w++) {
        char *word = text + (words.items[w].start - variation->shape.text);
        if (is_special_number(words.items[w]))
            continue;
        for (size_t i = 0; i < words.items[w].length; i += aps_utf8_width(word + i))
            swap(word + i);
    }
    return text;
}

/* strcasecmp() knows only ASCII, so swapping other letters as well would hide it. */
void add_case_variant(struct variation *variation, struct spans words)
{
    const char *text = with_case_swapped(variation, words, swap_ascii_case);
    if (strcmp(text, variation->shape.text) == 0)
        text = with_case_swapped(variation, words, swap_two_byte_case);
    add_variant(variation, (struct variant){.kind = PROBE_CASE, .text = text});
}

void add_text_variants(struct variation *variation)
{
    const struct shape *shape = &variation->shape;
    struct aps_span core = shape->core;
    add_texts_less_a_space(variation);
    if (core.length == 0) {
        add_splice(variation, PROBE_LONGER, core, "x");
        return;
    }
    add_shorter_texts(variation);
    add_splice(variation, PROBE_LONGER, aps_span_after(core, core.length),
               extra_character(shape, core.start[core.length - 1]));
    add_splice(variation, PROBE_LONGER, (struct aps_span){core.start, 0},
               extra_character(shape, core.start[0]));
    for (enum spot spot = AT_FIRST; spot <= AT_LAST; spot++)
        add_variant(variation,
                    (struct variant){
                        .kind = PROBE_ALTERED,
                        .text = with_character_altered(variation->arena, shape->text, core, spot),
                    });
    if (!shape->is_hex)
        add_case_variant(variation, (struct spans){&core, 1});
}
