/*
 * Decides which kills stand. Mutants that touch the same executions form a group, and its kills
 * stand only if all of its controls, the same run unmutated, pass. One control follows the group.
 * Others go wherever state may be left that the next mutant could fail on and then clear.
 */
#ifndef APS_CAMPAIGN_GROUPS_H
#define APS_CAMPAIGN_GROUPS_H

#include "campaign/campaign.h"

struct group {
    struct result *first, *end;
    struct aps_site touched; /* a row, or a whole scenario */
    size_t subject;
    size_t unfinished, controls_due;
    const char *control_failure; /* what the first control to fail said */
};

struct groups {
    struct campaign *campaign;
    struct group *items;
    size_t count;
    APS_LIST(struct group *) controls; /* all that were asked for, in order */
    size_t controls_taken;
};

/* Returns how many mutants there are to run; those of a failed baseline are settled at once. */
size_t groups_init(struct groups *groups, struct campaign *campaign);

/* A group that is due a control, or NULL. */
struct group *groups_take_control(struct groups *groups);

void groups_mutant_done(struct groups *groups, struct group *group, const struct result *result);

/* `failure` is NULL if it passed, and must otherwise last as long as the campaign. */
void groups_control_done(struct groups *groups, struct group *group, const char *failure);

/* After a stop: gives up the mutants that are left, and asks for controls where kills wait. */
void groups_cut_short(struct groups *groups);

/* After those controls: whatever is still undecided becomes an error. */
void groups_settle(const struct groups *groups);

#endif
