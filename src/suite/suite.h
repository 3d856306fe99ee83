/* `make acceptance`: builds a program for each feature, always anew, and runs them as one suite. */
#ifndef APS_SUITE_SUITE_H
#define APS_SUITE_SUITE_H

#include "base/clock.h"
#include "runner/toolchain.h"
#include "runtime/options.h"

#define SUITE "acceptance-suite"

struct suite {
    struct aps_arena *arena;
    struct aps_strings features, handlers, c_scenarios;
    const char *build_dir, *generated_dir;
    struct aps_strings flags;   /* for every program */
    struct aps_options options; /* the same, as a program reads them */

    struct pool pool;
    struct toolchain toolchain;
    struct aps_strings programs;
};

/* Lists `programs` only if every one of them was built just now. Faults go to stderr. */
bool suite_build(struct suite *suite);

/* Returns an exit status, as a test program does. */
int suite_run(struct suite *suite);

#endif
