/*
 * CUnit. All its assertions call one function, which aborts outside its runner. A program's own
 * definition wins over that of a shared library, so this one takes its place.
 */
#include "runtime/adapters/linked.h"
#include "runtime/core/port.h"

int CU_assertImplementation(int holds, unsigned line, const char *condition, const char *file,
                            const char *function, int is_fatal);

__attribute__((weak)) int CU_assertImplementation(int holds, unsigned line, const char *condition,
                                                  const char *file, const char *function,
                                                  int is_fatal)
{
    (void)function;
    if (!holds)
        aps_library_reports_("CUnit", APS_CHECK_FAILED_, file, (int)line, condition);
    if (!holds && is_fatal)
        aps_port_leave();
    return holds;
}
