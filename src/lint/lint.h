/* Checks on features that parse, and yet test less than they seem to. */
#ifndef APS_LINT_LINT_H
#define APS_LINT_LINT_H

#include "ir/feature.h"

struct lint {
    struct aps_arena *arena;
    APS_LIST(const struct aps_feature *) features;
    size_t findings;
};

/* scenarios.c: the checks within one feature. Each finding is a warning. */
void lint_feature(const struct aps_feature *feature, struct aps_diagnostics *findings);

/* cases.c: checks across all of `features`. Findings go to stderr. */
void lint_require_proves(struct lint *lint);
void lint_critical_count(struct lint *lint, size_t most);

/* `cases_path` may be NULL. With `trace`, lists each Case and its scenarios there. */
void lint_cases(struct lint *lint, const char *cases_path, FILE *trace);

/* similar.c: notes on steps that resemble one another. They are no findings. */
void lint_similar(struct lint *lint);

#endif
