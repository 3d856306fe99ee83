/* Each file of unit tests adds its own to one test case. */
#ifndef APS_TESTS_UNIT_UNIT_H
#define APS_TESTS_UNIT_UNIT_H

#include <check.h>

#include "base/text.h"

/* Released after each test. */
extern struct aps_arena arena;

TCase *unit_tests(void);

/* Opens the function in which a file adds its tests. It runs before main(). */
#define UNIT_TESTS(tests)                                      \
    static void add_tests(TCase *);                            \
    __attribute__((constructor)) static void enter_tests(void) \
    {                                                          \
        add_tests(unit_tests());                               \
    }                                                          \
    static void add_tests(TCase *(tests))

#endif
