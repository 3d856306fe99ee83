/* Words for failures and attachments, which several formats share. */
#include <string.h>

#include "base/escape.h"
#include "base/utf8.h"
#include "runtime/format/format.h"

enum { MOST_LINES_SHOWN = 200 };

const char *aps_hooks_name(enum aps_global_hooks hooks)
{
    return hooks == APS_BEFORE_ALL_HOOKS ? "before-all hooks" : "after-all hooks";
}

bool aps_is_flaky(const struct aps_outcome *outcome)
{
    return outcome->status == APS_TEST_PASSED && outcome->attempt > 0;
}

const struct aps_feature_step *aps_failed_step(const struct aps_execution *execution,
                                               const struct aps_outcome *outcome)
{
    const struct aps_part *part = outcome->culprit;
    return execution && part && part->step != APS_NO_STEP
               ? aps_execution_step(execution, part->step)
               : NULL;
}

/* A worker's change is made in the execution's process alone. */
static const char *as_it_ran(const struct aps_printer *printer,
                             const struct aps_execution *execution, const char *const *text)
{
    for (size_t i = 0; i < printer->changes.count; i++) {
        const struct aps_change *change = &printer->changes.items[i];
        if (change->text && text == aps_site_text(execution->feature, &change->site))
            return change->text;
    }
    return *text;
}

static void put_step(FILE *out, const struct aps_printer *printer,
                     const struct aps_execution *execution, const struct aps_outcome *outcome)
{
    const struct aps_feature *feature = execution->feature;
    const struct aps_feature_step *step = aps_failed_step(execution, outcome);
    if (feature->dialect == APS_FULL && feature->source && step->at.line) {
        aps_put_visible(out, feature->source);
        fprintf(out, ":%d: ", step->at.line);
    } else {
        fputs("step: ", out);
    }
    aps_put_visible(out, step->written_keyword);
    aps_put_visible(out, as_it_ran(printer, execution, &step->text));
    if (outcome->table_row)
        fprintf(out, " (row %zu below the table's header)", outcome->table_row);
    putc('\n', out);
}

static void put_values(FILE *out, const struct aps_printer *printer,
                       const struct aps_execution *execution)
{
    const struct aps_example *example = execution->example;
    fputs("values", out);
    if (example->line)
        fprintf(out, " (line %d)", example->line);
    for (size_t i = 0; i < example->columns.count; i++) {
        fputs(i ? ", " : ": ", out);
        aps_put_visible(out, example->columns.items[i].text);
        fputs(" = ", out);
        aps_put_visible(out, as_it_ran(printer, execution, &example->values[i].text));
    }
    putc('\n', out);
}

const char *aps_failure_details(struct aps_arena *arena, const struct aps_printer *printer,
                                const struct aps_execution *execution,
                                const struct aps_outcome *outcome)
{
    struct aps_builder details;
    FILE *out = aps_builder_open(&details);
    if (aps_failed_step(execution, outcome))
        put_step(out, printer, execution, outcome);
    if (execution && execution->example->columns.count)
        put_values(out, printer, execution);
    fputs(outcome->message, out);
    return aps_builder_close(&details, arena);
}

bool aps_attachment_is_text(const struct aps_attachment *attachment)
{
    const char *type = attachment->media_type;
    return aps_starts_with(type, "text/") || strstr(type, "json") || strstr(type, "xml");
}

static void put_last_lines(FILE *out, struct aps_arena *arena, const char *prefix,
                           struct aps_span data)
{
    const char *text = aps_utf8_repair(arena, data), *start = text + strlen(text);
    for (int lines = 0; start > text && lines < MOST_LINES_SHOWN; lines += start[-1] == '\n')
        if (--start == text)
            break;
    if (start > text)
        fprintf(out, "%s[... earlier lines cut ...]\n", prefix);
    aps_put_lines(out, prefix, start);
}

void aps_put_attachments(FILE *out, const char *prefix, const struct aps_outcome *outcome)
{
    struct aps_arena arena = {0};
    for (size_t i = 0; i < outcome->attachments.count; i++) {
        const struct aps_attachment *attachment = &outcome->attachments.items[i];
        size_t size = attachment->data.length;
        aps_put_lines(out, prefix,
                      aps_format(&arena, "attached: %s%s(%s, %zu byte%s)", attachment->name,
                                 *attachment->name ? " " : "", attachment->media_type, size,
                                 aps_plural(size)));
        if (aps_attachment_is_text(attachment))
            put_last_lines(out, &arena, aps_format(&arena, "%s  ", prefix), attachment->data);
    }
    aps_arena_release(&arena);
}

void aps_put_base64(FILE *out, struct aps_span bytes)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < bytes.length; at += 3) {
        size_t count = bytes.length - at < 3 ? bytes.length - at : 3;
        uint32_t group = 0;
        for (size_t i = 0; i < count; i++)
            group |= (uint32_t)(unsigned char)bytes.start[at + i] << (16 - 8 * i);
        for (size_t i = 0; i < 4; i++)
            putc(i <= count ? digits[group >> (18 - 6 * i) & 63] : '=', out);
    }
}
