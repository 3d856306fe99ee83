#include "mutate/mutation.h"

#include <string.h>

#include "base/number.h"
#include "base/random.h"
#include "base/utf8.h"
#include "ir/placeholder.h"
#include "mutate/value.h"

struct lister {
    struct aps_arena *arena;
    const struct aps_feature *feature;
    struct mutations *mutations;
    const struct aps_survey *survey;
    size_t surveyed; /* how many of the survey's sites have been passed */
};

/* Mutates `part` of the site's `text`, which starts at `text.at`. */
static struct mutation *add(struct lister *lister, struct aps_site site, struct aps_cell text,
                            struct aps_span part)
{
    struct aps_arena *arena = lister->arena;
    struct mutation *mutation = APS_APPEND(arena, *lister->mutations);
    bool whole = part.start == text.text && part.start[part.length] == '\0';

    mutation->id = lister->mutations->count;
    mutation->feature = lister->feature;
    mutation->source = lister->feature->source;
    mutation->at = text.at;
    mutation->site = site;
    mutation->path = aps_site_path(arena, &site);
    mutation->original = whole ? text.text : aps_copy(arena, part);
    mutation->mutated = mutate_value(arena, mutation->path, mutation->original);
    mutation->patch =
        whole ? mutation->mutated : aps_splice(arena, text.text, part, mutation->mutated);
    return mutation;
}

static struct mutation *add_cell(struct lister *lister, struct aps_site site, struct aps_cell cell,
                                 const char *column)
{
    struct mutation *mutation = add(lister, site, cell, aps_span_of(cell.text));
    mutation->column = column;
    mutation->equivalent =
        aps_is_equivalent(&lister->feature->scenarios.items[site.scenario], column);
    mutation->skip = mutation->equivalent ? SKIPPED_AS_EQUIVALENT : NOT_SKIPPED;
    return mutation;
}

void list_example_mutations(struct aps_arena *arena, const struct aps_feature *feature,
                            struct mutations *mutations)
{
    struct lister lister = {.arena = arena, .feature = feature, .mutations = mutations};
    for (struct aps_execution execution = {.feature = feature}; aps_next_execution(&execution);) {
        const struct aps_example *example = execution.example;
        for (size_t i = 0; i < example->columns.count; i++) {
            struct aps_site site = {
                .kind = APS_SITE_CELL,
                .scenario = execution.scenario_index,
                .row = execution.example_index,
                .key = example->columns.items[i].text,
            };
            add_cell(&lister, site, example->values[i], site.key);
        }
    }
}

static const struct aps_site *take_surveyed(struct lister *lister, struct aps_site step,
                                            enum aps_site_kind kind)
{
    if (lister->surveyed == lister->survey->sites.count)
        return NULL;
    const struct aps_site *next = &lister->survey->sites.items[lister->surveyed];
    if (next->scenario != step.scenario || next->step != step.step || next->kind != kind)
        return NULL;
    lister->surveyed++;
    return next;
}

/* Each `Examples:` section may have other columns, so the first row of each is asked. */
static bool holds_placeholder(const struct lister *lister, size_t scenario, const char *text)
{
    const struct aps_scenario *outline = &lister->feature->scenarios.items[scenario];
    for (size_t row = 0; strchr(text, '<') && row < outline->examples.count; row++) {
        struct aps_execution execution = aps_execution_at(lister->feature, scenario, row);
        bool opens_block = row == 0 || execution.example[-1].block != execution.example->block;
        if (opens_block && aps_text_names(&execution, text, NULL))
            return true;
    }
    return false;
}

static void add_arguments(struct lister *lister, struct aps_site where,
                          const struct aps_feature_step *step)
{
    for (const struct aps_site *site; (site = take_surveyed(lister, where, APS_SITE_ARGUMENT));) {
        if (site->start + site->length > strlen(step->text))
            continue;
        struct aps_span part = {step->text + site->start, site->length};
        struct mutation *mutation =
            add(lister, *site, (struct aps_cell){step->text, step->text_at}, part);
        mutation->at.column += (int)aps_utf8_count(aps_span_between(step->text, part.start));
        mutation->site.length = strlen(mutation->mutated);
    }
}

static void add_row(struct lister *lister, struct aps_site site, struct aps_table table,
                    bool has_header)
{
    site.kind = APS_SITE_TABLE_CELL;
    for (site.column = 0; site.column < table.items[site.row].count; site.column++) {
        struct aps_cell cell = table.items[site.row].items[site.column];
        if (holds_placeholder(lister, site.scenario, cell.text))
            continue;
        struct mutation *mutation =
            add_cell(lister, site, cell, table.items[0].items[site.column].text);
        mutation->is_header = has_header && site.row == 0;
        if (!has_header)
            mutation->column = NULL;
    }
}

/* One line that is not blank, less its indentation, so that nothing but the value changes. */
static void add_doc_string(struct lister *lister, struct aps_site site,
                           const struct aps_doc_string *doc)
{
    if (!doc->text || holds_placeholder(lister, site.scenario, doc->text))
        return;
    site.kind = APS_SITE_DOC_STRING;
    const char *path = aps_site_path(lister->arena, &site);
    struct aps_random random = {aps_hash(aps_hash(APS_HASH_START, path), doc->text)};
    struct aps_span rest = aps_span_of(doc->text), line, chosen = {doc->text, 0};
    struct aps_position at = doc->lines.items[0];

    for (size_t index = 0, candidates = 0; aps_span_cut(&rest, '\n', &line); index++) {
        struct aps_span trimmed = aps_trim(line);
        if (trimmed.length == 0 || aps_random_below(&random, ++candidates) != 0)
            continue;
        chosen = trimmed;
        at = doc->lines.items[index];
        at.column += (int)aps_utf8_count(aps_span_between(line.start, trimmed.start));
    }
    add(lister, site, (struct aps_cell){doc->text, at}, chosen);
}

static void add_step(struct lister *lister, struct aps_site site,
                     const struct aps_feature_step *step)
{
    add_arguments(lister, site, step);
    bool has_header = take_surveyed(lister, site, APS_SITE_TABLE_CELL);
    for (struct aps_site row = site; ++row.row < step->table.count;)
        add_row(lister, row, step->table, has_header);
    add_doc_string(lister, site, &step->doc_string);
}

static void add_first_row(struct lister *lister, struct aps_site site,
                          const struct aps_feature_step *step)
{
    while (take_surveyed(lister, site, APS_SITE_ARGUMENT))
        continue;
    bool has_header = take_surveyed(lister, site, APS_SITE_TABLE_CELL);
    if (step->table.count)
        add_row(lister, site, step->table, has_header);
}

void list_step_mutations(struct aps_arena *arena, const struct aps_feature *feature,
                         const struct aps_survey *survey, enum step_part part,
                         struct mutations *mutations)
{
    struct lister lister = {arena, feature, mutations, survey, 0};
    for (size_t i = 0; i < feature->scenarios.count; i++) {
        struct aps_steps steps = feature->scenarios.items[i].steps;
        for (size_t j = 0; j < steps.count; j++)
            (part == FIRST_ROWS ? add_first_row : add_step)(
                &lister, (struct aps_site){.scenario = i, .step = j}, &steps.items[j]);
    }
}

const char *mutation_description(struct aps_arena *arena, const struct mutation *mutation)
{
    return aps_format(arena, "%s: %s -> %s", mutation->path, mutation->original, mutation->mutated);
}

const char *mutation_id(struct aps_arena *arena, const struct mutation *mutation)
{
    return aps_format(arena, "%c%zu", mutation->is_probed ? 'p' : 'm', mutation->id);
}

static bool id_named(char letter, const char *name, size_t *id)
{
    uint64_t number;
    if (name[0] != letter || !aps_to_natural(aps_span_of(name + 1), &number))
        return false;
    *id = (size_t)number;
    return true;
}

bool mutation_id_named(const char *name, size_t *id)
{
    return id_named('m', name, id);
}

bool probed_id_named(const char *name, size_t *id)
{
    return id_named('p', name, id);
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
