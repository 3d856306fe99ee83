#include <string.h>

#include "report/html.h"
#include "report/quote.h"
#include "report/wording.h"

static void put_value(FILE *out, const char *tag, const char *text)
{
    if (*text == '\0') {
        fputs("<small>(empty)</small>", out);
        return;
    }
    fprintf(out, "<%s>", tag);
    html_text(out, "", text, "");
    fprintf(out, "</%s>", tag);
}

static void put_heading(FILE *out, const char *id, const struct result *result)
{
    const struct mutation *mutation = result->mutation;
    fprintf(out, "<p><b>%s %s</b>", id, aps_status_name(result->status));
    if (result->reason)
        fprintf(out, " (%s)", aps_reason_name(result->reason));
    if (mutation->is_probed) {
        fprintf(out, " %s", role_name(result->role));
    } else {
        putc(' ', out);
        put_value(out, "del", mutation->original);
        fputs(" &rarr; ", out);
        put_value(out, "ins", mutation->mutated);
    }
    html_text(out, " <small>", mutation->path, "</small></p>");
}

/* Copies of a whole table or doc string would fill the screen, and hide how they differ. */
static void put_probe_value(FILE *out, struct aps_arena *arena, const struct result *result,
                            const struct probe_outcome *probe)
{
    if (!strchr(probe->value, '\n')) {
        put_value(out, "code", probe->value);
        return;
    }
    html_text(out, "<details><summary>", quote_probe(arena, result, probe), "</summary>");
    html_text(out, "<pre>", probe->value, "</pre></details>");
}

static void put_probes(FILE *out, struct aps_arena *arena, const struct result *result)
{
    if (result->probes.count == 0)
        return;
    fputs("<table><tr><th>Probe</th><th>Value</th><th>Test</th></tr>", out);
    for (size_t i = 0; i < result->probes.count; i++) {
        const struct probe_outcome *probe = &result->probes.items[i];
        fprintf(out, "<tr class=\"%s\">", aps_status_name(probe->status));
        html_text(out, "<td>", probe->name, "</td><td>");
        put_probe_value(out, arena, result, probe);
        fprintf(out, "</td><td title=\"%s\"><b>%s</b></td></tr>", aps_reason_name(probe->reason),
                probe_ending(probe));
    }
    fputs("</table>", out);
}

void html_detail(FILE *out, const struct results *results, const struct result *result)
{
    struct aps_arena arena = {0};
    const char *id = mutation_id(&arena, result->mutation);
    const char *explanation = explain(&arena, results, result);

    fprintf(out, "<div class=\"detail %s\" id=\"%s\" hidden>", aps_status_name(result->status), id);
    put_heading(out, id, result);
    if (*explanation)
        html_text(out, "<p>", explanation, "</p>");
    put_probes(out, &arena, result);
    if (result->edge)
        html_text(out, "<p>Edge: <code>", result->edge,
                  result->edge_is_tested
                      ? "</code> is the last value that passes.</p>"
                      : "</code> is the last value that passes, and no example has it.</p>");
    if (result->reused)
        fputs("<p>This verdict was reused from an earlier run.</p>", out);
    if (results->replay)
        html_text(out, "<p><small>To replay it:</small></p><pre class=\"replay\">",
                  aps_format(&arena, "%s --only %s", results->replay, id), "</pre>");
    const char *output = result_output(&arena, results, result);
    if (*output)
        html_text(out, "<details><summary>Output</summary><pre>", output, "</pre></details>");
    fputs("</div>\n", out);
    aps_arena_release(&arena);
}
