/*
 * `make acceptance`. Every feature is parsed in every run, so that its warnings are never missed.
 * The features, the handlers and the scenarios in C are then built into one test program, of which
 * only the changed parts are made again. That program selects, runs and reports by itself.
 */
#ifndef APS_SUITE_SUITE_H
#define APS_SUITE_SUITE_H

#include "build/build.h"

#define SUITE "acceptance-suite"
#define SUITE_PROGRAM "suite.test"

struct suite {
    struct aps_arena *arena;
    struct aps_strings features, handlers, c_scenarios;
    const char *build_dir, *generated_dir;
    const char *run_under;    /* shell text, or NULL */
    bool narrowed;            /* these are only some of the project's features */
    struct aps_strings flags; /* for the program */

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

/* flags.c. Whether the flags have this option, which may be shortened as getopt_long() allows. */
bool suite_has_flag(const struct suite *suite, const char *option);

/* The values that the flags give to this option. */
struct aps_strings suite_flag_values(const struct suite *suite, const char *option);

/* The format of the program's standard output. */
const char *suite_format(const struct suite *suite);

/* failure.c. Whether a program will read the results, and so has to be told of a failure. */
bool suite_has_reader(const struct suite *suite);

/* Writes each report that the flags ask for, with one error in place of the results. */
void suite_report_failure(const struct suite *suite, const char *cause, const char *details);

#endif
