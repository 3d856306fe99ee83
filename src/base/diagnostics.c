#include "base/diagnostics.h"

#include "base/escape.h"
#include "base/utf8.h"

APS_PRINTF(4, 0)
static void report(struct aps_diagnostics *diagnostics, struct aps_position at,
                   const char *severity, const char *format, va_list arguments)
{
    if (diagnostics->keeper) {
        if (!diagnostics->cause)
            diagnostics->cause = aps_vformat(diagnostics->keeper, format, arguments);
        return;
    }
    struct aps_arena arena = {0};
    struct aps_builder line;
    FILE *out = aps_builder_open(&line);

    aps_put_visible(out, diagnostics->path);
    if (at.line)
        fprintf(out, ":%d", at.line);
    if (at.line && at.column)
        fprintf(out, ":%d", at.column);
    fprintf(out, ": %s: ", severity);
    aps_put_visible(out, aps_vformat(&arena, format, arguments));
    putc('\n', out);

    fputs(aps_builder_close(&line, &arena), diagnostics->out ? diagnostics->out : stderr);
    aps_arena_release(&arena);
}

bool aps_error(struct aps_diagnostics *diagnostics, struct aps_position at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(diagnostics, at, "error", format, arguments);
    va_end(arguments);
    diagnostics->errors++;
    return false;
}

void aps_warn(struct aps_diagnostics *diagnostics, struct aps_position at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(diagnostics, at, diagnostics->strict ? "error" : "warning", format, arguments);
    va_end(arguments);
    if (diagnostics->strict)
        diagnostics->errors++;
    else
        diagnostics->warnings++;
}

void aps_note(struct aps_diagnostics *diagnostics, struct aps_position at, const char *format, ...)
{
    if (diagnostics->keeper)
        return;
    va_list arguments;
    va_start(arguments, format);
    report(diagnostics, at, "note", format, arguments);
    va_end(arguments);
}

bool aps_complain(const char *subject, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(&(struct aps_diagnostics){.path = subject}, APS_NOWHERE, "error", format, arguments);
    va_end(arguments);
    return false;
}

struct aps_position aps_position_in(const char *text, const char *at)
{
    struct aps_position position = {0};
    struct aps_span rest = aps_span_between(text, at), line = rest;
    while (aps_span_cut(&rest, '\n', &line))
        position.line++;
    position.column = (int)aps_utf8_count(line) + 1;
    return position;
}
