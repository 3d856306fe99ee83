/*
 * Each text is compared with all before it, but seldom one by one. Most steps differ only in rare
 * words, such as numbers and names. So texts of one length that have the same common words form a
 * group, and one comparison holds for a whole group. Only those that share a rare word with the
 * text at hand need a comparison of their own.
 */
#include "lint/similarity.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <string.h>

#include "base/map.h"

enum { MOST_USES_OF_RARE = 32 };

struct indexes {
    size_t *items;
    size_t count;
};

struct word {
    size_t uses;
    struct indexes
        holders; /* so far: the texts that have a rare word, or the groups of a common one */
};

struct group {
    size_t size;          /* the words of each text */
    struct indexes texts; /* so far */
    size_t shared;        /* common words, with the text at hand */
};

struct text {
    struct word **words;
    size_t size, group;
    size_t shared; /* rare words, with the text at hand */
};

struct search {
    struct aps_arena *arena;
    const struct similarity_query *query;
    struct text *texts;
    APS_LIST(struct group) groups; /* with room for one for each text */
    struct similar_pairs pairs;    /* with room for twice as many as are wanted */
    struct similar_pair worst;     /* once too many were found, a pair must be better than this */
};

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
    /* A letter's lower case is at most half as long again, and a space replaces a byte or more. */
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

/* For each text, its runs of letters and digits in any script: in lower case, sorted, each once. */
static struct aps_strings *words_of_each(struct aps_arena *arena, struct aps_strings texts)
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

static bool is_rare(const struct word *word)
{
    return word->uses <= MOST_USES_OF_RARE;
}

static void count_words(struct search *search, const struct aps_strings *sets)
{
    struct aps_map known = {0};
    for (size_t t = 0; t < search->query->texts.count; t++) {
        struct text *text = &search->texts[t];
        text->size = sets[t].count;
        text->words = APS_NEW(search->arena, struct word *, text->size);
        for (size_t i = 0; i < text->size; i++) {
            text->words[i] = APS_MAP_ENTRY(search->arena, &known, sets[t].items[i], struct word);
            text->words[i]->uses++;
        }
    }
}

static void form_groups(struct search *search, const struct aps_strings *sets)
{
    struct aps_arena *arena = search->arena;
    struct aps_map numbers = {0};
    for (size_t t = 0; t < search->query->texts.count; t++) {
        struct text *text = &search->texts[t];
        struct aps_builder key;
        fprintf(aps_builder_open(&key), "%zu", text->size);
        for (size_t i = 0; i < sets[t].count; i++)
            if (!is_rare(text->words[i]))
                fprintf(key.out, " %s", sets[t].items[i]);
        text->group = aps_map_number(arena, &numbers, aps_builder_close(&key, arena));
    }
}

static int best_first(const void *left, const void *right)
{
    const struct similar_pair *a = left, *b = right;
    int order = aps_compare_sizes(b->shared * a->total, a->shared * b->total);
    if (order == 0)
        order = aps_compare_sizes(a->later, b->later);
    return order ? order : aps_compare_sizes(a->earlier, b->earlier);
}

static void keep_the_best(struct search *search)
{
    struct similar_pairs *pairs = &search->pairs;
    aps_sort(pairs->items, pairs->count, sizeof *pairs->items, best_first);
    if (pairs->count > search->query->most_pairs) {
        pairs->count = search->query->most_pairs;
        search->worst = pairs->items[pairs->count - 1];
    }
}

/* False if the pair is too poor to be among the best. */
static bool offer(struct search *search, struct similar_pair pair)
{
    if (best_first(&pair, &search->worst) > 0)
        return false;
    if (search->query->families[pair.earlier] != search->query->families[pair.later])
        search->pairs.items[search->pairs.count++] = pair;
    if (search->pairs.count == 2 * search->query->most_pairs)
        keep_the_best(search);
    return true;
}

/* Fills in the pair's words, and tells whether it is alike enough. */
static bool measure(const struct search *search, struct similar_pair *pair,
                    const struct group *group, size_t rare_words)
{
    pair->shared = group->shared + rare_words;
    pair->total = search->texts[pair->later].size + group->size - pair->shared;
    return pair->shared > 0 && is_at_least(pair, search->query->least_percent);
}

static void compare_with_group(struct search *search, size_t later, const struct group *group)
{
    struct similar_pair pair = {.later = later};
    if (!measure(search, &pair, group, 0))
        return;
    search->pairs.found += group->texts.count;
    for (size_t i = 0; i < group->texts.count; i++) {
        pair.earlier = group->texts.items[i];
        if (search->texts[pair.earlier].shared == 0 && !offer(search, pair))
            break;
    }
}

static void compare_with_text(struct search *search, size_t later, size_t earlier)
{
    struct text *text = &search->texts[earlier];
    const struct group *group = &search->groups.items[text->group];
    struct similar_pair pair = {.earlier = earlier, .later = later};
    bool was_counted = measure(search, &pair, group, 0);
    if (text->shared > 0 && measure(search, &pair, group, text->shared)) {
        search->pairs.found += !was_counted;
        offer(search, pair);
    }
    text->shared = 0;
}

static void compare_with_earlier(struct search *search, size_t later)
{
    struct word **words = search->texts[later].words, **end = words + search->texts[later].size;
    for (struct word **word = words; word < end; word++) {
        struct indexes holders = (*word)->holders;
        for (size_t i = 0; i < holders.count; i++) {
            if (is_rare(*word))
                search->texts[holders.items[i]].shared++;
            else
                search->groups.items[holders.items[i]].shared++;
        }
    }
    for (size_t i = 0; i < search->groups.count; i++)
        compare_with_group(search, later, &search->groups.items[i]);
    for (struct word **word = words; word < end; word++)
        for (size_t i = 0; is_rare(*word) && i < (*word)->holders.count; i++)
            compare_with_text(search, later, (*word)->holders.items[i]);
    for (size_t i = 0; i < search->groups.count; i++)
        search->groups.items[i].shared = 0;
}

static void enter(struct search *search, size_t index)
{
    const struct text *text = &search->texts[index];
    bool is_first = text->group == search->groups.count;
    if (is_first)
        search->groups.items[search->groups.count++].size = text->size;
    *APS_APPEND(search->arena, search->groups.items[text->group].texts) = index;
    for (size_t i = 0; i < text->size; i++) {
        struct word *word = text->words[i];
        if (is_rare(word) || is_first)
            *APS_APPEND(search->arena, word->holders) = is_rare(word) ? index : text->group;
    }
}

struct similar_pairs find_similar_pairs(struct aps_arena *arena,
                                        const struct similarity_query *query)
{
    struct aps_arena scratch = {0};
    struct search search = {
        .arena = &scratch,
        .query = query,
        .texts = APS_NEW(&scratch, struct text, query->texts.count),
        .groups.items = APS_NEW(&scratch, struct group, query->texts.count),
        .pairs.items = APS_NEW(arena, struct similar_pair, 2 * query->most_pairs),
        .worst = {.shared = 0, .total = 1},
    };
    const struct aps_strings *sets = words_of_each(&scratch, query->texts);
    count_words(&search, sets);
    form_groups(&search, sets);

    /* Texts of one family have the same words, so each such pair is found, and must not count. */
    size_t *family_sizes = APS_NEW(&scratch, size_t, query->texts.count);
    for (size_t i = 0; i < query->texts.count; i++) {
        compare_with_earlier(&search, i);
        enter(&search, i);
        if (search.texts[i].size > 0)
            search.pairs.found -= family_sizes[query->families[i]]++;
    }
    keep_the_best(&search);
    aps_arena_release(&scratch);
    return search.pairs;
}
