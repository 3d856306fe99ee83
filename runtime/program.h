/* A test program, from its command line to its exit status. */
#ifndef APS_RUNTIME_PROGRAM_H
#define APS_RUNTIME_PROGRAM_H

#include "runtime/isolate.h"
#include "runtime/options.h"
#include "runtime/selection.h"

/* What the main() of a generated test calls. Stored tests depend on it, so it never changes. */
int aps_run_feature(int argc, char **argv, const char *ir);

/* The main() of a program of scenarios written in C. */
int aps_run_scenarios(int argc, char **argv);

struct aps_program {
    struct aps_arena arena;
    struct aps_options options;
    const struct aps_registry *registry;
    const struct aps_feature *feature;
    bool written_in_c; /* the feature's scenarios stand for those of the registry */
};

/* Each mode returns an exit status. */
int aps_run_executions(struct aps_program *program, struct aps_executions executions,
                       struct aps_printer *printer);
int aps_dry_run(const struct aps_program *program, struct aps_executions executions,
                struct aps_printer *printer);
int aps_serve(struct aps_program *program);

/* scenario.c: a feature with a scenario, and no steps, for each APS_SCENARIO. NULL on a fault. */
const struct aps_feature *aps_feature_of_c_scenarios(struct aps_program *program);

#endif
