#include "base/json.h"
#include "report/report.h"

static void write_mutation(struct aps_json *json, const char *key, const struct mutation *mutation)
{
    struct aps_arena arena = {0};
    aps_json_open(json, key, '{');
    aps_json_string(json, "ID", aps_format(&arena, "m%zu", mutation->id));
    aps_json_string(json, "Path", mutation->path);
    aps_json_string(json, "Description", mutation_description(&arena, mutation));
    aps_json_string(json, "Original", mutation->original);
    aps_json_string(json, "Mutated", mutation->mutated);
    aps_json_string(json, "Feature", mutation->source);
    aps_json_integer(json, "Line", mutation->at.line);
    aps_json_integer(json, "Column", mutation->at.column);
    aps_json_close(json, '}');
    aps_arena_release(&arena);
}

static void write_result(struct aps_json *json, const struct result *result)
{
    aps_json_open(json, NULL, '{');
    write_mutation(json, "Mutation", result->mutation);
    aps_json_string(json, "Status", aps_status_name(result->status));
    aps_json_string(json, "Reason", aps_reason_name(result->reason));
    aps_json_string(json, "Output", result->output);
    aps_json_string(json, "Error", result->error);
    aps_json_integer(json, "Duration", result->duration);
    aps_json_close(json, '}');
}

static void write_summary(struct aps_json *json, const struct results *results)
{
    struct totals totals = results_totals(results, NULL);
    aps_json_open(json, "summary", '{');
    aps_json_integer(json, "Total", (int64_t)totals.all);
    aps_json_integer(json, "Killed", (int64_t)totals.of[APS_KILLED]);
    aps_json_integer(json, "Survived", (int64_t)totals.of[APS_SURVIVED]);
    aps_json_integer(json, "Errors", (int64_t)totals.of[APS_ERROR]);
    aps_json_integer(json, "Skipped", (int64_t)results->skipped);
    if (results->incomplete)
        aps_json_bool(json, "BaselineFailed", true);
    aps_json_close(json, '}');
}

static void write_shard(struct aps_json *json, const struct results *results)
{
    aps_json_open(json, "shard", '{');
    aps_json_integer(json, "Index", (int64_t)results->shard.index);
    aps_json_integer(json, "Count", (int64_t)results->shard.count);
    aps_json_integer(json, "Selected", (int64_t)results->shard.selected);
    aps_json_string(json, "Fingerprint", results->shard.fingerprint);
    aps_json_open(json, "Features", '[');
    for (size_t i = 0; i < results->sources.count; i++)
        aps_json_string(json, NULL, results->sources.items[i].path);
    aps_json_close(json, ']');
    aps_json_close(json, '}');
}

void report_json(FILE *out, const struct results *results)
{
    struct aps_json json = {.out = out};
    aps_json_open(&json, NULL, '{');
    write_summary(&json, results);
    if (results->shard.count)
        write_shard(&json, results);
    aps_json_open(&json, "results", '[');
    for (size_t i = 0; i < results->count; i++)
        write_result(&json, &results->items[i]);
    aps_json_close(&json, ']');
    aps_json_close(&json, '}');
}

void list_json(FILE *out, const struct results *results)
{
    struct aps_json json = {.out = out};
    aps_json_open(&json, NULL, '[');
    for (size_t i = 0; i < results->count; i++)
        write_mutation(&json, NULL, results->items[i].mutation);
    aps_json_close(&json, ']');
}
