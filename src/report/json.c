#include "base/json.h"
#include "report/report.h"
#include "report/shard.h"
#include "report/wording.h"

/* Into an object that is open. */
static void write_mutation(struct aps_json *json, const struct mutation *mutation)
{
    struct aps_arena arena = {0};
    aps_json_string(json, "ID", mutation_id(&arena, mutation));
    aps_json_string(json, "Path", mutation->path);
    aps_json_string(json, "Description", mutation_description(&arena, mutation));
    aps_json_string(json, "Original", mutation->original);
    aps_json_string(json, "Mutated", mutation->mutated);
    aps_json_string(json, "Feature", mutation->source);
    aps_json_integer(json, "Line", mutation->at.line);
    aps_json_integer(json, "Column", mutation->at.column);
    if (mutation->function) {
        aps_json_string(json, "Function", mutation->function);
        aps_json_string(json, "Kind", mutation->kind);
    }
    aps_arena_release(&arena);
}

static void write_probing(struct aps_json *json, const struct result *result, bool probes_ran)
{
    aps_json_string(json, "Role", role_name(result->role));
    aps_json_open(json, "Probes", '[');
    for (size_t i = 0; i < result->probes.count; i++) {
        const struct probe_outcome *probe = &result->probes.items[i];
        aps_json_open(json, NULL, '{');
        aps_json_string(json, "Name", probe_name(probe->kind));
        aps_json_string(json, "Value", probe->value);
        if (probes_ran) {
            aps_json_string(json, "Status", aps_status_name(probe->status));
            aps_json_string(json, "Reason", aps_reason_name(probe->reason));
        }
        aps_json_close(json, '}');
    }
    aps_json_close(json, ']');
    aps_json_any_string(json, "Edge", result->edge);
    if (result->handler) {
        aps_json_open(json, "Handler", '{');
        aps_json_string(json, "Text", result->handler->text);
        aps_json_string(json, "File", result->handler->file);
        aps_json_integer(json, "Line", result->handler->line);
        aps_json_close(json, '}');
    }
}

static void write_executions(struct aps_json *json, struct aps_arena *arena,
                             const struct result *result)
{
    if (result->killed_by)
        aps_json_string(json, "KilledBy", execution_in_words(arena, result->killed_by));
    if (result->status != APS_SURVIVED)
        return;
    aps_json_open(json, "ReachedBy", '[');
    for (size_t i = 0; result->reached_count && i < result->reached_by.count; i++)
        aps_json_string(json, NULL, execution_in_words(arena, result->reached_by.items[i]));
    aps_json_close(json, ']');
    aps_json_integer(json, "ReachedCount", (int64_t)result->reached_count);
}

static void write_result(struct aps_json *json, const struct results *results,
                         const struct result *result)
{
    aps_json_open(json, NULL, '{');
    aps_json_open(json, "Mutation", '{');
    write_mutation(json, result->mutation);
    aps_json_close(json, '}');
    aps_json_string(json, "Status", aps_status_name(result->status));
    aps_json_string(json, "Reason", aps_reason_name(result->reason));
    struct aps_arena arena = {0};
    aps_json_string(json, "Output", result_output(&arena, results, result));
    aps_json_string(json, "Error", result->error);
    aps_json_integer(json, "Duration", result->duration);
    if (results->may_reuse)
        aps_json_bool(json, "Reused", result->reused);
    if (result->mutation->is_probed)
        write_probing(json, result, true);
    if (result->mutation->function)
        write_executions(json, &arena, result);
    if (results->shard.count)
        shard_write_result(json, &arena, result);
    aps_json_close(json, '}');
    aps_arena_release(&arena);
}

static void write_summary(struct aps_json *json, const struct results *results)
{
    struct totals totals = results_totals(results);
    aps_json_open(json, "summary", '{');
    aps_json_integer(json, "Total", (int64_t)totals.all);
    aps_json_integer(json, "Killed", (int64_t)totals.of[APS_KILLED]);
    aps_json_integer(json, "Survived", (int64_t)totals.of[APS_SURVIVED]);
    aps_json_integer(json, "Errors", (int64_t)totals.of[APS_ERROR]);
    aps_json_integer(json, "Skipped", (int64_t)results->skipped);
    if (results->may_reuse)
        aps_json_integer(json, "Reused", (int64_t)totals.reused);
    aps_json_flag(json, "BaselineFailed", results->incomplete);
    aps_json_close(json, '}');
}

void report_json(FILE *out, const struct results *results)
{
    struct aps_json json = {.out = out};
    aps_json_open(&json, NULL, '{');
    write_summary(&json, results);
    if (results->shard.count)
        shard_write(&json, results);
    aps_json_open(&json, "results", '[');
    for (size_t i = 0; i < results->count; i++)
        write_result(&json, results, &results->items[i]);
    aps_json_close(&json, ']');
    aps_json_close(&json, '}');
}

void list_json(FILE *out, const struct results *results)
{
    struct aps_json json = {.out = out};
    aps_json_open(&json, NULL, '[');
    for (size_t i = 0; i < results->count; i++) {
        const struct result *result = &results->items[i];
        aps_json_open(&json, NULL, '{');
        write_mutation(&json, result->mutation);
        if (result->mutation->is_probed)
            write_probing(&json, result, false);
        aps_json_close(&json, '}');
    }
    aps_json_close(&json, ']');
}
