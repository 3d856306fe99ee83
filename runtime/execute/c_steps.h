/* The steps of a scenario in C are ordinary calls. Each announces itself. */
#ifndef APS_RUNTIME_EXECUTE_C_STEPS_H
#define APS_RUNTIME_EXECUTE_C_STEPS_H

#include "runtime/execute/run.h"

/* Runs the after-step hooks that are still due. */
void aps_end_c_step(struct aps_executor *run);

#endif
