/* The features of a run, all their mutations, and those of them that are selected. */
#ifndef APS_CAMPAIGN_PLAN_H
#define APS_CAMPAIGN_PLAN_H

#include "campaign/results.h"
#include "campaign/settings.h"

/* The lines that `path:LINE` names in one feature. None: all of it. */
struct picks {
    int *items;
    size_t count;
};

struct plan {
    struct aps_arena *arena;
    const struct settings *settings;
    struct subjects subjects;
    struct mutations mutations;  /* item i has the ID i + 1 */
    struct probed_values values; /* with --probe: the same values, with what probing needs */

    /* One for each subject. */
    struct picks *picks;
    bool *is_mutated; /* by this run, or by another of its shards */
};

/*
 * plan.c: parses the features at `paths` and, unless they are to be probed, lists their example
 * cells. Returns APS_CARRY_ON, or an exit status after a complaint.
 */
int plan_load(struct plan *plan, struct aps_arena *arena, const struct settings *settings,
              struct aps_strings paths, enum aps_dialect dialect);

/* Adds the values in steps, or lists the values to probe. `observed` has one for each subject. */
void plan_list_steps(const struct plan *plan, const struct observed_feature *observed,
                     struct mutations *mutations);
void plan_list_probed(struct plan *plan, const struct observed_feature *observed);

/* Marks the default mutants that the handlers exempted or skipped. */
void plan_observe(struct plan *plan, const struct observed_feature *observed);

size_t plan_subject_index(const struct plan *plan, const struct mutation *mutation);

/* selection.c: whether the tags leave the subject any execution to run. */
bool plan_covers(const struct plan *plan, const struct subject *subject);

/* Whether it is a mutation at all, and one that the tags and lines select. */
bool plan_wants(const struct plan *plan, const struct mutation *mutation);

/* Gives `results` an unfinished result for each selected mutation. False if nothing matches. */
bool plan_select(struct plan *plan, struct results *results);

/* Takes back the results that plan_observe() has marked since. False if --only then has none. */
bool plan_deselect_skipped(const struct plan *plan, struct results *results);

#endif
