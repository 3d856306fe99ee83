/* Tag expressions and Cucumber Expressions. */
#include "base/random.h"
#include "ir/tags.h"
#include "runtime/match/pattern.h"
#include "runtime/match/shortlist.h"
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

/* Pieces of patterns, each with a text that it matches. */
static const char *const PIECES[][2] = {
    {"abcd", "abcd"},    {"efg", "efg"},       {"h?", ""},         {"é*", ""},
    {"i+", "iii"},       {"j{0,12}", ""},      {"\\.", "."},       {"\\d", "7"},
    {"\\x41", "A"},      {"\\101", "A"},       {"\\Q(l\\E", "(l"}, {"(mnop)?", ""},
    {"(?:q|rstu)", "q"}, {"[)vwxy]", "v"},     {"[]abcd]", "]"},   {"[[:alpha:]efgh]", "z"},
    {"[\\]abcd]", "c"},  {"(?i)abcd", "ABCD"}, {"k(?#efgh)?", ""}, {"(\\c()", "h"},
    {"(\\p{L})", "é"},   {"(?!wxyz)", ""},     {"|wxyz", ""},      {"(*ACCEPT)abcd", ""},
};

START_TEST(a_pattern_that_matches_is_never_ruled_out)
{
    struct aps_random random = {1};
    size_t matched = 0, ruled_out = 0;
    for (int round = 0; round < 5000; round++) {
        const char *regex = "", *text = "", *fault;
        for (int i = 0; i < 4; i++) {
            const char *const *piece = PIECES[aps_random_below(&random, APS_COUNT(PIECES))];
            regex = aps_format(&arena, "%s%s", regex, piece[0]);
            text = aps_format(&arena, "%s%s", text, piece[1]);
        }
        struct aps_pattern *pattern = aps_compile_regex(&arena, regex, &fault);
        struct aps_shortlist shortlist = {0};
        struct aps_arguments arguments;
        if (pattern &&
            aps_pattern_match(&arena, pattern, aps_span_of(text), &arguments) == APS_MATCH) {
            aps_shortlist_add(&arena, &shortlist, regex);
            ck_assert_msg(*aps_shortlist_for(&arena, &shortlist, aps_span_of(text)), "%s on %s",
                          regex, text);
            ruled_out += !*aps_shortlist_for(&arena, &shortlist, aps_span_of("other text"));
            matched++;
        }
        aps_pattern_release(pattern);
    }
    ck_assert_uint_gt(matched, 2000);
    ck_assert_uint_gt(ruled_out, 100);
}
END_TEST

START_TEST(a_step_is_tried_on_few_of_many_expressions)
{
    enum { COUNT = 1000 };
    struct aps_shortlist shortlist = {0};
    for (int i = 0; i < COUNT; i++) {
        const char *text = aps_format(&arena, "{word} has {int} of item%d in a box/bag", i);
        aps_shortlist_add(&arena, &shortlist,
                          aps_translate_expression(&arena, text, NULL, NULL).pattern);
    }
    const bool *may_match =
        aps_shortlist_for(&arena, &shortlist, aps_span_of("Ann has 2 of item765 in a bag"));
    int tried = 0;
    for (int i = 0; i < COUNT; i++)
        tried += may_match[i];
    ck_assert(may_match[765]);
    ck_assert_int_lt(tried, 30);
}
END_TEST

UNIT_TESTS(tests)
{
    tcase_add_test(tests, a_step_is_tried_on_few_of_many_expressions);
    tcase_add_test(tests, a_pattern_that_matches_is_never_ruled_out);
    tcase_add_test(tests, not_binds_tighter_than_and_and_that_than_or);
    tcase_add_test(tests, a_bad_tag_expression_has_a_fault);
    tcase_add_test(tests, a_bad_expression_is_faulted_where_it_goes_wrong);
}
