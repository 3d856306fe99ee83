/* Tag expressions and Cucumber Expressions. */
#include <string.h>

#include "ir/tags.h"
#include "runtime/match/expression.h"
#include "unit.h"

static bool matches(const char *expression, const char *tag)
{
    return aps_tags_match(expression, (struct aps_strings){&tag, 1});
}

START_TEST(not_binds_tighter_than_and_and_that_than_or)
{
    ck_assert(matches("@a or @b and @c", "@a"));
    ck_assert(!matches("(@a or @b) and @c", "@a"));
    ck_assert(!matches("not @a and @b", "@c"));
    ck_assert(matches("not(@a and @b)", "@a"));
    ck_assert(matches("not not @a\\(1\\)\\ x", "@a(1) x"));
    ck_assert(matches("@a\\,b", "@a,b"));
}
END_TEST

START_TEST(a_bad_tag_expression_has_a_fault)
{
    static const char *const texts[] = {"@a @b",    "@a and", "or @a", "()",    "(@a",
                                        "@a)",      "@a\\x",  "@a\\",  "@a,@b", "@a, or @b",
                                        "not @a,b", "@a&&@b", "~@a"};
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
