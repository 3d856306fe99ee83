#include "unit.h"

struct aps_arena arena;

static void release_arena(void)
{
    aps_arena_release(&arena);
}

TCase *unit_tests(void)
{
    static TCase *tests;
    if (!tests)
        tests = tcase_create("all");
    return tests;
}

int main(void)
{
    TCase *tests = unit_tests();
    tcase_set_timeout(tests, 120);
    tcase_add_checked_fixture(tests, NULL, release_arena);

    Suite *suite = suite_create("unit");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? 0 : 1;
}
