/* UndefinedBehaviorSanitizer goes on after a report, unless it is told not to. It calls this. */
#include "runtime/adapters/linked.h"

APS_IF_LINKED(void aps_get_ubsan_report(const char **kind, const char **message, const char **file,
                                        unsigned *line, unsigned *column, char **address),
              "__ubsan_get_current_report_data");

// NOLINTBEGIN(bugprone-reserved-identifier): the name is the sanitizer's
void __ubsan_on_report(void);

void __ubsan_on_report(void)
{
    const char *kind, *message, *file;
    unsigned line, column;
    char *address;
    aps_get_ubsan_report(&kind, &message, &file, &line, &column, &address);
    aps_library_reports_("UndefinedBehaviorSanitizer", APS_TOOL_FOUND_ERROR_, line ? file : NULL,
                         (int)line, message);
}
// NOLINTEND(bugprone-reserved-identifier)
