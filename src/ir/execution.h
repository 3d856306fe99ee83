/* An execution: one scenario with one example row, behind its backgrounds. */
#ifndef APS_IR_EXECUTION_H
#define APS_IR_EXECUTION_H

#include "ir/feature.h"

struct aps_execution {
    const struct aps_feature *feature;
    const struct aps_scenario *scenario;
    const struct aps_example *example; /* an empty one if the scenario has no rows */
    size_t scenario_index, example_index;
};

/* At least 1: a scenario with no rows runs once. */
size_t aps_execution_count(const struct aps_scenario *scenario);
struct aps_execution aps_execution_at(const struct aps_feature *feature, size_t scenario,
                                      size_t example);

/* For indexes that come from another process. */
bool aps_has_execution(const struct aps_feature *feature, size_t scenario, size_t row);

/* Start from a struct in which only `feature` is set. False after the last execution. */
bool aps_next_execution(struct aps_execution *execution);

const char *aps_execution_name(struct aps_arena *arena, const struct aps_execution *execution);

/* An empty one for a scenario outside any rule. */
const struct aps_rule *aps_execution_rule(const struct aps_execution *execution);

/* Steps are counted from the first background step. NULL past the last step. */
const struct aps_feature_step *aps_execution_step(const struct aps_execution *execution,
                                                  size_t index);
size_t aps_background_length(const struct aps_execution *execution);

/* Given, When or Then. An And takes the role of the step before it, or else Given. */
enum aps_keyword aps_step_role(const struct aps_execution *execution, size_t index);

/* Whether a tag lacks its '@', which only another tool's IR can bring about. */
bool aps_has_bare_tag(const struct aps_feature *feature);

/*
 * Whether a line of the feature file belongs to the execution. A row belongs to its own execution.
 * Any other line belongs to all those of the innermost examples, scenario, rule or feature that
 * holds it. Each of these starts at its tags, or at the comments right above.
 */
bool aps_execution_is_at(const struct aps_execution *execution, int line);

/* Evaluates a valid tag expression, or NULL for all, on the execution's own and inherited tags. */
bool aps_execution_matches(const struct aps_execution *execution, const char *tag_expression);

/* Whether it matches any execution of the scenario. */
bool aps_scenario_matches(const struct aps_feature *feature, size_t scenario,
                          const char *tag_expression);

#endif
