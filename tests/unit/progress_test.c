#include "campaign/progress.h"
#include "unit.h"

START_TEST(a_log_gets_a_line_every_thirty_seconds)
{
    struct aps_builder log;
    struct progress progress;
    progress_init(&progress, aps_builder_open(&log), false, 0, 0);
    progress_count_from(&progress, 200, 1);
    for (int second = 1; second < 90; second++) {
        progress.counts[second % 10 ? APS_KILLED : APS_SURVIVED]++;
        progress_show(&progress, second * APS_SECOND);
    }
    progress_clear(&progress);
    ck_assert_str_eq(aps_builder_close(&log, &arena),
                     "30/200: 27 killed, 3 survived, 0 errors; 2:50 left\n"
                     "60/200: 54 killed, 6 survived, 0 errors; 2:20 left\n");
}
END_TEST

UNIT_TESTS(tests)
{
    tcase_add_test(tests, a_log_gets_a_line_every_thirty_seconds);
}
