/* One job of the worker protocol: runs its executions, and says what they show. */
#ifndef APS_RUNTIME_JOB_H
#define APS_RUNTIME_JOB_H

#include "ir/protocol.h"
#include "runtime/program.h"

struct aps_answer aps_do_job(struct aps_arena *arena, const struct aps_program *program,
                             const struct aps_isolation *isolation, const struct aps_job *job);

/* An infrastructure error. */
struct aps_answer aps_refuse_job(const struct aps_job *job, enum aps_reason reason,
                                 const char *error);

/* survey.c. `used_header` has a flag for each step of the scenario. */
void aps_survey_scenario(struct aps_arena *arena, const struct aps_registry *registry,
                         const struct aps_execution *first, const bool *used_header,
                         struct aps_survey *survey);

#endif
