/* The parts of an execution, in order. A failure leaves them by longjmp(). */
#ifndef APS_RUNTIME_STEPS_H
#define APS_RUNTIME_STEPS_H

#include "runtime/step.h"

/* The before hooks, and then the steps. */
void aps_run_scenario(aps_step *step);

/* The after hooks, and then the cleanups. Called again after a failure, it does the rest. */
void aps_run_teardown(aps_step *step);
bool aps_teardown_is_done(const aps_step *step);

#endif
