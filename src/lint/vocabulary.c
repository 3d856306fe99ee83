#include "lint/vocabulary.h"

#include <string.h>

#include "base/map.h"
#include "ir/placeholder.h"
#include "lint/similarity.h"

/* Pairs grow with the square of the steps, and each lists all its places. These bound a report. */
enum { MOST_PAIRS = 10000, MOST_LISTED_PLACES = 100000 };

enum { SYNONYM_PERCENT = 45, NEAR_PERCENT = 72 };

const char *finding_kind_name(enum finding_kind kind)
{
    static const char *const names[] = {
        [DUPLICATE_IN_SCENARIO] = "duplicate-in-scenario", [EXACT_DUPLICATE] = "exact-duplicate",
        [PLACEHOLDER_VARIANT] = "placeholder-variant",     [NEAR_DUPLICATE] = "near-duplicate",
        [POSSIBLE_SYNONYM] = "possible-synonym",
    };
    return names[kind];
}

static const char *shape_of(struct aps_arena *arena, const struct occurrence *occurrence)
{
    const struct aps_feature *feature = occurrence->feature;
    const struct aps_example *row = &(struct aps_example){0};
    if (occurrence->site.section == APS_IN_SCENARIO)
        row = aps_execution_at(feature, occurrence->site.scenario, 0).example;

    struct aps_builder shape;
    struct aps_placeholder found;
    FILE *out = aps_builder_open(&shape);
    const char *done = occurrence->step->text;
    for (const char *rest = done; aps_next_placeholder(&rest, feature->dialect, row, &found);
         done = rest)
        fprintf(out, "%.*s%c", (int)(found.whole.start - done), done, PLACEHOLDER_MARK);
    fputs(done, out);
    return aps_builder_close(&shape, arena);
}

/* `numbers` has each text's place among the phrases. */
static void add_steps(struct vocabulary *vocabulary, struct aps_map *numbers,
                      const struct aps_feature *feature, struct aps_steps steps,
                      struct aps_site site)
{
    struct aps_arena *arena = vocabulary->arena;
    site.kind = APS_SITE_STEP;
    for (site.step = 0; site.step < steps.count; site.step++) {
        const struct aps_feature_step *step = &steps.items[site.step];
        struct occurrence next = {feature, step, site, vocabulary->occurrence_count++};
        size_t number = aps_map_number(arena, numbers, step->text);
        if (number == vocabulary->phrases.count)
            *APS_APPEND(arena, vocabulary->phrases) =
                (struct phrase){.text = step->text, .shape = shape_of(arena, &next)};
        *APS_APPEND(arena, vocabulary->phrases.items[number]) = next;
    }
}

void vocabulary_collect(struct vocabulary *vocabulary, const struct aps_feature *const *features,
                        size_t count)
{
    struct aps_map numbers = {0};
    for (size_t f = 0; f < count; f++) {
        const struct aps_feature *feature = features[f];
        add_steps(vocabulary, &numbers, feature, feature->background,
                  (struct aps_site){.section = APS_IN_BACKGROUND});
        for (size_t i = 0; i < feature->rules.count; i++)
            add_steps(vocabulary, &numbers, feature, feature->rules.items[i].background,
                      (struct aps_site){.section = APS_IN_RULE, .rule = i});
        for (size_t i = 0; i < feature->scenarios.count; i++)
            add_steps(vocabulary, &numbers, feature, feature->scenarios.items[i].steps,
                      (struct aps_site){.section = APS_IN_SCENARIO, .scenario = i});
    }
}

static struct finding *add_finding(struct vocabulary *vocabulary, enum finding_kind kind,
                                   const struct phrase *members, size_t count)
{
    struct finding *finding = APS_APPEND(vocabulary->arena, vocabulary->findings);
    finding->kind = kind;
    for (size_t i = 0; i < count; i++)
        *APS_APPEND(vocabulary->arena, finding->members) = members[i];
    return finding;
}

static int by_first_occurrence(const void *left, const void *right)
{
    const struct finding *a = left, *b = right;
    return aps_compare_sizes(a->members.items->items->order, b->members.items->items->order);
}

/* In one scenario, or in one background. */
static bool are_neighbours(const struct occurrence *a, const struct occurrence *b)
{
    return a->order - a->site.step == b->order - b->site.step;
}

static void find_repeats(struct vocabulary *vocabulary, const struct phrase *phrase)
{
    struct phrase part = *phrase;
    for (size_t first = 0; first < phrase->count; first += part.count) {
        part.items = phrase->items + first;
        part.count = 1;
        while (first + part.count < phrase->count &&
               are_neighbours(part.items, part.items + part.count))
            part.count++;
        if (part.count > 1)
            add_finding(vocabulary, DUPLICATE_IN_SCENARIO, &part, 1);
    }
}

void vocabulary_find_duplicates(struct vocabulary *vocabulary, bool include_exact)
{
    struct phrases phrases = vocabulary->phrases;
    for (size_t i = 0; i < phrases.count; i++)
        find_repeats(vocabulary, &phrases.items[i]);
    aps_sort(vocabulary->findings.items, vocabulary->findings.count, sizeof(struct finding),
             by_first_occurrence);

    for (size_t i = 0; include_exact && i < phrases.count; i++)
        if (phrases.items[i].count > 1)
            add_finding(vocabulary, EXACT_DUPLICATE, &phrases.items[i], 1);
}

/* Returns a number for each phrase, which those of one shape share. */
static const size_t *find_variants(struct vocabulary *vocabulary)
{
    struct aps_arena *arena = vocabulary->arena;
    struct phrases phrases = vocabulary->phrases;
    struct phrases *members = APS_NEW(arena, struct phrases, phrases.count);
    size_t *families = APS_NEW(arena, size_t, phrases.count);
    struct aps_map numbers = {0};
    for (size_t i = 0; i < phrases.count; i++) {
        families[i] = aps_map_number(arena, &numbers, phrases.items[i].shape);
        *APS_APPEND(arena, members[families[i]]) = phrases.items[i];
    }
    for (size_t i = 0; i < numbers.count; i++)
        if (members[i].count > 1)
            add_finding(vocabulary, PLACEHOLDER_VARIANT, members[i].items, members[i].count);
    return families;
}

void vocabulary_find_similar(struct vocabulary *vocabulary)
{
    struct phrases phrases = vocabulary->phrases;
    struct similarity_query query = {
        .families = find_variants(vocabulary),
        .least_percent = SYNONYM_PERCENT,
        .most_pairs = MOST_PAIRS,
    };
    for (size_t i = 0; i < phrases.count; i++) {
        char *text = aps_copy_text(vocabulary->arena, phrases.items[i].shape);
        for (char *mark = text; (mark = strchr(mark, PLACEHOLDER_MARK));)
            *mark = ' ';
        aps_strings_add(vocabulary->arena, &query.texts, text);
    }

    struct similar_pairs pairs = find_similar_pairs(vocabulary->arena, &query);
    size_t listed = 0;
    for (size_t places = 0; listed < pairs.count && places < MOST_LISTED_PLACES; listed++) {
        const struct similar_pair *pair = &pairs.items[listed];
        struct phrase members[] = {phrases.items[pair->earlier], phrases.items[pair->later]};
        enum finding_kind kind =
            is_at_least(pair, NEAR_PERCENT) ? NEAR_DUPLICATE : POSSIBLE_SYNONYM;
        add_finding(vocabulary, kind, members, APS_COUNT(members))->score =
            (double)pair->shared / (double)pair->total;
        places += members[0].count + members[1].count;
    }
    vocabulary->omitted = pairs.found - listed;
}

void vocabulary_note_omitted(const struct vocabulary *vocabulary, const char *subject)
{
    if (vocabulary->omitted)
        aps_note(&(struct aps_diagnostics){.path = subject}, APS_NOWHERE,
                 "only the most similar pairs of steps are listed, and %zu more are left out",
                 vocabulary->omitted);
}
