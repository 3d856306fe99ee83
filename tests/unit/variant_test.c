/* The changes that probes make: pinned for each shape, and properties over seeded values. */
#include <cJSON.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/random.h"
#include "base/utf8.h"
#include "probe/variants.h"
#include "unit.h"

enum { SEEDS = 2000 };

static struct variants variants_to(const char *text)
{
    return list_variants(&arena, &(struct variant_request){.text = text, .is_input = true});
}

/* As in "higher 2 | lower 0". A name is not repeated. */
static const char *described(struct variants variants)
{
    const char *text = "";
    for (size_t i = 0; i < variants.count; i++) {
        bool repeats = i && variants.items[i].kind == variants.items[i - 1].kind;
        text = aps_format(&arena, "%s%s%s%s%s", text, i ? " | " : "",
                          repeats ? "" : probe_name(variants.items[i].kind), repeats ? "" : " ",
                          variants.items[i].text);
    }
    return text;
}

static const char *const NEAR[][2] = {
    {"1500", "higher 1501 | lower 1499 | negated -1500 | wrapped 1756 | 67036 | 4294968796 | "
             "shorter 150 | 500"},
    {"0", "higher 1 | lower -1 | wrapped 256 | 65536 | 4294967296"},
    {"-001", "higher 000 | lower -002 | negated 001 | wrapped 255 | 65535 | 4294967295 | "
             "shorter -00"},
    {"$1,000.00", "higher $1,000.01 | lower $999.99 | negated -$1,000.00"},
    {"0.5 km/h", "higher 0.6 km/h | lower 0.4 km/h | negated -0.5 km/h"},
    {"10 km", "higher 11 km | lower 9 km | negated -10 km | wrapped 266 km | 65546 km | "
              "shorter 0 km"},
    {"1.000,00 €", "higher 1.000,01 € | lower 999,99 € | negated -1.000,00 €"},
    {"Jan 31, 2026", "lower Jan 30, 2026 | higher Jan 31, 2027 | lower Jan 31, 2025 | "
                     "higher Mar 31, 2026"
                     " | shorter Jan 31, 202"},
    {"1 MAY 2026", "higher 2 MAY 2026 | 1 MAY 2027 | lower 1 MAY 2025 | higher 1 JUNE 2026 | "
                   "lower 1 APRIL 2026"
                   " | shorter 1 MAY 202 |  MAY 2026"},
    {"1:00 PM", "higher 2:00 PM | 1:01 PM | lower 1:00 AM"
                " | shorter :00 PM"},
    {"#fa0", "shorter #fa | fa0 | longer #fa01 | 1#fa0 | altered #ea0 | #fb0 | #fa1"},
    {"Яд", "shorter Я | д | longer Ядx | xЯд | altered Эд | Яж | case яД"},
    {"1E3", "higher 2E3 | lower 0E3 | negated -1E3"},
    {"0x00", "higher 0x01 | wrapped 0x100 | 0x10000 | 0x100000000"},
    {"0xaf", "higher 0xb0 | lower 0xae | wrapped 0x1af | 0x100af | 0x1000000af"
             " | shorter 0xa"},
    {"TRUE", "other FALSE"},
    {"Off", "other On"},
    {"2024-02-29", "higher 2028-02-29 | lower 2020-02-29 | higher 2024-03-29 | lower 2024-01-29 | "
                   "2024-02-28"
                   " | shorter 2024-02-2 | 024-02-29"},
    {"23:10", "lower 22:10 | higher 23:11 | lower 23:09"
              " | shorter 3:10"},
    {"10.0.0.255", "higher 11.0.0.255 | lower 9.0.0.255 | higher 10.1.0.255 | 10.0.1.255 | "
                   "lower 10.0.0.254"
                   " | shorter 10.0.0.25 | 0.0.0.255"},
    {"v2.0.9", "higher v3.0.9 | lower v1.0.9 | higher v2.1.9 | v2.0.10 | lower v2.0.8"
               " | shorter v2.0."},
    {"fe80::1", "higher fe81::1 | lower fe7f::1 | higher fe80::2 | lower fe80::0"
                " | shorter fe80::"},
    {"00ff", "shorter 00 | longer 00fffe | 0100ff | altered 01ff | 00fe | reordered ff00"},
    {"DE AD", "shorter DE | AD | longer DE AD AE | DF DE AD | altered DF AD | DE AE | "
              "reordered AD DE"},
    {"'Cat'", "shorter 'Ca' | 'at' | longer 'Catx' | 'XCat' | altered 'Dat' | 'Cbt' | 'Cau' | "
              "case 'cAT'"},
    {" é ", "shorter  é | é  |    | longer  éx  |  xé  | altered  ë  | case  É "},
    {"x=1.50", "shorter x=1. | =1.50 | longer x=1.501 | xx=1.50 | altered y=1.50 | x=1.60 | "
               "x=1.51 | case X=1.50"},
    {"", "longer x"},
    {"1,2,3", "shorter 1,2 | 2,3 | longer 1,2,3,4 | 4,1,2,3 | altered 2,2,3 | 1,1,3 | 1,2,2 | "
              "reordered 2,1,3 | 1,3,2"},
    {"[on, 0xA]", "shorter [on] | [0xA] | longer [on, 0xA, 0xB] | [off, on, 0xA] | "
                  "altered [off, 0xA] | [on, 0x9] | reordered [0xA, on] | shorter [on | 0xA]"},
    {"{a:1,b:2}",
     "shorter {a:1} | {b:2} | longer {a:1,b:2,c:2} | {c:1,a:1,b:2} | "
     "altered {b:1,b:2} | {a:2,b:2} | {a:1,b:1} | case {A:1,B:2} | shorter {a:1 | b:2}"},
    {"[]", "longer [1]"},
    {"[null]", "shorter [] | longer [null, 0] | [0, null] | altered [0] | shorter [ | ]"},
    {"a;b", "shorter a | b | longer a;b;c | c;a;b | altered b;b | a;c | reordered b;a | case A;B"},
    {"USD 1.0", "higher USD 1.1 | lower USD 0.9 | negated USD -1.0"},
    {"1.0 1", "shorter 1.0 | 1 | longer 1.0 1 2 | 1.1 1.0 1 | altered 1.1 1 | 1.0 0"},
    {"a\n\nb\n", "shorter a\n | b\n | longer a\n\nb\nc\n | c\na\n\nb\n | altered b\n\nb\n | "
                 "a\n\nc\n | reordered b\n\na\n | case A\n\nB\n"},
};

START_TEST(each_shape_has_its_variants)
{
    for (size_t i = 0; i < APS_COUNT(NEAR); i++) {
        struct variant_request request = {.text = NEAR[i][0]};
        ck_assert_str_eq(described(list_variants(&arena, &request)), NEAR[i][1]);
    }
}
END_TEST

static const char *with_peers(const char *text, const char *peers, unsigned allowed)
{
    struct aps_strings sorted = aps_split_list(&arena, aps_span_of(peers));
    aps_sort(sorted.items, sorted.count, sizeof *sorted.items, aps_compare_strings);
    struct variant_request request = {text, sorted, ALL_PROBES & ~allowed, .is_input = true};
    return described(list_variants(&arena, &request));
}

START_TEST(other_takes_two_peers_that_mean_something_else)
{
    ck_assert_str_eq(with_peers("c", "a,b,c,d,e", PROBE_BIT(PROBE_OTHER)), "other d | e");
    ck_assert_str_eq(with_peers("5", "5,5.0,05,0x5,5e0,9", PROBE_BIT(PROBE_OTHER)), "other 9");
    ck_assert_str_eq(with_peers("1 km", "1 km,1000 m,1 m", PROBE_BIT(PROBE_OTHER)), "other 1 m");
    ck_assert_str_eq(with_peers("null", "null,None,NULL", PROBE_BIT(PROBE_OTHER)), "");
    ck_assert_str_eq(with_peers("yes", "yes,maybe", PROBE_BIT(PROBE_OTHER)), "other no");
    ck_assert_str_eq(with_peers("not found", "not found,found", PROBE_BIT(PROBE_OTHER)), "");
}
END_TEST

START_TEST(an_expectation_gets_no_peer_in_another_notation)
{
    const char *peers[] = {"12:00", "12:00:00", "13:15", "720m"};
    struct variant_request request = {
        "12:00", {peers, APS_COUNT(peers)}, .exempt = ALL_PROBES & ~PROBE_BIT(PROBE_OTHER)};
    ck_assert_str_eq(described(list_variants(&arena, &request)), "other 13:15");
}
END_TEST

START_TEST(far_variants_come_last_and_heed_exemptions)
{
    ck_assert_str_eq(
        with_peers("5", "5,9",
                   PROBE_BIT(PROBE_HIGHER) | PROBE_BIT(PROBE_LOWER) | PROBE_BIT(PROBE_OTHER)),
        "higher 6 | lower 4 | other 9 | zero 0 | thousandfold 5000");
    ck_assert_str_eq(with_peers("-5", "", PROBE_BIT(PROBE_HIGHER)), "higher -4 | zero 0");
    ck_assert_str_eq(with_peers("0.0", "", PROBE_BIT(PROBE_HIGHER)),
                     "higher 0.1 | thousandfold 1000.0");
    ck_assert_str_eq(with_peers("[a,b]", "", PROBE_BIT(PROBE_SHORTER)),
                     "shorter [a] | [b] | empty [] | ");
}
END_TEST

static const char *random_text(struct aps_random *random, const char *const *pieces, size_t count)
{
    const char *text = "";
    for (size_t length = aps_random_below(random, 8); length > 0; length--)
        text = aps_format(&arena, "%s%s", text, pieces[aps_random_below(random, count)]);
    return text;
}

static const char *visible(const char *text)
{
    return aps_copy(&arena, aps_trim(aps_span_of(text)));
}

START_TEST(any_value_has_variants_that_differ_from_it_and_from_each_other)
{
    static const char *const pieces[] = {"0", "1", "25", "a", "F",        "x",  "e",
                                         ".", ",", " ",  "-", ":",        "\"", "\n",
                                         "[", "]", "é",  "$", "\xC2\xA0", "no"};
    struct aps_random random = {1};
    for (int seed = 0; seed < 5 * SEEDS; seed++) {
        const char *text = random_text(&random, pieces, APS_COUNT(pieces));
        struct variants variants = variants_to(text);
        ck_assert_msg(variants.count > 0, "'%s' has no change", text);
        for (size_t i = 0; i < variants.count; i++) {
            const char *changed = variants.items[i].text;
            if (aps_utf8_valid_length(aps_span_of(changed)) != strlen(changed) ||
                (strcmp(visible(changed), visible(text)) == 0 &&
                 read_shape(&arena, text).kind != SHAPE_TEXT))
                ck_abort_msg("'%s' became '%s'", text, changed);
            for (size_t j = 0; j < i; j++)
                if (strcmp(variants.items[j].text, changed) == 0)
                    ck_abort_msg("'%s' became '%s' twice", text, changed);
        }
    }
}
END_TEST

START_TEST(an_integer_moves_as_arithmetic_says)
{
    struct aps_random random = {2};
    for (int seed = 0; seed < SEEDS; seed++) {
        size_t bound = (size_t)1 << (2 + seed % 29);
        int64_t n = (int64_t)aps_random_below(&random, bound) - (int64_t)bound / 2;
        const int64_t expected[] = {n + 1, n - 1, -n, n + 256, n + 65536, n + 4294967296};
        struct variants variants = variants_to(aps_format(&arena, "%" PRId64, n));
        for (size_t i = 0;
             llabs(n) > 1 && llabs(n) != 128 && llabs(n) != 32768 && i < APS_COUNT(expected); i++)
            ck_assert_str_eq(variants.items[i].text, aps_format(&arena, "%" PRId64, expected[i]));
    }
}
END_TEST

static const char *random_digits(struct aps_random *random, size_t most)
{
    char *digits = APS_NEW(&arena, char, most + 1);
    for (size_t i = 1 + aps_random_below(random, most); i-- > 0;)
        digits[i] = "000123456789999"[aps_random_below(random, 15)];
    return digits;
}

START_TEST(a_float_becomes_another_double_on_the_side_that_is_named)
{
    static const char *const exponents[] = {"", "", "e5", "E-300", "e+200"};
    struct aps_random random = {3};
    for (int seed = 0; seed < SEEDS; seed++) {
        const char *whole = random_digits(&random, 4), *fraction = random_digits(&random, 24);
        const char *text = aps_format(&arena, "%s%s.%s%s", seed % 2 ? "-" : "", whole, fraction,
                                      exponents[seed % 5]);
        double original = strtod(text, NULL);
        struct variants variants = variants_to(text);
        ck_assert_double_gt(strtod(variants.items[0].text, NULL), original);
        ck_assert_double_lt(strtod(variants.items[1].text, NULL), original);
        for (size_t i = 0; i < variants.count; i++) {
            char *end;
            if (strtod(variants.items[i].text, &end) == original || *end)
                ck_abort_msg("'%s' became '%s'", text, variants.items[i].text);
        }
    }
}
END_TEST

static bool is_real_moment(const char *text, const char *format)
{
    struct tm fields = {0};
    char written[32];
    if (!strptime(text, format, &fields))
        return false;
    timegm(&fields);
    strftime(written, sizeof written, format, &fields);
    return strcmp(written, text) == 0;
}

START_TEST(a_date_stays_real_and_each_field_moves)
{
    static const char *const formats[] = {"%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%Y-%m-%d %H:%M:%S"};
    for (int seed = 0; seed < SEEDS; seed++) {
        time_t moment = (time_t)(10000 + seed / 2) * 86400 + (time_t)seed * 3541 % 86400;
        const char *format = formats[seed % 4];
        char text[32];
        strftime(text, sizeof text, format, gmtime(&moment));
        struct variants variants = variants_to(text);
        struct spans fields = digit_runs(&arena, aps_span_of(text));
        unsigned moved = 0;
        for (size_t i = 0; i < variants.count; i++) {
            const char *changed = variants.items[i].text;
            unsigned by_this = 0;
            for (size_t f = 0; f < fields.count; f++) {
                struct aps_span field = fields.items[f];
                if (memcmp(field.start, changed + (field.start - text), field.length) != 0)
                    by_this |= 1U << f;
            }
            if (!is_real_moment(changed, format) || (by_this & (by_this - 1)))
                ck_abort_msg("'%s' became '%s'", text, changed);
            moved |= by_this;
        }
        ck_assert_msg(moved == (1U << fields.count) - 1, "a field of '%s' never moves", text);
    }
}
END_TEST

/* As aps_list() and strtod() would read it, less blank items. */
static const char *meaning_of_list(const char *text)
{
    struct aps_strings items = aps_split_list(&arena, aps_span_of(text));
    const char *meaning = "";
    for (size_t i = 0; i < items.count; i++) {
        char *end;
        double value = strtod(items.items[i], &end);
        ck_assert_msg(!*end, "'%s' is no list of numbers", text);
        if (*items.items[i])
            meaning = aps_format(&arena, "%s %g", meaning, value + 0.0);
    }
    return meaning;
}

START_TEST(a_list_of_numbers_becomes_another_one)
{
    static const char *const pieces[] = {"0,", "1, ", "1.0,", "01 ,", "-3,", "0x1,", ",", "1E1,"};
    struct aps_random random = {4};
    for (int seed = 0; seed < SEEDS; seed++) {
        const char *text =
            aps_format(&arena, "1,%s1", random_text(&random, pieces, APS_COUNT(pieces)));
        struct variants variants = variants_to(text);
        for (size_t i = 0; i < variants.count; i++)
            if (strcmp(meaning_of_list(variants.items[i].text), meaning_of_list(text)) == 0)
                ck_abort_msg("'%s' became '%s'", text, variants.items[i].text);
    }
}
END_TEST

static const char *random_json(struct aps_random *random, int depth, const char *space)
{
    static const char *const plain[] = {
        "0",    "-9",      "1.50",         "2e3",         "true",         "null",
        "\"\"", "\"Ada\"", "\"a, b: [c\"", "\"\\u00e9\"", "\"\\\"x\\n\"", "\"12:30\""};
    if (depth > 2 || (depth && aps_random_below(random, 3)))
        return plain[aps_random_below(random, APS_COUNT(plain))];
    bool is_object = aps_random_below(random, 2);
    const char *items = "";
    for (size_t i = aps_random_below(random, 5); i > 0; i--) {
        const char *key = is_object ? aps_format(&arena, "\"%c\": ", (int)('a' + i)) : "";
        items = aps_format(&arena, "%s%s%s%s%s", items, *items ? "," : "", space, key,
                           random_json(random, depth + 1, space));
    }
    return aps_format(&arena, is_object ? "{%s%s}" : "[%s%s]", items, space);
}

START_TEST(json_that_is_an_input_becomes_other_json)
{
    static const char *const spaces[] = {"", " ", "\n  "};
    struct aps_random random = {5};
    for (int seed = 0; seed < SEEDS; seed++) {
        const char *text = random_json(&random, 0, spaces[seed % 3]);
        struct variants variants = list_variants(
            &arena, &(struct variant_request){text, .is_doc_string = seed % 2, .is_input = true});
        cJSON *original = cJSON_Parse(text);
        for (size_t i = 0; i < variants.count && !variants.items[i].is_malformed; i++) {
            cJSON *changed = cJSON_ParseWithOpts(variants.items[i].text, NULL, true);
            if (!changed || cJSON_Compare(original, changed, true))
                ck_abort_msg("'%s' became '%s'", text, variants.items[i].text);
            cJSON_Delete(changed);
        }
        cJSON_Delete(original);
    }
}
END_TEST

START_TEST(a_peer_in_another_order_is_tried_only_if_order_counts)
{
    const char *lists[] = {"a, b", "b, a"}, *objects[] = {"{\"a\":1,\"b\":2}", "{\"b\":2,\"a\":1}"};
    struct variant_request list = {
        lists[0], {lists, 2}, .exempt = ALL_PROBES & ~PROBE_BIT(PROBE_OTHER)};
    struct variant_request object = {
        objects[0], {objects, 2}, .exempt = list.exempt & ~PROBE_BIT(PROBE_REORDERED)};
    ck_assert_uint_eq(list_variants(&arena, &list).count, 0);
    ck_assert_uint_eq(list_variants(&arena, &object).count, 0);
}
END_TEST

UNIT_TESTS(tests)
{
    tcase_add_test(tests, each_shape_has_its_variants);
    tcase_add_test(tests, other_takes_two_peers_that_mean_something_else);
    tcase_add_test(tests, an_expectation_gets_no_peer_in_another_notation);
    tcase_add_test(tests, far_variants_come_last_and_heed_exemptions);
    tcase_add_test(tests, any_value_has_variants_that_differ_from_it_and_from_each_other);
    tcase_add_test(tests, an_integer_moves_as_arithmetic_says);
    tcase_add_test(tests, a_float_becomes_another_double_on_the_side_that_is_named);
    tcase_add_test(tests, a_date_stays_real_and_each_field_moves);
    tcase_add_test(tests, a_list_of_numbers_becomes_another_one);
    tcase_add_test(tests, json_that_is_an_input_becomes_other_json);
    tcase_add_test(tests, a_peer_in_another_order_is_tried_only_if_order_counts);
}
