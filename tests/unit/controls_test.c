#include "campaign/controls.h"
#include "campaign/judge.h"
#include "unit.h"

static struct scope row(size_t number)
{
    return scope_around(0, &(struct aps_site){.kind = APS_SITE_CELL, .row = number, .key = "a"});
}

static void note(struct controls *controls, char ending)
{
    if (ending == 'k')
        controls_note_mutant(controls, APS_KILLED, APS_ASSERTION);
    else if (ending == 'x')
        controls_note_mutant(controls, APS_KILLED, APS_CRASH);
    else if (ending == 't')
        controls_note_mutant(controls, APS_KILLED, APS_TIMEOUT);
    else if (ending == 'e')
        controls_note_mutant(controls, APS_ERROR, APS_INTERRUPTED);
    else
        controls_note_mutant(controls, APS_SURVIVED, APS_NO_EFFECT);
}

/*
 * Plays mutants such as "1k2x": a row, and how its mutant ends. Controls pass, but for those whose
 * place in `outcomes` holds a '-'. Returns what ran, and whether each batch's kills stand.
 */
static const char *play(const char *mutants, const char *outcomes)
{
    struct aps_builder log;
    FILE *out = aps_builder_open(&log);
    struct controls controls = {0};
    for (;;) {
        struct scope wanted = row(*mutants ? (size_t)(*mutants - '0') : 0);
        enum control_rule rule = controls_next(&controls, *mutants ? &wanted : NULL);
        if (rule == NOTHING_IS_LEFT)
            return aps_builder_close(&log, &arena);
        if (rule == MUTANT_MAY_RUN) {
            fprintf(out, "%.2s ", mutants);
            note(&controls, mutants[1]);
            mutants += 2;
        } else if (rule == CONTROL_MUST_RUN) {
            fprintf(out, "C%zu ", controls.scope.site.row);
            controls_note_control(&controls, *outcomes != '-');
            outcomes += *outcomes != '\0';
        } else {
            fputs(controls.has_failed ? "void;" : "stand;", out);
        }
    }
}

START_TEST(neighbouring_mutants_share_a_control)
{
    ck_assert_str_eq(play("", ""), "");
    ck_assert_str_eq(play("1k1s1k2k", ""), "1k 1s 1k C1 stand;2k C2 stand;");
}
END_TEST

START_TEST(a_control_follows_a_mutant_that_may_have_skipped_its_cleanups)
{
    ck_assert_str_eq(play("1x1t1e1k", ""), "1x C1 1t C1 1e C1 1k C1 stand;");
    ck_assert_str_eq(play("1k1x", ""), "1k 1x C1 stand;");
}
END_TEST

START_TEST(any_failed_control_voids_its_batch_and_the_next_starts_with_one)
{
    ck_assert_str_eq(play("1x1k2k3k", "-"), "1x C1 1k C1 void;C2 2k C2 stand;3k C3 stand;");
    ck_assert_str_eq(play("1k2k", "--"), "1k C1 void;C2 2k C2 void;");
}
END_TEST

START_TEST(a_row_and_its_scenario_need_different_controls)
{
    struct scope first_row = row(0);
    struct scope scenario = scope_around(0, &(struct aps_site){.kind = APS_SITE_DOC_STRING});
    struct scope other_feature = first_row;
    other_feature.subject++;
    ck_assert_int_ne(compare_scopes(&first_row, &scenario), 0);
    ck_assert_int_ne(compare_scopes(&first_row, &other_feature), 0);
}
END_TEST

static struct aps_answer answer_of(enum aps_status status, enum aps_reason reason, bool reached)
{
    return (struct aps_answer){
        .status = status, .reason = reason, .reached_mutant = reached, .output = "", .error = ""};
}

START_TEST(a_timeout_kills_only_if_asked_to_and_after_the_value_was_read)
{
    for (int cases = 0; cases < 4; cases++) {
        bool asked = cases & 1, reached = cases & 2;
        struct aps_answer answer = answer_of(APS_ERROR, APS_TIMEOUT, reached);
        ck_assert(judge_answer((struct kill_rules){.kill_on_timeout = asked}, 0, &answer));
        ck_assert_int_eq(answer.status, asked && reached ? APS_KILLED : APS_ERROR);
        ck_assert_int_eq(answer.reason, APS_TIMEOUT);
    }
}
END_TEST

START_TEST(a_kill_is_final_after_its_confirmations_and_flaky_if_one_passes)
{
    struct kill_rules rules = {.confirmations = 2};
    struct aps_answer answer = answer_of(APS_KILLED, APS_ASSERTION, true);
    ck_assert(!judge_answer(rules, 0, &answer));
    ck_assert(!judge_answer(rules, 1, &answer));
    ck_assert(judge_answer(rules, 2, &answer));
    ck_assert_int_eq(answer.status, APS_KILLED);

    answer = answer_of(APS_SURVIVED, APS_NO_EFFECT, true);
    ck_assert(judge_answer(rules, 0, &answer));
    ck_assert_int_eq(answer.status, APS_SURVIVED);
    ck_assert(judge_answer(rules, 1, &answer));
    ck_assert_int_eq(answer.status, APS_ERROR);
    ck_assert_int_eq(answer.reason, APS_FLAKY);
}
END_TEST

START_TEST(an_error_keeps_its_own_reason)
{
    struct result killed = {.status = APS_KILLED, .reason = APS_CRASH};
    struct result unrelated = {.status = APS_ERROR, .reason = APS_UNRELATED};
    judge_overrule(&killed, FAILED_CONTROL);
    judge_overrule(&unrelated, FAILED_CONTROL);
    ck_assert_int_eq(killed.status, APS_ERROR);
    ck_assert_int_eq(killed.reason, APS_CONTROL);
    ck_assert_int_eq(unrelated.reason, APS_UNRELATED);
}
END_TEST

UNIT_TESTS(tests)
{
    tcase_add_test(tests, neighbouring_mutants_share_a_control);
    tcase_add_test(tests, a_control_follows_a_mutant_that_may_have_skipped_its_cleanups);
    tcase_add_test(tests, any_failed_control_voids_its_batch_and_the_next_starts_with_one);
    tcase_add_test(tests, a_row_and_its_scenario_need_different_controls);
    tcase_add_test(tests, a_timeout_kills_only_if_asked_to_and_after_the_value_was_read);
    tcase_add_test(tests, a_kill_is_final_after_its_confirmations_and_flaky_if_one_passes);
    tcase_add_test(tests, an_error_keeps_its_own_reason);
}
