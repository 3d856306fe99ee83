/* What a baseline finds out about a feature, for the mutator to plan with. */
#ifndef APS_RUNTIME_PROGRAM_SURVEY_H
#define APS_RUNTIME_PROGRAM_SURVEY_H

#include "protocol/protocol.h"
#include "runtime/execute/outcome.h"

struct aps_surveyor {
    struct aps_arena *arena;
    const struct aps_registry *registry;
    const struct aps_feature *feature;
    const struct aps_job *job;
    struct aps_answer *answer;

    size_t *first_execution; /* of each scenario, as an index into the answer's durations */
    APS_LIST(const struct aps_feature_step *) steps_with_header;
};

/* Takes a struct whose first five members are set. */
void aps_survey_begin(struct aps_surveyor *surveyor);
void aps_survey_execution(struct aps_surveyor *surveyor, const struct aps_execution *execution,
                          const struct aps_outcome *outcome);
void aps_survey_end(struct aps_surveyor *surveyor);

#endif
