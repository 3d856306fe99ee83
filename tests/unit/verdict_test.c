#include "gherkin/gherkin.h"
#include "unit.h"
#include "verdict/chance.h"
#include "verdict/judge.h"

static struct aps_answer pass(void)
{
    return (struct aps_answer){.status = APS_SURVIVED, .output = "", .error = ""};
}

/* Adds a failure, and sums up as a worker does. */
static struct aps_answer with_failure(struct aps_answer answer, enum aps_test_status status,
                                      bool reached)
{
    *APS_APPEND(&arena, answer.failures) =
        (struct aps_failed_run){.status = status,
                                .message = "no",
                                .handler = 1,
                                .cause = {.file = "a.c", .line = 7},
                                .reached = reached};
    if (!answer.reason || aps_test_broke_down(status))
        answer.reason = aps_test_reason(status);
    answer.status = aps_status_of(answer.reason);
    return answer;
}

static struct aps_answer failing(enum aps_test_status status, bool reached)
{
    return with_failure(pass(), status, reached);
}

static const char *in_words(struct aps_answer answer)
{
    return aps_format(&arena, "%s %s", aps_status_name(answer.status),
                      aps_reason_name(answer.reason));
}

static const char *judged(struct aps_job job, struct aps_change change,
                          struct circumstances circumstances, struct aps_answer answer)
{
    circumstances.feature = gherkin_parse(
        &arena, "Feature: F\nScenario Outline: S\nGiven <a>\nExamples:\n|a|b|\n|1|2|\n", APS_FULL,
        &(struct aps_diagnostics){0});
    job.changes = (struct aps_changes){&change, 1};
    judge_run(&arena, &job, circumstances, &answer);
    return in_words(answer);
}

static struct aps_change cell(const char *key)
{
    return (struct aps_change){.site = {.kind = APS_SITE_CELL, .key = key}};
}

static const char *of_value(struct aps_job job, struct aps_answer answer)
{
    return judged(job, cell("a"), (struct circumstances){0}, answer);
}

static const struct aps_job WHOLE, ROW = {.only = "$.scenarios[0].examples[0]"};

START_TEST(a_failure_kills_only_after_the_value_was_reached)
{
    ck_assert_str_eq(of_value(ROW, failing(APS_TEST_CRASHED, true)), "killed crash");
    struct aps_answer elsewhere = failing(APS_TEST_FAILED, false);
    ck_assert_str_eq(of_value(WHOLE, elsewhere), "error unrelated");
    elsewhere.failures.items->follows_change = true;
    ck_assert_str_eq(of_value(WHOLE, elsewhere), "killed assertion");
    ck_assert_str_eq(of_value(ROW, elsewhere), "error unrelated");
}
END_TEST

START_TEST(a_pass_says_how_far_the_value_got)
{
    struct aps_answer read = pass();
    read.read_mutant = true;
    ck_assert_str_eq(of_value(ROW, read), "survived no-effect");
    ck_assert_str_eq(of_value(ROW, pass()), "survived unread");
    ck_assert_str_eq(judged(ROW, cell("b"), (struct circumstances){0}, pass()),
                     "survived unused-column");
}
END_TEST

START_TEST(the_first_failure_decides_unless_a_better_one_was_asked_for)
{
    struct aps_answer two = with_failure(failing(APS_TEST_REJECTED, true), APS_TEST_FAILED, true);
    ck_assert_str_eq(of_value(WHOLE, two), "killed invalid-value");
    ck_assert_str_eq(of_value((struct aps_job){.until_failure = true}, two), "killed assertion");
    ck_assert_str_eq(of_value(WHOLE, with_failure(two, APS_TEST_LOST, true)), "error worker");
}
END_TEST

START_TEST(a_timeout_kills_only_if_asked_to_and_after_the_value_was_read)
{
    for (int cases = 0; cases < 4; cases++) {
        bool asked = cases & 1, reached = cases & 2;
        ck_assert_str_eq(judged(ROW, cell("a"), (struct circumstances){.kill_on_timeout = asked},
                                failing(APS_TEST_TIMED_OUT, reached)),
                         asked && reached ? "killed timeout" : "error timeout");
    }
}
END_TEST

static const char *of_code(bool in_fresh_worker, struct aps_answer answer)
{
    return judged(ROW, (struct aps_change){.kind = APS_CHANGE_SOURCE},
                  (struct circumstances){.in_fresh_worker = in_fresh_worker}, answer);
}

START_TEST(changed_code_is_killed_by_any_failure_of_a_test)
{
    ck_assert_str_eq(of_code(false, pass()), "survived unnoticed");
    ck_assert_str_eq(of_code(false, failing(APS_TEST_REJECTED, false)), "killed assertion");
    ck_assert_str_eq(of_code(false, failing(APS_TEST_TIMED_OUT, false)), "killed timeout");
    ck_assert_str_eq(of_code(true, failing(APS_TEST_INTERRUPTED, false)), "error interrupted");

    struct aps_answer set_up = failing(APS_TEST_CRASHED, false);
    set_up.status = APS_ERROR;
    set_up.reason = APS_START;
    ck_assert_str_eq(of_code(false, set_up), "error start");
    ck_assert_str_eq(of_code(true, set_up), "killed crash");
    set_up.reason = APS_CONFINED;
    ck_assert_str_eq(of_code(true, set_up), "error confined");
}
END_TEST

static const char *with_switch(struct switch_record record, struct aps_answer answer)
{
    heed_switch(record, &answer);
    return of_code(false, answer);
}

START_TEST(changed_code_is_judged_by_what_its_switch_saw)
{
    const struct switch_record unreached = {0}, same = {.was_reached = true},
                               different = {true, .made_a_difference = true},
                               endless = {true, true, .ended_a_loop = true};
    ck_assert_str_eq(with_switch(unreached, failing(APS_TEST_FAILED, false)), "error unrelated");
    ck_assert_str_eq(with_switch(same, pass()), "survived same-value");
    ck_assert_str_eq(with_switch(different, pass()), "survived unnoticed");
    ck_assert_str_eq(with_switch(different, failing(APS_TEST_FAILED, false)), "killed assertion");
    ck_assert_str_eq(with_switch(endless, pass()), "killed timeout");
    ck_assert_str_eq(with_switch(endless, failing(APS_TEST_INTERRUPTED, false)),
                     "error interrupted");
}
END_TEST

static struct aps_answer passes_of_handler(size_t count)
{
    struct aps_answer answer = pass();
    aps_count_passes(&arena, &answer.passes, 1, count);
    return answer;
}

static size_t runs_until_final(struct track_record *record, size_t least,
                               enum aps_test_status status)
{
    struct repeats repeats = {0};
    struct aps_answer answer = failing(status, true);
    size_t runs = 1;
    while (!settle_run(record, &repeats, least, answer.failures.items, &answer))
        runs++;
    ck_assert_int_eq(answer.status, APS_KILLED);
    return runs;
}

START_TEST(the_more_a_handler_has_passed_the_less_its_kills_are_repeated)
{
    const size_t passes_and_runs[][2] = {{3, 3}, {20, 2}, {60, 1}};
    for (size_t i = 0; i < APS_COUNT(passes_and_runs); i++) {
        struct track_record record = {0};
        struct aps_answer baseline = passes_of_handler(passes_and_runs[i][0]);
        note_baseline(&record, &baseline);
        ck_assert_uint_eq(runs_until_final(&record, 0, APS_TEST_REJECTED), 1);
        ck_assert_uint_eq(runs_until_final(&record, 0, APS_TEST_FAILED), 3);
        ck_assert_uint_eq(runs_until_final(&record, 0, APS_TEST_FAILED), passes_and_runs[i][1]);
        ck_assert_uint_eq(runs_until_final(&record, 4, APS_TEST_FAILED), 5);
        track_record_release(&record);
    }
}
END_TEST

START_TEST(a_control_that_fails_and_then_passes_shows_a_flaky_assertion)
{
    struct track_record record = {0};
    struct aps_answer passed = passes_of_handler(500), failed = failing(APS_TEST_FAILED, false);
    note_baseline(&record, &passed);
    runs_until_final(&record, 0, APS_TEST_FAILED);
    note_control(&record, &failed);
    ck_assert_uint_eq(record.flaky_marks, 0);
    ck_assert_uint_eq(runs_until_final(&record, 0, APS_TEST_FAILED), 3);
    note_control(&record, &passed);
    ck_assert_uint_eq(record.flaky_marks, record.assertions.items[0]->mark);
    ck_assert_uint_eq(runs_until_final(&record, 0, APS_TEST_FAILED), 6);
    track_record_release(&record);
}
END_TEST

START_TEST(a_repeat_must_fail_in_the_same_execution)
{
    struct aps_answer seconds[] = {pass(), failing(APS_TEST_FAILED, true)};
    seconds[1].failures.items->row = 1;
    for (size_t i = 0; i < APS_COUNT(seconds); i++) {
        struct track_record record = {0};
        struct repeats repeats = {0};
        struct aps_answer first = failing(APS_TEST_FAILED, true);
        ck_assert(!settle_run(&record, &repeats, 0, first.failures.items, &first));
        ck_assert(settle_run(&record, &repeats, 0, seconds[i].failures.items, &seconds[i]));
        ck_assert_str_eq(in_words(seconds[i]), "error flaky");
        ck_assert(record.assertions.items[0]->is_flaky);
        track_record_release(&record);
    }
}
END_TEST

START_TEST(changed_code_that_fails_at_random_blames_no_assertion)
{
    struct track_record record = {0};
    struct repeats repeats = {.is_of_code = true};
    struct aps_answer runs[] = {failing(APS_TEST_FAILED, true), failing(APS_TEST_FAILED, true),
                                pass()};
    runs[1].failures.items->row = 1;
    for (size_t i = 0; i < APS_COUNT(runs); i++)
        ck_assert(settle_run(&record, &repeats, 0, runs[i].failures.items, &runs[i]) == (i == 2));
    ck_assert_str_eq(in_words(runs[2]), "error flaky");
    ck_assert_uint_eq(record.flaky_marks, 0);
    track_record_release(&record);
}
END_TEST

UNIT_TESTS(tests)
{
    tcase_add_test(tests, changed_code_that_fails_at_random_blames_no_assertion);
    tcase_add_test(tests, a_failure_kills_only_after_the_value_was_reached);
    tcase_add_test(tests, a_pass_says_how_far_the_value_got);
    tcase_add_test(tests, the_first_failure_decides_unless_a_better_one_was_asked_for);
    tcase_add_test(tests, a_timeout_kills_only_if_asked_to_and_after_the_value_was_read);
    tcase_add_test(tests, changed_code_is_killed_by_any_failure_of_a_test);
    tcase_add_test(tests, changed_code_is_judged_by_what_its_switch_saw);
    tcase_add_test(tests, the_more_a_handler_has_passed_the_less_its_kills_are_repeated);
    tcase_add_test(tests, a_control_that_fails_and_then_passes_shows_a_flaky_assertion);
    tcase_add_test(tests, a_repeat_must_fail_in_the_same_execution);
}
