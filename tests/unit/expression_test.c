/* Tag expressions and Cucumber Expressions. */
#include <string.h>

#include "ir/tags.h"
#include "runtime/match/expression.h"
#include "unit.h"

static bool is_listed(const void *list, const char *tag)
{
    return strstr(list, aps_format(&arena, "[%s]", tag));
}

START_TEST(not_binds_tighter_than_and_and_that_than_or)
{
    ck_assert(aps_tags_match("@a or @b and @c", is_listed, "[@a]"));
    ck_assert(!aps_tags_match("(@a or @b) and @c", is_listed, "[@a]"));
    ck_assert(!aps_tags_match("not @a and @b", is_listed, "[@c]"));
    ck_assert(aps_tags_match("not(@a and @b)", is_listed, "[@a]"));
    ck_assert(aps_tags_match("not not @a\\(1\\)\\ x", is_listed, "[@a(1) x]"));
}
END_TEST

START_TEST(a_bad_tag_expression_has_a_fault)
{
    static const char *const texts[] = {"@a @b", "@a and", "or @a", "()",
                                        "(@a",   "@a)",    "@a\\x", "@a\\"};
    for (size_t i = 0; i < APS_COUNT(texts); i++)
        ck_assert_msg(aps_tags_fault(texts[i]), "%s", texts[i]);
    ck_assert_ptr_null(aps_tags_fault(" "));
}
END_TEST

START_TEST(a_bad_expression_is_faulted_where_it_goes_wrong)
{
    static const struct {
        const char *text;
        ptrdiff_t offset;
    } cases[] = {{"ab {int", 3}, {"a (b {int}", 2}, {"a (b {int})", 5}, {"a/", 2},
                 {"a ()", 2},    {"a\\b", 1},       {"{a/b}", 2}};
    for (size_t i = 0; i < APS_COUNT(cases); i++) {
        struct aps_translation translation =
            aps_translate_expression(&arena, cases[i].text, NULL, NULL);
        ck_assert_msg(translation.fault, "%s", cases[i].text);
        ck_assert_int_eq(translation.fault_at - cases[i].text, cases[i].offset);
    }
}
END_TEST

UNIT_TESTS(tests)
{
    tcase_add_test(tests, not_binds_tighter_than_and_and_that_than_or);
    tcase_add_test(tests, a_bad_tag_expression_has_a_fault);
    tcase_add_test(tests, a_bad_expression_is_faulted_where_it_goes_wrong);
}
