/* A command that never started prints nothing and writes nothing, so many checks would pass. */
#ifndef APS_RUNTIME_EXECUTE_MISSING_COMMAND_H
#define APS_RUNTIME_EXECUTE_MISSING_COMMAND_H

#include <acceptance.h>

/* Leaves the handler if the shell could not start a program, unless the scenario expects that. */
void aps_refuse_missing_command(const aps_run_result *result);

#endif
