/* What the campaign's own files share. */
#ifndef APS_CAMPAIGN_STATE_H
#define APS_CAMPAIGN_STATE_H

#include "campaign/campaign.h"

/* features.c: parses the features at `paths`. Returns APS_CARRY_ON, or an exit status. */
int load_features(struct campaign *campaign, struct aps_strings paths);

/* inventory.c: asks the suite program for its features. False, after a complaint, if it fails. */
bool take_inventory(struct campaign *campaign);

/* Finds each feature in the inventory. False, after a complaint, if one is missing or differs. */
bool match_inventory(struct campaign *campaign);

/* baseline.c: runs those that are wanted. */
void run_baselines(struct campaign *campaign);
int64_t baseline_limit(const struct campaign *campaign, size_t subject);

/* For tests that could not be built or started. `output` may be NULL. */
void fail_all_baselines(struct campaign *campaign, const char *message, const char *output);

/* Whether the baseline failed, and has left the scope nothing to run. */
bool baseline_rules_out(const struct campaign *campaign, const struct scope *scope);

/* Leaves out of the job the executions of its scope that failed in the baseline. */
void leave_out_failures(const struct campaign *campaign, const struct scope *scope,
                        struct trial *trial);

/* breakage.c */
void add_breakage(struct campaign *campaign, struct breakage breakage);
bool has_breakage(const struct results *results, enum breakage_kind kind);
void report_failed_baseline(struct campaign *campaign, const struct trial *trial);

/* rehearsal.c: runs each feature on the worker numbers that did not run its baseline. */
void rehearse_features(struct campaign *campaign);

/* Ends the workers, and fails the run if one of them ends badly. Tells whether all went well. */
bool dismiss_workers(struct campaign *campaign, int64_t patience);

/* experiment.c: a trial that lacks only its ID. With no changes, it is a control. */
struct trial *trial_for(struct campaign *campaign, const struct experiment *experiment);

/* Whether the scope holds an execution that is tagged @serial, and that matters. */
bool must_run_alone(const struct campaign *campaign, const struct scope *scope);

/* A schedule that lacks only its functions. */
struct schedule campaign_schedule(struct campaign *campaign);

const char *stop_in_words(const struct campaign *campaign);

/* A copy that lasts as long as the results. Takes NULL too. */
const char *campaign_keep(const struct campaign *campaign, const char *text);

#endif
