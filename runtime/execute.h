/* Runs one execution in this process, under Check, and writes down how it went. */
#ifndef APS_RUNTIME_EXECUTE_H
#define APS_RUNTIME_EXECUTE_H

#include "runtime/expand.h"
#include "runtime/record.h"
#include "runtime/registry.h"

struct aps_task {
    const struct aps_registry *registry;
    struct aps_execution execution;
    const struct aps_definition *c_scenario; /* runs in place of steps, if there is one */
    struct aps_watch watch;
    const char *patch; /* the watched text's replacement, or NULL */
    bool *used_header; /* shared with the runner, one for each of the scenario's steps; or NULL */
};

/* Once, before any execution: keeps the environment from upsetting Check. */
void aps_execute_init(const char *temporary_folder);

void aps_execute(const struct aps_task *task, struct aps_record *record, const char *scratch_root,
                 bool own_process);

#endif
