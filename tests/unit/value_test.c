/* The value rules: properties over seeded paths, and fixed values that pin the choices. */
#include <errno.h>
#include <math.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/random.h"
#include "base/utf8.h"
#include "mutate/rules.h"
#include "unit.h"

enum { SEEDS = 300 };

static const char *mutant_in(enum aps_dialect dialect, int seed, const char *value)
{
    const char *mutated =
        mutate_value(&arena, dialect, aps_format(&arena, "$.seed[%d]", seed), value);
    if (aps_span_is(aps_trim(aps_span_of(mutated)), aps_copy(&arena, aps_trim(aps_span_of(value)))))
        ck_abort_msg("'%s' stays the same with seed %d", value, seed);
    return mutated;
}

static const char *mutant(int seed, const char *value)
{
    return mutant_in(APS_PORTABLE, seed, value);
}

struct shape {
    const char *value, *pattern;
};

static const struct shape SHAPES[] = {
    {"a,true", "(a, false|[a-zA-Z]{1,2}, true)"},
    {",", "([a-z], |, [a-z])"},
    {" True ", "false"},
    {"FALSE", "true"},
    {"0", "[1-9]"},
    {"-0", "[1-9]"},
    {"007", "0[01][0-9]"},
    {"+5", "\\+1?[0-9]"},
    {"-1", "(0|-[1-9]|-10)"},
    {"10", "1?[0-9]"},
    {"99999999999999999999999", "(9{22}|10{22})[0-9]"},
    {"1.50", "[0-2]\\.[0-9]0"},
    {"-.5", "-?1?\\.[0-9]"},
    {"5.", "1?[0-9]\\."},
    {"1E+3", "(10|[0-9])E\\+3"},
    {"0.00", "0\\.[1-9]0"},
    {"23:59", "(23:5[0-8]|00:0[0-8])"},
    {"00:00:00.000Z", "(00:00:00\\.00[1-9]|23:59:59\\.99[1-9])Z"},
    {"9999-12-31", "9999-12-(2[2-9]|30)"},
    {"0001-01-01T00:00+05:30", "0001-01-01T00:0[1-9]\\+05:30"},
    {"2025-12-31T23:59:59-0800", "(2025-12-31T23:59:5|2026-01-01T00:00:0)[0-8]-0800"},
    {"PT1H30M", "PT([0-9]+H30M|1H[0-9]+M)"},
    {"P2D", "P[0-9]+D"},
    {"0s", "[1-9]s"},
    {"1.5h", "[0-2]\\.[0-9]h"},
    {"1m5ms", "([0-9]+m5|1m[0-9]+)ms"},
    {"", "[a-z]"},
};

static const struct shape FULL_SHAPES[] = {
    {"1,2,3", "[0-9]+,2,3|1,[0-9]+,3|1,2,[0-9]+"},
    {" 1 ,  2", " [0-9]+ ,  [0-9]+"},
    {"1,,2,", "[0-9]+,,[0-9]+,"},
    {"[1,2]", "\\[[0-9]+,[0-9]+]"},
    {"[a,b]", "\\[[a-zA-Z]{1,2},[a-zA-Z]{1,2}]"},
    {"\"a\",\"b\"", "\"[a-zA-Z]{1,2}\",\"[a-zA-Z]{1,2}\""},
    {"2,400", "2,40[1-9]"},
    {"9,999", "9,99[0-8]"},
    {"-$1,100.50", "-\\$1,10[1-9]\\.50"},
    {"\"12\"", "\"[0-9]+\""},
    {"'apple'", "'[a-zA-Z]+'"},
    {"\"a,b\"", "\"[a-zA-Z]{1,2},[a-zA-Z]{1,2}\""},
    {"\"\"", "\"[a-z]\""},
    {"\"a\\\"\"", "\"([^\"\\]|\\\\.)*\""},
    {"0x00", "0x0[1-9]"},
    {"0xA5", "0xA[0-9]"},
    {"0Xff", "0Xf[a-e]"},
    {"0x0", "0x[1-9]"},
    {"0b10", "0b11"},
    {"0xDE 0xAD", "0x[DA][A-F] 0x[DA][A-F]"},
    {"DE AD", "D[A-F] A[A-F]"},
    {"no", "yes"},
    {"ON", "off"},
    {"10 km", "1[1-9] km"},
    {"-1 km", "-[2-9] km"},
    {"v1.2.3", "v[1-9]\\.[1-9]\\.[1-9]"},
    {"255.255.255.0", "(25[0-5]\\.){3}[0-9]"},
    {"http://10.0.0.255:65535/", "http://1[0-9]\\.[0-9]\\.[0-9]\\.25[0-5]:6553[0-5]/"},
    {"31/01/2026", "(30/01|31/0[13578])/202[0-9]"},
    {"due 29.02.2024", "due (2[0-9]\\.0[1-9]\\.2024|29\\.02\\.202[08])"},
    {"2026-02-28 23:59", "202[0-9]-0[1-9]-2[0-8] 2[0-3]:5[0-9]"},
    {"12:30 pm", "1[0-2]:[1-3]0 pm"},
    {"room 7b", "room [1-9]b"},
};

static void check_shape(enum aps_dialect dialect, const struct shape *shape)
{
    regex_t pattern;
    ck_assert_int_eq(regcomp(&pattern, aps_format(&arena, "^(%s)$", shape->pattern), REG_EXTENDED),
                     0);
    for (int seed = 0; seed < SEEDS; seed++) {
        const char *mutated = mutant_in(dialect, seed, shape->value);
        if (regexec(&pattern, mutated, 0, NULL, 0) != 0)
            ck_abort_msg("'%s' became '%s'", shape->value, mutated);
    }
    regfree(&pattern);
}

START_TEST(a_value_keeps_its_form)
{
    for (size_t i = 0; i < APS_COUNT(SHAPES); i++)
        check_shape(APS_PORTABLE, &SHAPES[i]);
}
END_TEST

START_TEST(the_full_dialect_keeps_more_forms)
{
    check_shape(APS_FULL, &FULL_SHAPES[_i]);
}
END_TEST

START_TEST(both_dialects_agree_where_the_portable_rules_keep_the_form)
{
    static const char *const values[] = {
        "2, 5, 8", "red, dark green", "True",     "null",       "007",
        "-20",     "3.14159",         "6.02e23",  "2026-02-28", "23:59:58Z",
        "PT1H30M", "250ms",           "accepted", "face",       " a b ",
        "",        "Hello, world!",
    };
    for (size_t i = 0; i < APS_COUNT(values); i++)
        for (int seed = 0; seed < SEEDS; seed++)
            ck_assert_str_eq(mutant_in(APS_FULL, seed, values[i]), mutant(seed, values[i]));
}
END_TEST

START_TEST(an_integer_stays_in_its_type)
{
    for (int seed = 0; seed < SEEDS; seed++) {
        errno = 0;
        ck_assert_int_lt(strtoll(mutant(seed, "2147483647"), NULL, 10), INT32_MAX);
        ck_assert_int_gt(strtoll(mutant(seed, "-2147483648"), NULL, 10), INT32_MIN);
        ck_assert_int_lt(strtoll(mutant(seed, "9223372036854775807"), NULL, 10), INT64_MAX);
        ck_assert_int_gt(strtoll(mutant(seed, "-9223372036854775808"), NULL, 10), INT64_MIN);
        ck_assert_uint_lt(strtoull(mutant(seed, "18446744073709551615"), NULL, 10), UINT64_MAX);
    }
}
END_TEST

START_TEST(deltas_vary_in_size_and_sign)
{
    bool seen[19] = {0};
    for (int seed = 0; seed < SEEDS; seed++)
        seen[strtol(mutant(seed, "100"), NULL, 10) - 91] = true;
    for (int delta = -9; delta <= 9; delta++)
        ck_assert_int_eq(seen[delta + 9], delta != 0);
}
END_TEST

START_TEST(a_float_becomes_another_finite_double)
{
    static const char *const values[] = {"1.7976931348623157e308",
                                         "5e-324",
                                         "4.9e-324",
                                         "1e-999",
                                         "0e999",
                                         "-0.0",
                                         "0.10000000000000000000000001",
                                         "100000000000000000000000.5"};
    for (size_t i = 0; i < APS_COUNT(values); i++) {
        for (int seed = 0; seed < SEEDS; seed++) {
            char *end;
            const char *mutated = mutant(seed, values[i]);
            double value = strtod(mutated, &end);
            ck_assert_msg(!*end && isfinite(value) && value != strtod(values[i], NULL), "%s -> %s",
                          values[i], mutated);
        }
    }
}
END_TEST

START_TEST(a_date_moves_to_a_real_day_nearby)
{
    for (int day = 0; day < 3000; day++) {
        time_t original = (time_t)(10000 + day) * 86400;
        struct tm fields = {0};
        char text[16];
        strftime(text, sizeof text, "%Y-%m-%d", gmtime(&original));
        const char *mutated = mutant(0, text);
        ck_assert_ptr_nonnull(strptime(mutated, "%Y-%m-%d", &fields));
        ck_assert_int_le(llabs(timegm(&fields) - original), INT64_C(9) * 86400);
        strftime(text, sizeof text, "%Y-%m-%d", &fields);
        ck_assert_str_eq(text, mutated);
    }
}
END_TEST

START_TEST(a_null_becomes_no_null)
{
    for (int seed = 0; seed < SEEDS; seed++) {
        struct aps_span mutated = aps_span_of(mutant(seed, seed % 2 ? "nil" : "None"));
        ck_assert(mutated.length && !aps_span_is_any_case(mutated, "nil") &&
                  !aps_span_is_any_case(mutated, "none"));
    }
}
END_TEST

START_TEST(text_gets_one_edit_on_whole_code_points)
{
    static const char *const pieces[] = {
        "x", "x", "Z", " ", "\xC2\xA0", "\xC3\xA0", "\xF0\x9F\xA5\x92"};
    struct aps_random random = {8};
    for (int seed = 0; seed < 10 * SEEDS; seed++) {
        const char *value = "";
        for (size_t length = aps_random_below(&random, 5); length > 0; length--)
            value = aps_format(&arena, "%s%s", value,
                               pieces[aps_random_below(&random, APS_COUNT(pieces))]);
        struct aps_span mutated = aps_span_of(mutant(seed, value));
        ck_assert_uint_eq(aps_utf8_valid_length(mutated), mutated.length);
        ck_assert_int_le(
            labs((long)aps_utf8_count(mutated) - (long)aps_utf8_count(aps_span_of(value))), 1);
    }
}
END_TEST

/* Users keep reports, and refer to mutants by ID, so these must not change. */
START_TEST(the_choices_are_pinned)
{
    static const char *const pairs[][2] = {
        {"2,5,8", "2, 5, 0"},
        {"True", "false"},
        {"null", "nul"},
        {"20", "29"},
        {"007", "000"},
        {"3.14159", "3.84159"},
        {"6.02e23", "5.32e23"},
        {"2026-02-28", "2026-03-05"},
        {"2026-02-30", "2026-02-r0"},
        {"23:59:58Z", "00:00:00Z"},
        {"PT1H30M", "PT5H30M"},
        {"250ms", "254ms"},
        {"accepted", "azcepted"},
        {"", "l"},
    };
    for (size_t i = 0; i < APS_COUNT(pairs); i++)
        ck_assert_str_eq(
            mutate_value(&arena, APS_PORTABLE, "$.scenarios[0].examples[0].v", pairs[i][0]),
            pairs[i][1]);
}
END_TEST

UNIT_TESTS(tests)
{
    tcase_add_test(tests, a_value_keeps_its_form);
    tcase_add_loop_test(tests, the_full_dialect_keeps_more_forms, 0, APS_COUNT(FULL_SHAPES));
    tcase_add_test(tests, both_dialects_agree_where_the_portable_rules_keep_the_form);
    tcase_add_test(tests, an_integer_stays_in_its_type);
    tcase_add_test(tests, deltas_vary_in_size_and_sign);
    tcase_add_test(tests, a_float_becomes_another_finite_double);
    tcase_add_test(tests, a_date_moves_to_a_real_day_nearby);
    tcase_add_test(tests, a_null_becomes_no_null);
    tcase_add_test(tests, text_gets_one_edit_on_whole_code_points);
    tcase_add_test(tests, the_choices_are_pinned);
}
