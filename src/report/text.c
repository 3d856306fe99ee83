#include "report/report.h"

#include <string.h>

#include "base/escape.h"
#include "report/wording.h"

static void put_description(FILE *out, const struct mutation *mutation)
{
    struct aps_arena arena = {0};
    aps_put_visible(out, mutation_description(&arena, mutation));
    putc('\n', out);
    aps_arena_release(&arena);
}

static void put_result(FILE *out, const struct results *results, const struct result *result)
{
    fprintf(out, "%-8s ", aps_status_name(result->status));
    put_description(out, result->mutation);
    if (result->status == APS_KILLED)
        return;
    struct aps_arena arena = {0};
    fputs(result_particulars(&arena, result), out);
    if (*result->error) {
        fputs("  error: ", out);
        aps_put_visible(out, result->error);
        putc('\n', out);
    }
    const char *output = result_output(&arena, results, result);
    if (*output) {
        fputs("  output:\n", out);
        aps_put_lines(out, "", output);
    }
    aps_arena_release(&arena);
}

void report_text(FILE *out, const struct results *results)
{
    struct totals totals = results_totals(results, NULL);
    fprintf(out, "total=%zu killed=%zu survived=%zu errors=%zu\n", totals.all,
            totals.of[APS_KILLED], totals.of[APS_SURVIVED], totals.of[APS_ERROR]);

    for (size_t i = 0; i < results->count; i++) {
        const char *source = results->items[i].mutation->source;
        if (results->sources.count > 1 &&
            (i == 0 || strcmp(source, results->items[i - 1].mutation->source) != 0)) {
            fputs("feature ", out);
            aps_put_visible(out, source);
            putc('\n', out);
        }
        put_result(out, results, &results->items[i]);
    }
}

static void list_one(FILE *out, const struct result *result)
{
    struct aps_arena arena = {0};
    const struct mutation *mutation = result->mutation;
    fprintf(out, "%s ", mutation_id(&arena, mutation));
    if (mutation->is_probed) {
        const char *names = probe_names(&arena, result, false);
        aps_put_visible(out,
                        aps_format(&arena, "%s: %s (%s%s%s)", mutation->path, mutation->original,
                                   role_name(result->role), *names ? ": " : "", names));
        putc('\n', out);
    } else {
        put_description(out, mutation);
    }
    aps_arena_release(&arena);
}

void list_text(FILE *out, const struct results *results)
{
    for (size_t i = 0; i < results->count; i++)
        list_one(out, &results->items[i]);
}
