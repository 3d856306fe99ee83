#include "base/diagnostics.h"

#include "base/escape.h"
#include "base/utf8.h"

static void print(const struct aps_diagnostics *diagnostics, struct aps_diagnostic diagnostic)
{
    static const char *const names[] = {
        [APS_AS_NOTE] = "note", [APS_AS_WARNING] = "warning", [APS_AS_ERROR] = "error"};
    struct aps_builder line;
    FILE *out = aps_builder_open(&line);
    aps_put_visible(out, diagnostics->path);
    if (diagnostic.at.line)
        fprintf(out, ":%d", diagnostic.at.line);
    if (diagnostic.at.line && diagnostic.at.column)
        fprintf(out, ":%d", diagnostic.at.column);
    fprintf(out, ": %s: ", names[diagnostic.severity]);
    aps_put_visible(out, diagnostic.message);
    putc('\n', out);

    /* In one piece, so that the lines of several processes do not mix. */
    fflush(out);
    fwrite(line.bytes, 1, line.length, diagnostics->out ? diagnostics->out : stderr);
    aps_builder_discard(&line);
}

APS_PRINTF(4, 0)
static void report(struct aps_diagnostics *diagnostics, enum aps_severity severity,
                   struct aps_position at, const char *format, va_list arguments)
{
    if (severity == APS_AS_WARNING && diagnostics->strict)
        severity = APS_AS_ERROR;
    diagnostics->errors += severity == APS_AS_ERROR;
    diagnostics->warnings += severity == APS_AS_WARNING;

    struct aps_arena scratch = {0}, *keeper = diagnostics->keeper;
    struct aps_diagnostic diagnostic = {severity, at,
                                        aps_vformat(keeper ? keeper : &scratch, format, arguments)};
    if (!keeper) {
        print(diagnostics, diagnostic);
    } else if (severity != APS_AS_NOTE) {
        *APS_APPEND(keeper, diagnostics->kept) = diagnostic;
        diagnostics->cause = diagnostics->kept.items[0].message;
    }
    aps_arena_release(&scratch);
}

void aps_diagnose(struct aps_diagnostics *diagnostics, enum aps_severity severity,
                  struct aps_position at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(diagnostics, severity, at, format, arguments);
    va_end(arguments);
}

bool aps_error(struct aps_diagnostics *diagnostics, struct aps_position at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(diagnostics, APS_AS_ERROR, at, format, arguments);
    va_end(arguments);
    return false;
}

void aps_warn(struct aps_diagnostics *diagnostics, struct aps_position at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(diagnostics, APS_AS_WARNING, at, format, arguments);
    va_end(arguments);
}

void aps_note(struct aps_diagnostics *diagnostics, struct aps_position at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(diagnostics, APS_AS_NOTE, at, format, arguments);
    va_end(arguments);
}

bool aps_complain(const char *subject, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(&(struct aps_diagnostics){.path = subject}, APS_AS_ERROR, APS_NOWHERE, format,
           arguments);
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
