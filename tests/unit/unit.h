/* Each file of unit tests adds its own to one test case. */
#ifndef APS_TESTS_UNIT_UNIT_H
#define APS_TESTS_UNIT_UNIT_H

#include <check.h>

#include "base/text.h"

/* Released after each test. */
extern struct aps_arena arena;

void add_base_tests(TCase *tests);
void add_digest_tests(TCase *tests);
void add_value_tests(TCase *tests);
void add_change_tests(TCase *tests);
void add_probing_tests(TCase *tests);
void add_expression_tests(TCase *tests);
void add_progress_tests(TCase *tests);
void add_controls_tests(TCase *tests);

#endif
