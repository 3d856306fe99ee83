/* Serves the adapters of other assertion libraries. acceptance_adapter.h has their interface. */
#ifndef APS_RUNTIME_EXECUTE_LIBRARIES_H
#define APS_RUNTIME_EXECUTE_LIBRARIES_H

#include <acceptance.h>

#include "base/text.h"

/* NULL adds nothing. A library has one adapter: the first that is not a fault. */
void aps_add_adapter(const struct aps_adapter_ *adapter);

/* From 0; NULL after the last. */
const struct aps_adapter_ *aps_adapter(size_t index);

/* Call it once, before any hook. Returns NULL, or why the tests cannot run. */
const char *aps_libraries_fault(void);

/* Whether the output must be kept, since failures' messages are to be found in it. */
bool aps_has_assertion_library(void);

/* Calls `body` as one test of each library. After a failure jumps out, it is called again. */
void aps_run_under_libraries(void (*body)(void *), void *argument);

void aps_call_under_libraries(void (*function)(void *), void *argument);

/* Notes the failures that the libraries have only counted so far. */
void aps_poll_libraries(void);

/* Whether the execution has failed or skipped. */
bool aps_has_stopped(void);

#endif
