#include "lint/words.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <string.h>

/* In byte order. "no" and "not" are left in a step, since they turn its meaning round. */
static const char *const FUNCTION_WORDS[] = {
    "a",  "an", "and", "are", "as", "at",  "be", "by",   "for",
    "in", "is", "of",  "on",  "or", "the", "to", "with",
};

/* A word, and what parts it from the next. */
static const char WORD[] = "([\\p{L}\\p{M}\\p{N}]*)[^\\p{L}\\p{M}\\p{N}]*";

/* The words in lower case, with a space after each. */
static struct aps_span normalise(struct aps_arena *arena, const pcre2_code *word, const char *text)
{
    /* A letter's lower case is at most half as long again, and a space stands for a byte or more.
     */
    PCRE2_SIZE length = 2 * strlen(text) + sizeof "  ";
    char *result = APS_NEW(arena, char, length);
    int replaced = pcre2_substitute(word, (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0,
                                    PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_EXTENDED, NULL, NULL,
                                    (PCRE2_SPTR) "\\L$1 ", PCRE2_ZERO_TERMINATED,
                                    (PCRE2_UCHAR *)result, &length);
    return (struct aps_span){aps_allocated(replaced >= 0 ? result : NULL), length};
}

static bool is_function_word(const char *word)
{
    return aps_search(&word, FUNCTION_WORDS, APS_COUNT(FUNCTION_WORDS), sizeof *FUNCTION_WORDS,
                      aps_compare_strings);
}

static struct aps_strings distinct_words(struct aps_arena *arena, struct aps_span spaced)
{
    struct aps_strings all = {0}, distinct = {0};
    for (struct aps_span word; aps_span_cut(&spaced, ' ', &word);)
        if (word.length)
            aps_strings_add(arena, &all, aps_copy(arena, word));
    aps_sort(all.items, all.count, sizeof *all.items, aps_compare_strings);

    for (size_t i = 0; i < all.count; i++)
        if ((i == 0 || strcmp(all.items[i - 1], all.items[i]) != 0) &&
            !is_function_word(all.items[i]))
            aps_strings_add(arena, &distinct, all.items[i]);
    return distinct;
}

struct aps_strings *words_of_each(struct aps_arena *arena, struct aps_strings texts)
{
    int error;
    PCRE2_SIZE offset;
    pcre2_code *word = aps_allocated(pcre2_compile((PCRE2_SPTR)WORD, PCRE2_ZERO_TERMINATED,
                                                   PCRE2_UTF | PCRE2_UCP, &error, &offset, NULL));
    struct aps_strings *sets = APS_NEW(arena, struct aps_strings, texts.count);
    for (size_t i = 0; i < texts.count; i++)
        sets[i] = distinct_words(arena, normalise(arena, word, texts.items[i]));
    pcre2_code_free(word);
    return sets;
}
