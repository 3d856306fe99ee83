#include "source/run.h"

#include <errno.h>
#include <string.h>

#include "base/utf8.h"
#include "os/usage.h"
#include "source/hunt.h"

enum { MOST_NAMED_EXECUTIONS = 5 };

static bool open_tables(struct source_run *run, struct aps_arena *arena)
{
    size_t workers = tests_at_once(run->settings.workers);
    const char **variables = APS_NEW(arena, const char *, workers);
    run->settings.runner.worker_variables = variables;
    run->tables.items = APS_NEW(arena, struct table, workers);
    for (size_t i = 0; i < workers; i++) {
        struct table *table = &run->tables.items[run->tables.count++];
        if (!table_open(arena, table))
            return aps_complain(run->settings.command, "cannot share memory with the tests: %s",
                                strerror(errno));
        variables[i] = table->variable;
        table_arm(table, (struct arming){.records = true});
    }
    return true;
}

int source_run_open(struct source_run *run, struct aps_arena *arena,
                    const struct settings *settings, struct aps_strings code,
                    struct results *results)
{
    *run = (struct source_run){.settings = *settings};
    struct runner_settings *runner = &run->settings.runner;
    runner->code = code;
    runner->handlers = (struct aps_strings){0};
    aps_strings_extend(arena, &runner->handlers, settings->runner.handlers);
    aps_strings_extend(arena, &runner->handlers, code);
    results->of_source = true;
    if (!open_tables(run, arena))
        return APS_EXIT_FAILURE;
    return campaign_open(&run->campaign, arena, &run->settings, results);
}

static bool learn_code(struct source_run *run)
{
    struct aps_arena *arena = run->campaign.arena;
    for (size_t i = 0; i < run->tables.count; i++)
        if (!table_list_units(&run->tables.items[i], arena, &run->code))
            return aps_complain(run->settings.command,
                                "the tests have overwritten the table of mutants, or filled it");
    if (run->code.units.count == 0 && !run->campaign.results->incomplete)
        return aps_complain(run->settings.command,
                            "the tests run no code that was built for source mutation; list its "
                            "files in ACCEPTANCE_SOURCES, or build it with "
                            "CC=\"source-mutator-cc cc\"");
    return code_list_mutants(arena, &run->code);
}

static void add_result(struct source_run *run, size_t index)
{
    struct aps_arena *arena = run->campaign.arena;
    struct results *results = run->campaign.results;
    const struct code_mutant *mutant = &run->code.mutants.items[index];
    struct mutation *mutation = APS_NEW(arena, struct mutation, 1);
    *mutation = (struct mutation){
        .id = index + 1,
        .source = mutant->file->path,
        .path = mutant->file->path,
        .at = mutant->at,
        .original = mutant->original,
        .mutated = aps_utf8_repair(arena, aps_span_of(mutant->entry->mutated)),
        .function = mutant->entry->function,
        .kind = mutant->entry->kind,
    };
    struct result *result = &results->items[results->count++];
    result->mutation = mutation;
    result_reset(result);
}

static struct line_range lines_of(const struct code_mutant *mutant)
{
    const char *text = mutant->original;
    int count = aps_position_in(text, text + strlen(text)).line;
    return (struct line_range){mutant->at.line, mutant->at.line + count - 1};
}

static void choose_mutants(struct source_run *run, struct filter *filter, const bool *chosen)
{
    struct aps_arena *arena = run->campaign.arena;
    struct results *results = run->campaign.results;
    const struct code *code = &run->code;
    results->items = APS_NEW(arena, struct result, code->mutants.count);
    size_t index = 0;
    for (size_t i = 0; i < code->files.count; i++) {
        const struct code_file *file = &code->files.items[i];
        struct line_ranges lines = filter_lines(arena, filter, file->path);
        size_t before = results->count;
        for (; index < code->mutants.count && code->mutants.items[index].file == file; index++) {
            const struct code_mutant *mutant = &code->mutants.items[index];
            if (!chosen[index] || !line_ranges_meet(lines, lines_of(mutant)))
                continue;
            if (mutant->entry->is_exempt)
                results_skip(results, SKIPPED_AS_EQUIVALENT);
            else
                add_result(run, index);
        }
        if (lines.count && run->settings.only.count == 0)
            code_note_obstacles(code, file);
        if (results->count > before)
            *APS_APPEND(arena, results->sources) =
                (struct source){.path = file->path, .text = file->text, .is_code = true};
    }
}

static int select_mutants(struct source_run *run, struct filter *filter)
{
    struct results *results = run->campaign.results;
    const bool *chosen = campaign_choose(&run->campaign, 's', run->code.mutants.count);
    if (!chosen)
        return APS_EXIT_USAGE;
    results->narrowing.by_source = filter->choices.count;
    results->narrowing.changed_since = filter->changed_since;
    choose_mutants(run, filter, chosen);
    const char *idle = filter_idle_choice(filter);
    if (idle && !results->incomplete) {
        aps_complain(idle, "the tests run no code from here that was built for source mutation");
        return APS_EXIT_USAGE;
    }
    bool names_mutants = run->settings.only.count ||
                         (filter->choices.count && !filter->changed_since && !results->skipped);
    if (results->count == 0 && names_mutants && !results->incomplete) {
        aps_complain(run->settings.command, "no mutant is selected; see --list");
        return APS_EXIT_USAGE;
    }
    if (!results->incomplete)
        filter_note_unseen_changes(run->campaign.arena, filter);
    campaign_keep_shard(&run->campaign);
    if (results->count == 0 && !results->incomplete)
        fprintf(stderr, "nothing to mutate%s\n", results->shard.selected ? " in this shard" : "");
    return APS_CARRY_ON;
}

/* Those in which it differs come first. */
static void name_executions(struct source_run *run, struct result *result, size_t mutant)
{
    for (enum depth depth = DIFFERS; depth >= REACHED; depth--) {
        for (size_t i = 0; i < run->reach.executions.count; i++) {
            const struct footprint *execution = &run->reach.executions.items[i];
            if (footprint_depth(execution, mutant) == depth &&
                result->reached_count++ < MOST_NAMED_EXECUTIONS)
                *APS_APPEND(run->campaign.arena, result->reached_by) = &execution->name;
        }
    }
    if (footprint_depth(&run->reach.hooks, mutant) &&
        result->reached_count++ < MOST_NAMED_EXECUTIONS)
        *APS_APPEND(run->campaign.arena, result->reached_by) = &GLOBAL_HOOKS;
}

/* For each mutant, the ID of the last one up to it in its function that is reached; or 0. */
static size_t *nearest_reached(const struct source_run *run, struct aps_arena *arena)
{
    const struct code_mutant *mutants = run->code.mutants.items;
    size_t count = run->code.mutants.count, *nearest = APS_NEW(arena, size_t, count);
    for (size_t i = 0; i < count; i++) {
        if (reach_depth(&run->reach, i))
            nearest[i] = i + 1;
        else if (i && in_one_function(&mutants[i - 1], &mutants[i]))
            nearest[i] = nearest[i - 1];
    }
    /* What comes before the first that is reached takes that one. */
    for (size_t i = count; i-- > 1;)
        if (!nearest[i - 1] && in_one_function(&mutants[i - 1], &mutants[i]))
            nearest[i - 1] = nearest[i];
    return nearest;
}

static void describe_reach(struct source_run *run)
{
    struct results *results = run->campaign.results;
    struct aps_arena scratch = {0};
    const size_t *nearest = nearest_reached(run, &scratch);
    for (size_t i = 0; i < results->count; i++) {
        struct result *result = &results->items[i];
        size_t near = nearest[result->mutation->id - 1];
        result->function_is_reached = near;
        if (result->status != APS_KILLED)
            result->killed_by = NULL;
        if (result->status != APS_SURVIVED || !near)
            continue;
        name_executions(run, result, near - 1);
        if (result->reason == APS_UNREACHED) {
            result->reached_by.count = result->reached_by.count > 0;
            result->reached_count = 0;
        }
    }
    aps_arena_release(&scratch);
}

static void settle(struct result *result, enum aps_reason reason, const char *error)
{
    result->status = aps_status_of(reason);
    result->reason = reason;
    result->output = "";
    result->error = error;
}

static void settle_all(struct results *results, enum aps_reason reason, const char *error)
{
    for (size_t i = 0; i < results->count; i++)
        settle(&results->items[i], reason, error);
}

static void judge_mutants(struct source_run *run)
{
    struct results *results = run->campaign.results;
    if (results->incomplete ||
        !reach_record(&run->reach, &run->campaign, &run->code, run->tables)) {
        if (results->stop)
            settle_all(results, results->stop, "the run was cut short");
        else
            settle_all(results, APS_BASELINE, "the tests fail unmutated");
        return;
    }
    for (size_t i = 0; i < results->count; i++) {
        enum depth depth = reach_depth(&run->reach, results->items[i].mutation->id - 1);
        if (depth < MAY_DIFFER)
            settle(&results->items[i], depth == UNREACHED ? APS_UNREACHED : APS_SAME_VALUE, "");
    }
    hunt_mutants(&run->campaign, &run->code, &run->reach, run->tables);
    describe_reach(run);
}

int source_run_judge(struct source_run *run, struct filter *filter)
{
    if (!campaign_run_baselines(&run->campaign) ||
        !filter_find_changes(run->campaign.arena, filter, run->settings.command) ||
        !learn_code(run))
        return APS_EXIT_FAILURE;
    int status = select_mutants(run, filter);
    if (status == APS_CARRY_ON && !run->settings.list && run->campaign.results->count)
        judge_mutants(run);
    return status;
}

void source_run_close(struct source_run *run)
{
    if (run->campaign.arena)
        campaign_close(&run->campaign);
    for (size_t i = 0; i < run->tables.count; i++)
        table_close(&run->tables.items[i]);
}
