/* The last run's survivors, kept in the work directory for gherkin-lsp. */
#include "base/json.h"
#include "os/files.h"
#include "os/output.h"
#include "report/listing.h"
#include "report/report.h"
#include "report/wording.h"

/* With the text of its line, an editor can follow a survivor that moved, and drop an edited one. */
static void write_survivor(struct aps_json *json, const struct results *results,
                           const struct listing *listing, const struct result *result)
{
    struct aps_arena arena = {0};
    struct mark mark = listing_mark(listing, result);
    aps_json_open(json, NULL, '{');
    aps_json_string(json, "path", result->mutation->source);
    aps_json_integer(json, "line", result->mutation->at.line);
    aps_json_integer(json, "column", result->mutation->at.column);
    aps_json_string(json, "original", aps_copy(&arena, mark.written));
    aps_json_string(json, "lineText", aps_copy(&arena, listing->lines.items[mark.line]));
    aps_json_string(json, "message", explain(&arena, results, result));
    aps_json_close(json, '}');
    aps_arena_release(&arena);
}

static void write_survivors(FILE *out, struct aps_arena *arena, const struct results *results)
{
    struct aps_json json = {.out = out, .one_line = true};
    const char *folder = aps_real_path(arena, ".");
    aps_json_open(&json, NULL, '{');
    aps_json_string(&json, "folder", folder ? folder : ".");
    aps_json_open(&json, "survivors", '[');
    struct files files = files_of(arena, results);
    for (const struct file *file = files.items; file != APS_END(files); file++) {
        if (file->totals.of[APS_SURVIVED] == 0)
            continue;
        struct listing listing = listing_of(arena, file->source, (struct result_list){0});
        for (size_t i = 0; i < file->results.count; i++)
            if (file->results.items[i]->status == APS_SURVIVED)
                write_survivor(&json, results, &listing, file->results.items[i]);
    }
    aps_json_close(&json, ']');
    aps_json_close(&json, '}');
}

void report_survivors(const struct results *results)
{
    if (!results->work_dir || results->stop)
        return;
    struct aps_arena arena = {0};
    struct aps_output output;
    const char *path = aps_format(&arena, "%s/metadata/%ssurvivors.json", results->work_dir,
                                  results->of_source ? "source-" : "");
    if (results_totals(results).of[APS_SURVIVED] == 0) {
        remove(path);
    } else if (aps_output_open(&output, path)) {
        write_survivors(output.out, &arena, results);
        aps_output_commit(&output);
    }
    aps_arena_release(&arena);
}
