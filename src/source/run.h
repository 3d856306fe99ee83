/*
 * A whole run of source-mutator, as the owner of a campaign:
 *
 *   1. The baselines run, and each instrumented file announces its mutants (table.c, code.c).
 *   2. The options choose among those (filter.c).
 *   3. Each execution is recorded (reach.c). That settles the mutants which never differ.
 *   4. The others are switched on, one at a time (hunt.c).
 */
#ifndef APS_SOURCE_RUN_H
#define APS_SOURCE_RUN_H

#include "source/filter.h"
#include "source/reach.h"

struct source_run {
    struct settings settings;
    struct campaign campaign;
    struct tables tables;
    struct code code;
    struct reach reach;
};

/*
 * `code` names sources to instrument and link, besides whatever the launcher has built already.
 * Returns APS_CARRY_ON, or an exit status after a complaint. Close it either way.
 */
int source_run_open(struct source_run *run, struct aps_arena *arena,
                    const struct settings *settings, struct aps_strings code,
                    struct results *results);

/* Fills in the results. Returns as above. */
int source_run_judge(struct source_run *run, struct filter *filter);

void source_run_close(struct source_run *run);

#endif
