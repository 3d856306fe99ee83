/* The features of a run, all their mutations, and those of them that are selected. */
#ifndef APS_CAMPAIGN_PLAN_H
#define APS_CAMPAIGN_PLAN_H

#include "campaign/results.h"
#include "campaign/settings.h"

struct plan {
    struct aps_arena *arena;
    const struct settings *settings;
    APS_LIST(struct subject) subjects;
    struct mutations mutations;
    bool *is_mutated; /* for each subject: by this run, or by another of its shards */
};

/* Parses the features and lists their example cells. Faults are reported on stderr. */
bool plan_load(struct plan *plan, struct aps_arena *arena, const struct settings *settings);

/* Whether the tags leave the subject any execution to run. */
bool plan_covers(const struct plan *plan, const struct subject *subject);

/* Gives `results` an unfinished result for each selected mutation. False if nothing matches. */
bool plan_select(struct plan *plan, struct results *results);

size_t plan_subject_index(const struct plan *plan, const struct mutation *mutation);

/* Whether it is a mutation at all, and in an execution that the tags select. */
bool plan_wants(const struct plan *plan, const struct mutation *mutation);

#endif
