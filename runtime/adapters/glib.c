/*
 * GLib. Its assertions abort, and so fail, unless they are made nonfatal. Then, as in
 * g_test_fail(), it only sets a flag that cannot be read outside its runner. A program's own
 * definitions win over those of a shared library, so these take the place of GLib's.
 */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "runtime/adapters/linked.h"
#include "runtime/core/port.h"

#define ASSERTION_MARK "**\n"

typedef void printer(const char *);
APS_IF_LINKED(printer *aps_set_glib_printer(printer *), "g_set_printerr_handler");

static printer *earlier_printer;

/* GLib prints a failed assertion, and would then abort. */
static void print_error(const char *text)
{
    if (strncmp(text, ASSERTION_MARK, strlen(ASSERTION_MARK)) == 0) {
        aps_library_reports_("GLib", APS_CHECK_FAILED_, NULL, 0, text + strlen(ASSERTION_MARK));
        aps_port_leave();
    }
    if (earlier_printer)
        earlier_printer(text);
    else
        fputs(text, stderr);
}

// NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot stand in parentheses
#define STAND_IN(declaration)          \
    __attribute__((weak)) declaration; \
    declaration
// NOLINTEND(bugprone-macro-parentheses)

STAND_IN(void g_test_set_nonfatal_assertions(void))
{
    printer *earlier = aps_set_glib_printer ? aps_set_glib_printer(print_error) : NULL;
    if (earlier != print_error)
        earlier_printer = earlier;
}

STAND_IN(int g_test_failed(void))
{
    return aps_failed(NULL);
}

static void report(enum aps_news_ news, const char *message)
{
    aps_library_reports_("GLib", news, NULL, 0, message ? message : "no reason was given");
}

STAND_IN(void g_test_fail(void))
{
    report(APS_CHECK_FAILED_, "g_test_fail() was called");
}

STAND_IN(void g_test_skip(const char *message))
{
    report(APS_TEST_SKIPS_, message);
}

STAND_IN(void g_test_incomplete(const char *message))
{
    report(APS_TEST_IS_PENDING_, message);
}

#define WITH_FORMAT(name, news)                                \
    STAND_IN(void name(const char *format, ...))               \
    {                                                          \
        char message[BUFSIZ];                                  \
        va_list arguments;                                     \
        va_start(arguments, format);                           \
        vsnprintf(message, sizeof message, format, arguments); \
        va_end(arguments);                                     \
        report(news, message);                                 \
    }

WITH_FORMAT(g_test_fail_printf, APS_CHECK_FAILED_)
WITH_FORMAT(g_test_skip_printf, APS_TEST_SKIPS_)
WITH_FORMAT(g_test_incomplete_printf, APS_TEST_IS_PENDING_)
