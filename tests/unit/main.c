#include "unit.h"

struct aps_arena arena;

static void release_arena(void)
{
    aps_arena_release(&arena);
}

int main(void)
{
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, 120);
    tcase_add_checked_fixture(tests, NULL, release_arena);
    add_base_tests(tests);
    add_digest_tests(tests);
    add_value_tests(tests);
    add_change_tests(tests);
    add_probing_tests(tests);
    add_expression_tests(tests);
    add_progress_tests(tests);
    add_controls_tests(tests);

    Suite *suite = suite_create("unit");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? 0 : 1;
}
