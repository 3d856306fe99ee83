/* The report for Stryker's viewer and dashboard: mutation-testing-report-schema, version 2. */
#include <string.h>

#include "base/json.h"
#include "base/utf8.h"
#include "config.h"
#include "report/listing.h"
#include "report/report.h"
#include "report/wording.h"

/* Never "Timeout", which that schema counts as a kill. */
static const char *status_name(const struct result *result)
{
    if (result->reason == APS_UNREACHED)
        return "NoCoverage";
    if (result->status != APS_ERROR)
        return result->status == APS_KILLED ? "Killed" : "Survived";
    return result->reason == APS_COMPILE ? "CompileError" : "RuntimeError";
}

static const char *kind_name(const struct mutation *mutation)
{
    if (mutation->function)
        return mutation->kind;
    switch (mutation->site.kind) {
    case APS_SITE_ARGUMENT:
        return "StepArgument";
    case APS_SITE_TABLE_CELL:
        return "DataTableCell";
    case APS_SITE_DOC_STRING:
        return "DocString";
    case APS_SITE_TABLE:
        return "DataTableRows";
    case APS_SITE_SCENARIO:
        return "Scenario";
    default:
        return "ExampleCell";
    }
}

static void write_position(struct aps_json *json, const char *key, size_t line,
                           struct aps_span before)
{
    aps_json_open(json, key, '{');
    aps_json_integer(json, "line", (int64_t)line + 1);
    aps_json_integer(json, "column", (int64_t)aps_utf16_count(before) + 1);
    aps_json_close(json, '}');
}

/* A mutant of code may go on for several lines. */
static void write_location(struct aps_json *json, const struct mark *mark, struct aps_span line)
{
    const struct mutation *mutation = mark->result->mutation;
    struct aps_span before_end =
        aps_span_between(line.start, mark->written.start + mark->written.length);
    size_t last_line = mark->line;
    for (const char *at = mutation->original; mutation->function && (at = strchr(at, '\n'));) {
        before_end = aps_span_of(++at);
        last_line++;
    }
    aps_json_open(json, "location", '{');
    write_position(json, "start", mark->line,
                   mutation->site.kind == APS_SITE_TABLE
                       ? aps_span_of("")
                       : aps_span_between(line.start, mark->written.start));
    write_position(json, "end", last_line, before_end);
    aps_json_close(json, '}');
}

static const char *status_reason(struct aps_arena *arena, const struct results *results,
                                 const struct result *result)
{
    const char *why = explain(arena, results, result);
    const char *particulars = result_particulars(arena, result);
    return aps_format(arena, "%s%s%s%s%s", aps_reason_name(result->reason),
                      result->reason && *why ? ": " : "", why, *particulars ? "\n" : "",
                      particulars);
}

static void write_mutant(struct aps_json *json, const struct results *results,
                         const struct mark *mark, struct aps_span line)
{
    struct aps_arena arena = {0};
    const struct result *result = mark->result;

    aps_json_open(json, NULL, '{');
    aps_json_string(json, "id", mutation_id(&arena, result->mutation));
    aps_json_string(json, "mutatorName", kind_name(result->mutation));
    aps_json_string(json, "description", describe(&arena, result->mutation));
    aps_json_string(json, "replacement", result->mutation->mutated);
    aps_json_string(json, "status", status_name(result));
    aps_json_string(json, "statusReason", status_reason(&arena, results, result));
    aps_json_integer(json, "duration", result->duration / APS_MILLISECOND);
    write_location(json, mark, line);
    aps_json_close(json, '}');
    aps_arena_release(&arena);
}

static void write_file(struct aps_json *json, const struct results *results,
                       const struct file *file)
{
    struct aps_arena arena = {0};
    struct listing listing = listing_of(&arena, file->source, file->results);
    aps_json_open(json, file->source->path, '{');
    aps_json_string(json, "language", file->source->is_code ? "c" : "gherkin");
    aps_json_string(json, "source", file->source->text);
    aps_json_open(json, "mutants", '[');
    for (size_t i = 0; i < listing.marks.count; i++)
        write_mutant(json, results, &listing.marks.items[i],
                     listing.lines.items[listing.marks.items[i].line]);
    aps_json_close(json, ']');
    aps_json_close(json, '}');
    aps_arena_release(&arena);
}

void report_elements(FILE *out, const struct results *results)
{
    struct aps_json json = {.out = out};
    aps_json_open(&json, NULL, '{');
    aps_json_string(&json, "schemaVersion", "2");
    aps_json_open(&json, "thresholds", '{');
    aps_json_integer(&json, "high", 100);
    aps_json_integer(&json, "low", 80);
    aps_json_close(&json, '}');
    aps_json_open(&json, "framework", '{');
    aps_json_string(&json, "name", "acceptance-pipeline");
    aps_json_string(&json, "version", APS_VERSION);
    aps_json_close(&json, '}');
    aps_json_open(&json, "files", '{');
    struct aps_arena arena = {0};
    struct files files = files_of(&arena, results);
    for (size_t i = 0; i < files.count; i++)
        if (files.items[i].source->is_code == results->of_source)
            write_file(&json, results, &files.items[i]);
    aps_arena_release(&arena);
    aps_json_close(&json, '}');
    aps_json_close(&json, '}');
}
