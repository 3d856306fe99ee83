#include "runtime/execute/uses.h"

#include <string.h>

#include "runtime/execute/libraries.h"

enum { LONGEST_KEY = 1024 };

struct usage {
    enum aps_use_kind kind;
    const char *name, *probes;
    enum aps_reading reading;
};

static struct aps_site site_in_step(const struct aps_executor *run, enum aps_site_kind kind)
{
    struct aps_site site = aps_site_of_step(&run->task->execution, run->current.step_index);
    site.kind = kind;
    return site;
}

static struct aps_value whole_text(struct aps_executor *run, struct aps_site site,
                                   const char *const *template)
{
    struct aps_expansion expansion = {.template = template, .text = *template};
    if (strchr(*template, '<')) /* a large table is read in place */
        expansion = aps_expand(&run->arena, &run->task->execution, template);
    return (struct aps_value){site, expansion, aps_span_of(expansion.text), expansion.text};
}

struct aps_value aps_argument_value(const struct aps_executor *run, size_t index,
                                    const struct aps_argument *argument)
{
    struct aps_value value = {site_in_step(run, APS_SITE_ARGUMENT), run->current.binding.expansion,
                              argument->span, argument->text};
    value.site.column = index;
    return value;
}

struct aps_value aps_example_cell_value(const struct aps_executor *run, const struct aps_cell *cell)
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

struct aps_value aps_table_cell_value(struct aps_executor *run, size_t row, size_t column)
{
    struct aps_site site = site_in_step(run, APS_SITE_TABLE_CELL);
    site.row = row;
    site.column = column;
    return whole_text(run, site, &run->current.binding.step->table.items[row].items[column].text);
}

struct aps_value aps_doc_string_value(struct aps_executor *run)
{
    return whole_text(run, site_in_step(run, APS_SITE_DOC_STRING),
                      &run->current.binding.step->doc_string.text);
}

static bool is_first_time(struct aps_executor *run, const struct aps_site *site, struct usage usage)
{
    char key[LONGEST_KEY];
    snprintf(key, sizeof key, "%d %d %d %zu %zu %zu %s\n%s\n%s", (int)usage.kind,
             (int)usage.reading, (int)site->kind, run->current.step_index, site->row, site->column,
             usage.name, usage.probes, site->key ? site->key : "");
    bool is_cut = strlen(key) + 1 == sizeof key; /* and so may stand for several uses */
    return is_cut || aps_map_add(&run->arena, &run->logged_uses, key);
}

bool aps_wants_exemptions(const struct aps_executor *run)
{
    return run->task->wants_trace || !run->task->changes.count;
}

static bool is_wanted(const struct aps_executor *run, struct usage usage)
{
    return usage.kind == APS_USE_EXEMPTED ? aps_wants_exemptions(run) : run->task->wants_trace;
}

static void log_use(struct aps_executor *run, struct aps_site site, struct usage usage)
{
    if (!is_wanted(run, usage) || !is_first_time(run, &site, usage))
        return;
    aps_log_add(run->log, &(struct aps_event){
                              .kind = APS_VALUE_USED,
                              .use = {usage.kind, run->current.step_index, site, usage.reading},
                              .name = aps_span_of(usage.name),
                              .text = aps_span_of(usage.probes),
                              .file = aps_span_of(site.key ? site.key : ""),
                          });
}

static void log_placeholders(struct aps_executor *run, const struct aps_expansion *expansion,
                             struct aps_span part, struct usage usage)
{
    for (size_t i = 0; i < expansion->substitutions.count; i++) {
        const struct aps_substitution *made = &expansion->substitutions.items[i];
        if (aps_expansion_holds(expansion, part, made))
            log_use(run, aps_example_cell_value(run, made->value).site, usage);
    }
}

/* An argument is a value of its own only if no placeholder made any of it. */
static void log_value(struct aps_executor *run, struct aps_value value, struct usage usage)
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

void aps_note_mutant_read(struct aps_executor *run)
{
    if (run->logged_mutant_read)
        return;
    run->logged_mutant_read = true;
    aps_poll_libraries(); /* a failure of theirs must be logged before the read */
    aps_log_add(run->log, &(struct aps_event){.kind = APS_MUTANT_READ});
}

const char *aps_read_value(struct aps_executor *run, struct aps_value value, const char *name,
                           enum aps_reading reading)
{
    if (aps_expansion_shows(&value.expansion, value.part, &run->watch))
        aps_note_mutant_read(run);
    log_value(run, value, (struct usage){APS_USE_READ, name, "", reading});
    return value.text;
}

const char *aps_read_step_text(struct aps_executor *run)
{
    const struct aps_binding *binding = &run->current.binding;
    struct aps_span text = aps_span_of(binding->expansion.text);
    struct usage usage = {APS_USE_READ, "$text", "", APS_AS_TEXT};
    if (aps_expansion_shows(&binding->expansion, text, &run->watch))
        aps_note_mutant_read(run);
    log_placeholders(run, &binding->expansion, text, usage);
    for (size_t i = 0; i < binding->arguments.count; i++)
        if (binding->arguments.items[i].text)
            log_value(run, aps_argument_value(run, i, &binding->arguments.items[i]), usage);
    return text.start;
}

void aps_note_rows_read(struct aps_executor *run)
{
    const struct aps_feature_step *step = run->current.binding.step;
    if (step == run->watched_table)
        aps_note_mutant_read(run);
    if (step->table.count)
        log_use(run, site_in_step(run, APS_SITE_TABLE),
                (struct usage){APS_USE_READ, "$table", "", APS_AS_TEXT});
}

void aps_note_binding(struct aps_executor *run)
{
    const struct aps_binding *binding = &run->current.binding;
    const struct aps_expansion *expansion = &binding->expansion;
    if ((binding->tried_patterns || expansion->template == run->watch.text) &&
        aps_expansion_shows(expansion, aps_span_of(expansion->text), &run->watch))
        aps_log_add(run->log, &(struct aps_event){.kind = APS_MUTANT_MATCHED});

    for (size_t i = 0; run->task->wants_trace && i < binding->arguments.count; i++)
        if (binding->arguments.items[i].text)
            log_value(run, aps_argument_value(run, i, &binding->arguments.items[i]),
                      (struct usage){APS_USE_GIVEN, aps_format(&run->arena, "$%zu", i + 1), "",
                                     APS_AS_TEXT});
}

bool aps_is_new_exemption(struct aps_executor *run, size_t column, const char *name,
                          const char *probes)
{
    struct aps_site all_rows = {.kind = APS_SITE_TABLE_CELL, .row = SIZE_MAX, .column = column};
    return is_first_time(run, &all_rows,
                         (struct usage){APS_USE_EXEMPTED, name, probes, APS_AS_TEXT});
}

void aps_exempt_value(struct aps_executor *run, struct aps_value value, const char *name,
                      const char *probes)
{
    log_value(run, value, (struct usage){APS_USE_EXEMPTED, name, probes, APS_AS_TEXT});
}

void aps_exempt_rows(struct aps_executor *run, const char *probes)
{
    log_use(run, site_in_step(run, APS_SITE_TABLE),
            (struct usage){APS_USE_EXEMPTED, "$table", probes, APS_AS_TEXT});
}
