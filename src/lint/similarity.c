/*
 * Each text is compared with all before it. To count shared words quickly, a word is kept in one
 * of two ways. The 64 that split the texts most evenly are bits of a mask. Each other word lists
 * the texts that have it or, if that is shorter, those that lack it.
 */
#include "lint/similarity.h"

#include <string.h>

#include "lint/words.h"

enum { MASK_BITS = 64 };

struct use {
    const char *word;
    size_t text;
};

/* The uses of one word, in the order of the texts. */
struct word {
    const struct use *uses;
    size_t count;
    size_t minority; /* how many texts have it, or lack it if those are fewer */
};

/* Each item is a rising list of texts, ended by END_OF_LIST. */
struct lists {
    const uint32_t **items;
    size_t count;
};

#define END_OF_LIST UINT32_MAX

struct profile {
    size_t size; /* its words */
    uint64_t mask;
    struct lists rare;   /* for each of its rare words, who has it */
    struct lists common; /* for each of its common words, who lacks it */
};

struct search {
    const struct similarity_query *query;
    struct profile *profiles;
    int32_t *balance;           /* for each earlier text: rare words shared, less common ones not */
    struct similar_pairs pairs; /* with room for twice as many as are wanted */
    struct similar_pair worst;  /* once too many were found, a pair must be better than this */
};

static int by_word_then_text(const void *left, const void *right)
{
    const struct use *a = left, *b = right;
    int order = strcmp(a->word, b->word);
    return order ? order : aps_compare_sizes(a->text, b->text);
}

static int costliest_first(const void *left, const void *right)
{
    const struct word *a = left, *b = right;
    return aps_compare_sizes(b->minority, a->minority);
}

static const uint32_t *list_users(struct aps_arena *arena, struct word word)
{
    uint32_t *list = APS_NEW(arena, uint32_t, word.count + 1);
    for (size_t i = 0; i < word.count; i++)
        list[i] = (uint32_t)word.uses[i].text;
    list[word.count] = END_OF_LIST;
    return list;
}

static const uint32_t *list_others(struct aps_arena *arena, const uint32_t *users, size_t count)
{
    uint32_t *list = APS_NEW(arena, uint32_t, count + 1);
    for (uint32_t text = 0, filled = 0; filled < count; text++) {
        if (*users == text)
            users++;
        else
            list[filled++] = text;
    }
    list[count] = END_OF_LIST;
    return list;
}

static void add_word(struct aps_arena *arena, struct profile *profiles, struct word word,
                     size_t rank)
{
    const uint32_t *users = list_users(arena, word);
    const uint32_t *others = NULL;
    if (word.minority < word.count)
        others = list_others(arena, users, word.minority);

    for (size_t i = 0; i < word.count; i++) {
        struct profile *profile = &profiles[users[i]];
        profile->size++;
        if (rank < MASK_BITS)
            profile->mask |= UINT64_C(1) << rank;
        else if (others)
            *APS_APPEND(arena, profile->common) = others;
        else
            *APS_APPEND(arena, profile->rare) = users;
    }
}

static struct profile *make_profiles(struct aps_arena *arena, struct aps_strings texts)
{
    const struct aps_strings *sets = words_of_each(arena, texts);
    APS_LIST(struct use) uses = {0};
    for (size_t text = 0; text < texts.count; text++)
        for (size_t i = 0; i < sets[text].count; i++)
            *APS_APPEND(arena, uses) = (struct use){sets[text].items[i], text};
    aps_sort(uses.items, uses.count, sizeof *uses.items, by_word_then_text);

    APS_LIST(struct word) words = {0};
    for (size_t i = 0; i < uses.count; i++) {
        if (i == 0 || strcmp(uses.items[i - 1].word, uses.items[i].word) != 0)
            APS_APPEND(arena, words)->uses = &uses.items[i];
        struct word *word = &words.items[words.count - 1];
        word->count++;
        word->minority = 2 * word->count > texts.count ? texts.count - word->count : word->count;
    }
    aps_sort(words.items, words.count, sizeof *words.items, costliest_first);

    struct profile *profiles = APS_NEW(arena, struct profile, texts.count);
    for (size_t rank = 0; rank < words.count; rank++)
        add_word(arena, profiles, words.items[rank], rank);
    return profiles;
}

static bool is_more_alike(const struct similar_pair *a, const struct similar_pair *b)
{
    return a->shared * b->total > b->shared * a->total;
}

static int best_first(const void *left, const void *right)
{
    const struct similar_pair *a = left, *b = right;
    int order = is_more_alike(b, a) - is_more_alike(a, b);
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

static void add_to_listed(int32_t *counts, size_t end, struct lists lists, int32_t change)
{
    for (size_t i = 0; i < lists.count; i++)
        for (const uint32_t *text = lists.items[i]; *text < end; text++)
            counts[*text] += change;
}

static void compare_with_earlier(struct search *search, size_t later)
{
    const struct similarity_query *query = search->query;
    const struct profile *profile = &search->profiles[later];
    memset(search->balance, 0, later * sizeof *search->balance);
    add_to_listed(search->balance, later, profile->rare, +1);
    add_to_listed(search->balance, later, profile->common, -1);

    for (size_t earlier = 0; earlier < later; earlier++) {
        const struct profile *other = &search->profiles[earlier];
        int32_t listed = (int32_t)profile->common.count + search->balance[earlier];
        size_t shared = (size_t)listed + (size_t)__builtin_popcountll(profile->mask & other->mask);
        struct similar_pair pair = {earlier, later, shared, profile->size + other->size - shared};
        if (shared == 0 || !is_at_least(&pair, query->least_percent) ||
            query->families[earlier] == query->families[later])
            continue;
        search->pairs.found++;
        if (!is_more_alike(&pair, &search->worst))
            continue;
        search->pairs.items[search->pairs.count++] = pair;
        if (search->pairs.count == 2 * query->most_pairs)
            keep_the_best(search);
    }
}

struct similar_pairs find_similar_pairs(struct aps_arena *arena,
                                        const struct similarity_query *query)
{
    struct aps_arena scratch = {0};
    struct search search = {
        .query = query,
        .profiles = make_profiles(&scratch, query->texts),
        .balance = APS_NEW(&scratch, int32_t, query->texts.count),
        .pairs.items = APS_NEW(arena, struct similar_pair, 2 * query->most_pairs),
        .worst = {.shared = 0, .total = 1},
    };
    for (size_t later = 1; later < query->texts.count; later++)
        compare_with_earlier(&search, later);
    keep_the_best(&search);
    aps_arena_release(&scratch);
    return search.pairs;
}
