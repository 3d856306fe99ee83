/*
 * `make acceptance`. Every feature is parsed in every run, so that its warnings are never missed.
 * The features, the handlers and the scenarios in C are then built into one test program, of which
 * only the changed parts are made again. That program selects, runs and reports by itself.
 */
#ifndef APS_SUITE_SUITE_H
#define APS_SUITE_SUITE_H

#include "build/build.h"
#include "runtime/program/options.h"

#define SUITE "acceptance-suite"
#define SUITE_PROGRAM "suite.test"

struct suite {
    struct aps_arena *arena;
    struct aps_strings features, handlers, c_scenarios;
    const char *build_dir, *generated_dir;
    const char *run_under;      /* shell text, or NULL */
    bool narrowed;              /* these are only some of the project's features */
    bool only_withdraws;        /* the reports of the last run */
    struct aps_strings flags;   /* for the program */
    struct aps_options options; /* what those mean */

    struct pool pool;
    struct toolchain toolchain;
    const char *program;
    struct aps_strings selection; /* `source` or `source:LINE`, in the order to run */
};

/* A feature as the program holds it. */
struct member {
    const char *source, *ir_text;
    const char *name; /* of its link to the program, such as "shop/cart_test" */
};

struct members {
    struct member *items;
    size_t count;
};

/* features.c. Writes each feature's IR and test, and fills in the selection. */
bool suite_translate(struct suite *suite, struct build *build, struct members *members);

/* build.c. After a failure there is no program. Faults go to stderr. */
bool suite_build(struct suite *suite);

/* run.c. Builds and runs, and returns an exit status, as a test program does. */
int suite_run(struct suite *suite);

#endif
