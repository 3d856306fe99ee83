/*
 * A test program, from its command line to its exit status. It holds one feature with a main() of
 * its own, or a suite of any number of features and scenarios in C. It selects executions
 * (selection.c), and then lists them, binds them (dry_run.c), runs them (run.c) or serves a
 * mutator (worker.c). The last two share one loop (loop.c).
 */
#ifndef APS_RUNTIME_PROGRAM_PROGRAM_H
#define APS_RUNTIME_PROGRAM_PROGRAM_H

#include "runtime/device/device.h"
#include "runtime/program/options.h"

/* Generated tests call these two. Stored ones depend on them, so they never change. */
int aps_run_feature(int argc, char **argv, const char *ir);
void aps_add_feature_(const char *ir);

int aps_run_scenarios(int argc, char **argv);

/* `ir` is NULL for a suite. */
int aps_run_program(int argc, char **argv, const char *ir);

struct aps_features {
    const struct aps_feature **items;
    size_t count;
};

struct aps_program {
    struct aps_arena arena;
    struct aps_arena *rows; /* as in struct aps_host */
    struct aps_options options;
    struct aps_registry registry;
    struct aps_device device; /* its command is NULL if the handlers are linked in */
    bool is_suite;
    struct aps_features features;        /* in byte order of their sources */
    const struct aps_feature *c_feature; /* stands for the scenarios in C; NULL if there are none */
    FILE *out;                           /* the real stdout */
};

/* Each mode returns an exit status. */
int aps_run_executions(struct aps_program *program, struct aps_executions executions);
int aps_dry_run(const struct aps_program *program, struct aps_executions executions);
int aps_serve(struct aps_program *program);

/* c_scenarios.c */

/* Sets `c_feature`: a scenario with no steps for each APS_SCENARIO. Returns NULL, or a fault. */
const char *aps_gather_c_scenarios(struct aps_program *program);

/* NULL unless the execution is one of those. */
const struct aps_definition *aps_c_scenario_of(const struct aps_program *program,
                                               const struct aps_execution *execution);

#endif
