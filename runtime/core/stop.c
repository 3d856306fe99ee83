/* The ways in which a handler ends its execution early. */
#include "runtime/core/port.h"

void aps_reject(aps_step *step, const char *format, ...)
{
    (void)step;
    va_list arguments;
    va_start(arguments, format);
    aps_port_report(&(struct aps_stop_report){.kind = APS_STOP_REJECTING}, format, arguments);
    va_end(arguments);
    aps_port_leave();
}

void aps_skip(aps_step *step, const char *format, ...)
{
    (void)step;
    va_list arguments;
    va_start(arguments, format);
    aps_port_report(&(struct aps_stop_report){.kind = APS_STOP_SKIPPING}, format, arguments);
    va_end(arguments);
    aps_port_leave();
}

void aps_pending(aps_step *step, const char *format, ...)
{
    (void)step;
    va_list arguments;
    va_start(arguments, format);
    aps_port_report(&(struct aps_stop_report){.kind = APS_STOP_PENDING}, format, arguments);
    va_end(arguments);
    aps_port_leave();
}

void aps_comparison_failed_(const char *file, int line, enum aps_operand_ type, const void *left,
                            const void *right, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    aps_port_report(&(struct aps_stop_report){APS_STOP_FAILING, file, line, {type, left, right}},
                    format, arguments);
    va_end(arguments);
    aps_port_leave();
}

void aps_assertion_failed_(const char *file, int line, const char *assertion, const char *format,
                           ...)
{
    if (!format)
        aps_comparison_failed_(file, line, APS_NO_T_, NULL, NULL, "%s", assertion);
    va_list arguments;
    va_start(arguments, format);
    aps_port_report(&(struct aps_stop_report){APS_STOP_FAILING, .file = file, .line = line}, format,
                    arguments);
    va_end(arguments);
    aps_port_leave();
}
