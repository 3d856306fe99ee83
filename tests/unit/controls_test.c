#include "unit.h"
#include "verdict/controls.h"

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
    else if (ending == 'u')
        controls_note_mutant(controls, APS_SURVIVED, APS_UNNOTICED);
    else if (ending == 'c')
        controls_note_mutant(controls, APS_ERROR, APS_CONFINED);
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
    for (char row = 0;;) {
        if (!controls.has_batch)
            row = *mutants;
        enum next_mutant next = *mutants == row ? ON_SAME_EXECUTIONS : ON_OTHER_EXECUTIONS;
        enum control_rule rule = controls_next(&controls, *mutants ? next : NO_MUTANT);
        if (rule == NOTHING_IS_LEFT)
            return aps_builder_close(&log, &arena);
        if (rule == MUTANT_MAY_RUN) {
            fprintf(out, "%.2s ", mutants);
            note(&controls, mutants[1]);
            mutants += 2;
        } else if (rule == CONTROL_MUST_RUN) {
            fprintf(out, "C%c ", row);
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
    ck_assert_str_eq(play("1c1k", ""), "1c C1 1k C1 stand;");
    ck_assert_str_eq(play("1k1x", ""), "1k 1x C1 stand;");
}
END_TEST

START_TEST(any_failed_control_voids_its_batch_and_the_next_starts_with_one)
{
    ck_assert_str_eq(play("1x1k2k3k", "-"), "1x C1 1k C1 void;C2 2k C2 stand;3k C3 stand;");
    ck_assert_str_eq(play("1k2k", "--"), "1k C1 void;C2 2k C2 void;");
}
END_TEST

START_TEST(changed_code_that_passes_needs_no_control)
{
    ck_assert_str_eq(play("1u2k2u3u", ""), "1u stand;2k 2u C2 stand;3u stand;");
}
END_TEST

START_TEST(a_long_batch_is_cut)
{
    char mutants[2 * 101 + 1] = "";
    for (size_t i = 0; i + 1 < sizeof mutants; i++)
        mutants[i] = "1k"[i % 2];
    ck_assert(aps_ends_with(play(mutants, "-"), "1k 1k C1 void;C1 1k C1 stand;"));
}
END_TEST

UNIT_TESTS(tests)
{
    tcase_add_test(tests, neighbouring_mutants_share_a_control);
    tcase_add_test(tests, a_control_follows_a_mutant_that_may_have_skipped_its_cleanups);
    tcase_add_test(tests, any_failed_control_voids_its_batch_and_the_next_starts_with_one);
    tcase_add_test(tests, changed_code_that_passes_needs_no_control);
    tcase_add_test(tests, a_long_batch_is_cut);
}
