#include "mutate/mutation.h"

#include <string.h>

#include "base/number.h"
#include "base/random.h"
#include "base/utf8.h"
#include "mutate/finder.h"
#include "mutate/rules.h"

struct lister {
    struct aps_arena *arena;
    struct mutations *mutations;
};

/* One line that is not blank, less its indentation, so that nothing but the value changes. */
static struct aps_span choose_line(struct mutation *mutation)
{
    const struct aps_doc_string *doc =
        &aps_site_step(mutation->feature, &mutation->site)->doc_string;
    struct aps_random random = {aps_hash(aps_hash(APS_HASH_START, mutation->path), doc->text)};
    struct aps_span rest = aps_span_of(doc->text), line, chosen = {doc->text, 0};

    for (size_t index = 0, candidates = 0; aps_span_cut(&rest, '\n', &line); index++) {
        struct aps_span trimmed = aps_trim(line);
        if (trimmed.length == 0 || aps_random_below(&random, ++candidates) != 0)
            continue;
        chosen = trimmed;
        mutation->at = doc->lines.items[index];
        mutation->at.column += (int)aps_utf8_count(aps_span_between(line.start, trimmed.start));
    }
    return chosen;
}

static void mutate(struct aps_arena *arena, struct mutation *mutation)
{
    struct aps_site *site = &mutation->site;
    const char *text = *aps_site_text(mutation->feature, site);
    struct aps_span part = {text + site->start, site->length};
    if (site->kind == APS_SITE_DOC_STRING) {
        part = choose_line(mutation);
        mutation->original = aps_copy(arena, part);
    }
    mutation->mutated =
        mutate_value(arena, mutation->feature->dialect, mutation->path, mutation->original);
    bool is_whole = mutation->original == text;
    mutation->patch =
        is_whole ? mutation->mutated : aps_splice(arena, text, part, mutation->mutated);
    if (site->kind == APS_SITE_ARGUMENT)
        site->length = strlen(mutation->mutated);
}

static void add_mutation(void *context, struct mutation value, const char *heading)
{
    struct lister *lister = context;
    const struct aps_scenario *scenario = scenario_of(&value);
    if (is_label(&value))
        value.skip = SKIPPED_AS_LABEL;
    else if ((heading && aps_is_equivalent(scenario, heading)) ||
             aps_is_exempt(scenario, heading, value.original, "all"))
        value.skip = SKIPPED_AS_EQUIVALENT;
    value.is_round_trip = value.site.kind == APS_SITE_CELL &&
                          step_naming(&value, true) != APS_NO_STEP &&
                          step_naming(&value, false) != APS_NO_STEP;
    value.id = lister->mutations->count + 1;
    mutate(lister->arena, &value);
    *APS_APPEND(lister->arena, *lister->mutations) = value;
}

void list_example_mutations(struct aps_arena *arena, const struct aps_feature *feature,
                            struct mutations *mutations)
{
    struct lister lister = {arena, mutations};
    struct finder finder = {arena, feature, NULL, 0, add_mutation, &lister};
    for (size_t i = 0; i < feature->scenarios.count; i++)
        find_example_values(&finder, i);
}

void list_step_mutations(struct aps_arena *arena, const struct aps_feature *feature,
                         const struct aps_survey *survey, enum step_part part,
                         struct mutations *mutations)
{
    struct lister lister = {arena, mutations};
    struct finder finder = {arena,        feature, survey->sites.items, survey->sites.count,
                            add_mutation, &lister};
    for (size_t i = 0; i < feature->scenarios.count; i++)
        for (size_t j = 0; j < feature->scenarios.items[i].steps.count; j++)
            find_step_values(&finder, (struct aps_site){.scenario = i, .step = j}, part);
}

const char *mutation_description(struct aps_arena *arena, const struct mutation *mutation)
{
    return aps_format(arena, "%s: %s -> %s", mutation->path, mutation->original, mutation->mutated);
}

const char *mutation_id(struct aps_arena *arena, const struct mutation *mutation)
{
    if (mutation->function)
        return aps_format(arena, "s%zu", mutation->id);
    return aps_format(arena, "%c%zu", mutation->is_probed ? 'p' : 'm', mutation->id);
}

bool id_named(char letter, const char *name, size_t *id)
{
    uint64_t number;
    if (name[0] != letter || !aps_to_natural(aps_span_of(name + 1), &number))
        return false;
    *id = (size_t)number;
    return true;
}

/* Whether each comma has one space after it, and none before. */
static bool has_portable_spacing(const char *list)
{
    for (const char *comma = list; (comma = strchr(comma, ',')); comma++) {
        bool space_before = comma - list >= 2 && comma[-1] == ' ' && comma[-2] != ',';
        if (space_before || comma[1] != ' ' || comma[2] == ' ')
            return false;
    }
    return true;
}

/* A report that was read back has no feature, but no other rule changes the spacing. */
bool mutation_respaces_list(const struct mutation *mutation)
{
    if (mutation->is_probed || (mutation->feature && mutation->feature->dialect != APS_PORTABLE))
        return false;
    return !has_portable_spacing(mutation->original) && strchr(mutation->mutated, ',') &&
           has_portable_spacing(mutation->mutated);
}
