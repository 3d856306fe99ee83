/* Entering and leaving the user's code: a handler, a hook or a cleanup. */
#ifndef APS_RUNTIME_EXECUTE_CALL_H
#define APS_RUNTIME_EXECUTE_CALL_H

#include "runtime/execute/run.h"

/* Returns also when the function fails, throws or skips. */
void aps_call(struct aps_executor *run, void (*function)(aps_step *));

/* Of a hook or a scenario in C. `sentence` is what aps_text() gives it. */
void aps_run_body(struct aps_executor *run, const struct aps_definition *definition, size_t step,
                  const char *sentence);

/* The same, unless the hook's tags leave this execution out. */
void aps_run_hook(struct aps_executor *run, const struct aps_definition *hook, size_t step,
                  const char *sentence);

/* Notes the stop, and leaves the handler as a failed assertion does. */
_Noreturn void aps_stop(enum aps_test_status status, const char *format, ...) APS_PRINTF(2, 3);

/* For a signal handler. Leaves the step that is running, so that only tearing down is left. */
void aps_interrupt(int signal);

#endif
