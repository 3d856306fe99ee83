/*
 * Other assertion libraries: GoogleTest, cmocka and Unity. Left alone, their failures would pass,
 * crash or exit in silence. Each is found by its symbols, so users add nothing, and a program that
 * does not link one needs nothing of it.
 */
#ifndef APS_RUNTIME_ADAPTERS_LIBRARIES_H
#define APS_RUNTIME_ADAPTERS_LIBRARIES_H

#include "base/text.h"

struct aps_run;

bool aps_has_assertion_library(void);

/* Why the libraries of this program cannot be served, or NULL. */
const char *aps_libraries_fault(void);

/* Notes the failures that GoogleTest has recorded since the last call. */
void aps_poll_libraries(struct aps_run *run);

/* Checks the expectations of gmock's mocks that outlive the execution, as their destructors would.
 */
void aps_verify_global_mocks(struct aps_run *run);

/* Calls `body` as one test of cmocka and of Unity. Their failures leave it early, and are noted. */
void aps_run_under_libraries(struct aps_run *run, void (*body)(void *), void *argument);

/* They print their messages. Returns the named library's first one in `output`, or NULL. */
const char *aps_library_message(struct aps_arena *arena, const char *library, const char *output);

#endif
