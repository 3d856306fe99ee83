/* Follows the feature's values into the handlers: the mutated one always, and all in a trace. */
#include <string.h>

#include "base/random.h"
#include "runtime/adapters/libraries.h"
#include "runtime/execute/run.h"

struct usage {
    enum aps_use_kind kind;
    const char *name, *probes;
};

static struct aps_site site_in_step(const struct aps_run *run, enum aps_site_kind kind)
{
    struct aps_site site = aps_site_of_step(&run->task->execution, run->current.step_index);
    site.kind = kind;
    return site;
}

static struct aps_value whole_text(struct aps_run *run, struct aps_site site,
                                   const char *const *template)
{
    struct aps_expansion expansion = aps_expand(&run->arena, &run->task->execution, template);
    return (struct aps_value){site, expansion, aps_span_of(expansion.text), expansion.text};
}

struct aps_value aps_argument_value(const struct aps_run *run, size_t index,
                                    const struct aps_argument *argument)
{
    struct aps_value value = {site_in_step(run, APS_SITE_ARGUMENT), run->current.binding.expansion,
                              argument->span, argument->text};
    value.site.column = index;
    return value;
}

struct aps_value aps_example_cell_value(const struct aps_run *run, const struct aps_cell *cell)
{
    const struct aps_execution *execution = &run->task->execution;
    struct aps_site site = {
        .kind = APS_SITE_CELL,
        .scenario = execution->scenario_index,
        .row = execution->example_index,
        .key = execution->example->columns.items[cell - execution->example->values].text,
    };
    struct aps_expansion itself = {.template = &cell->text, .text = cell->text};
    return (struct aps_value){site, itself, aps_span_of(cell->text), cell->text};
}

struct aps_value aps_table_cell_value(struct aps_run *run, size_t row, size_t column)
{
    struct aps_site site = site_in_step(run, APS_SITE_TABLE_CELL);
    site.row = row;
    site.column = column;
    return whole_text(run, site, &run->current.binding.step->table.items[row].items[column].text);
}

struct aps_value aps_doc_string_value(struct aps_run *run)
{
    return whole_text(run, site_in_step(run, APS_SITE_DOC_STRING),
                      &run->current.binding.step->doc_string.text);
}

static bool insert(uint64_t *hashes, size_t capacity, uint64_t hash)
{
    size_t at = (size_t)(hash >> 1) % capacity;
    while (hashes[at] && hashes[at] != hash)
        at = (at + 1) % capacity;
    bool is_new = !hashes[at];
    hashes[at] = hash;
    return is_new;
}

static bool is_first_time(struct aps_run *run, const struct aps_site *site, struct usage usage)
{
    struct aps_seen *seen = &run->seen;
    if (2 * seen->count >= seen->capacity) {
        struct aps_seen larger = {NULL, seen->count, 2 * seen->capacity + 31};
        larger.hashes = APS_NEW(&run->arena, uint64_t, larger.capacity);
        for (size_t i = 0; i < seen->capacity; i++)
            if (seen->hashes[i])
                insert(larger.hashes, larger.capacity, seen->hashes[i]);
        *seen = larger;
    }
    char numbers[128];
    snprintf(numbers, sizeof numbers, "%d %d %zu %zu %zu", (int)usage.kind, (int)site->kind,
             run->current.step_index, site->row, site->column);
    const char *const texts[] = {numbers, usage.name, usage.probes, site->key ? site->key : ""};
    uint64_t hash = APS_HASH_START;
    for (size_t i = 0; i < APS_COUNT(texts); i++)
        hash = aps_hash(hash, texts[i]);

    bool is_new = insert(seen->hashes, seen->capacity, hash | 1);
    seen->count += is_new;
    return is_new;
}

static bool is_wanted(const struct aps_run *run, struct usage usage)
{
    return run->task->wants_trace || (usage.kind == APS_USE_EXEMPTED && !run->task->changes.count);
}

static void log_use(struct aps_run *run, struct aps_site site, struct usage usage)
{
    if (!is_wanted(run, usage) || !is_first_time(run, &site, usage))
        return;
    aps_log_add(run->log, &(struct aps_event){
                              .kind = APS_VALUE_USED,
                              .use = {usage.kind, run->current.step_index, site},
                              .name = aps_span_of(usage.name),
                              .text = aps_span_of(usage.probes),
                              .file = aps_span_of(site.key ? site.key : ""),
                          });
}

static void log_placeholders(struct aps_run *run, const struct aps_expansion *expansion,
                             struct aps_span part, struct usage usage)
{
    for (size_t i = 0; i < expansion->substitutions.count; i++) {
        const struct aps_substitution *made = &expansion->substitutions.items[i];
        if (aps_expansion_holds(expansion, part, made))
            log_use(run, aps_example_cell_value(run, made->value).site, usage);
    }
}

/* An argument is a value of its own only if no placeholder made any of it. */
static void log_value(struct aps_run *run, struct aps_value value, struct usage usage)
{
    if (!is_wanted(run, usage))
        return;
    log_placeholders(run, &value.expansion, value.part, usage);
    if (value.site.kind == APS_SITE_ARGUMENT) {
        struct aps_span whole = run->current.binding.arguments.items[value.site.column].span;
        value.site.length = whole.length;
        if (!aps_expansion_origin(&value.expansion, whole, &value.site.start))
            return;
    }
    log_use(run, value.site, usage);
}

void aps_note_mutant_read(struct aps_run *run)
{
    if (run->logged_mutant_read)
        return;
    run->logged_mutant_read = true;
    aps_poll_libraries(run); /* a failure of theirs must be logged before the read */
    aps_log_add(run->log, &(struct aps_event){.kind = APS_MUTANT_READ});
}

const char *aps_read_value(struct aps_run *run, struct aps_value value, const char *name)
{
    if (aps_expansion_shows(&value.expansion, value.part, &run->watch))
        aps_note_mutant_read(run);
    log_value(run, value, (struct usage){APS_USE_READ, name, ""});
    return value.text;
}

const char *aps_read_step_text(struct aps_run *run)
{
    const struct aps_binding *binding = &run->current.binding;
    struct aps_span text = aps_span_of(binding->expansion.text);
    struct usage usage = {APS_USE_READ, "$text", ""};
    if (aps_expansion_shows(&binding->expansion, text, &run->watch))
        aps_note_mutant_read(run);
    log_placeholders(run, &binding->expansion, text, usage);
    for (size_t i = 0; i < binding->arguments.count; i++)
        if (binding->arguments.items[i].text)
            log_value(run, aps_argument_value(run, i, &binding->arguments.items[i]), usage);
    return text.start;
}

void aps_note_rows_read(struct aps_run *run)
{
    const struct aps_feature_step *step = run->current.binding.step;
    if (step == run->watched_table)
        aps_note_mutant_read(run);
    if (step->table.count)
        log_use(run, site_in_step(run, APS_SITE_TABLE), (struct usage){APS_USE_READ, "$table", ""});
}

void aps_note_binding(struct aps_run *run)
{
    const struct aps_binding *binding = &run->current.binding;
    const struct aps_expansion *expansion = &binding->expansion;
    if ((binding->tried_patterns || expansion->template == run->watch.text) &&
        aps_expansion_shows(expansion, aps_span_of(expansion->text), &run->watch))
        aps_log_add(run->log, &(struct aps_event){.kind = APS_MUTANT_MATCHED});

    for (size_t i = 0; run->task->wants_trace && i < binding->arguments.count; i++)
        if (binding->arguments.items[i].text)
            log_value(run, aps_argument_value(run, i, &binding->arguments.items[i]),
                      (struct usage){APS_USE_GIVEN, aps_format(&run->arena, "$%zu", i + 1), ""});
}

void aps_exempt_value(struct aps_run *run, struct aps_value value, const char *name,
                      const char *probes)
{
    log_value(run, value, (struct usage){APS_USE_EXEMPTED, name, probes});
}

void aps_exempt_rows(struct aps_run *run, const char *probes)
{
    log_use(run, site_in_step(run, APS_SITE_TABLE),
            (struct usage){APS_USE_EXEMPTED, "$table", probes});
}
