/* The ways in which a handler ends its execution early. */
#include "runtime/core/port.h"

void aps_reject(aps_step *step, const char *format, ...)
{
    (void)step;
    va_list arguments;
    va_start(arguments, format);
    aps_port_report(APS_STOP_REJECTING, NULL, 0, format, arguments);
    va_end(arguments);
    aps_port_leave();
}

void aps_skip(aps_step *step, const char *format, ...)
{
    (void)step;
    va_list arguments;
    va_start(arguments, format);
    aps_port_report(APS_STOP_SKIPPING, NULL, 0, format, arguments);
    va_end(arguments);
    aps_port_leave();
}

void aps_pending(aps_step *step, const char *format, ...)
{
    (void)step;
    va_list arguments;
    va_start(arguments, format);
    aps_port_report(APS_STOP_PENDING, NULL, 0, format, arguments);
    va_end(arguments);
    aps_port_leave();
}

static void report_failure(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    aps_port_report(APS_STOP_FAILING, file, line, format, arguments);
    va_end(arguments);
}

void aps_assertion_failed_(const char *file, int line, const char *assertion, const char *format,
                           ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (format)
        aps_port_report(APS_STOP_FAILING, file, line, format, arguments);
    else
        report_failure(file, line, "%s", assertion);
    va_end(arguments);
    aps_port_leave();
}
