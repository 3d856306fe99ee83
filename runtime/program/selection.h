/* Which executions to run. */
#ifndef APS_RUNTIME_PROGRAM_SELECTION_H
#define APS_RUNTIME_PROGRAM_SELECTION_H

#include "runtime/program/program.h"

/* As the command line asks, in the order to run them. Returns NULL, or what matches nothing. */
const char *aps_select_for_run(struct aps_program *program, struct aps_executions *selected);

/*
 * Those that match `tags` (all, if NULL) and that `only` names (all, if NULL). A path to a scenario
 * or a row takes time in proportion to what it selects.
 */
struct aps_executions aps_select_for_job(struct aps_arena *arena, const struct aps_feature *feature,
                                         const char *only, const char *tags);

#endif
