/*
 * What the unmutated tests do with each mutant. Every execution is run once more, with all sites
 * recording. A mutant can only be killed where it is reached and may differ, so only those
 * executions need to run it (Just, Ernst and Fraser, ISSTA 2014).
 */
#ifndef APS_SOURCE_REACH_H
#define APS_SOURCE_REACH_H

#include "campaign/campaign.h"
#include "source/table.h"

/* Each implies those before it. */
enum depth { UNREACHED, REACHED, MAY_DIFFER, DIFFERS };

/* The record of one job. */
struct footprint {
    struct scope scope;
    struct execution_name name; /* of an execution */
    uint64_t passes;
    unsigned char **pages; /* of two bits for each mutant; NULL where none is reached */
};

struct reach {
    APS_LIST(struct footprint) executions; /* those that passed, in order */
    struct footprint hooks;     /* constructors, before-all and after-all hooks, and destructors */
    struct footprint baselines; /* all of them together */
    struct footprint all_executions;
    bool has_resident; /* a server, say, runs the code and outlives the executions */
};

/* Stands where an execution would be named. */
extern const struct execution_name GLOBAL_HOOKS;

/* The tables must still hold the record of the baselines. False if the run was cut short. */
bool reach_record(struct reach *reach, struct campaign *campaign, const struct code *code,
                  struct tables tables);

enum depth footprint_depth(const struct footprint *footprint, size_t mutant);

/* The deepest in any record. */
enum depth reach_depth(const struct reach *reach, size_t mutant);

/* Whether it may act where no single execution shows it, so that whole features must run. */
bool reach_is_global(const struct reach *reach, size_t mutant);

#endif
