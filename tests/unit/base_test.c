#include <iconv.h>
#include <string.h>

#include "base/json.h"
#include "base/utf8.h"
#include "ir/site.h"
#include "os/capture.h"
#include "os/clock.h"
#include "unit.h"

START_TEST(lists_keep_their_items_as_they_grow)
{
    APS_LIST(size_t) first = {0}, second = {0};
    for (size_t i = 0; i < 5000; i++) {
        *APS_APPEND(&arena, first) = i;
        aps_format(&arena, "%*s", (int)(i % 700), "");
        *APS_APPEND(&arena, second) = 2 * i;
    }
    size_t wrong = 0;
    for (size_t i = 0; i < 5000; i++)
        wrong += first.items[i] != i || second.items[i] != 2 * i;
    ck_assert_uint_eq(wrong, 0);
    ck_assert_uint_eq((uintptr_t)APS_NEW(&arena, max_align_t, 1) % _Alignof(max_align_t), 0);
}
END_TEST

START_TEST(escapes_that_no_string_can_hold_are_repaired)
{
    char text[] = "\"\\udcff \\uD83E\\uDD52 \\ud83e\\ud83e\\udd52 \\u0000 \\\\udcff \\ud83e\"";
    aps_json_repair(text);
    cJSON *value = aps_json_parse(text, &(struct aps_diagnostics){.keeper = &arena});
    ck_assert_ptr_nonnull(value);
    ck_assert_str_eq(value->valuestring,
                     "\uFFFD \U0001F952 \uFFFD\U0001F952 \uFFFD \\udcff \uFFFD");
    cJSON_Delete(value);
}
END_TEST

START_TEST(limits_are_read_with_their_units)
{
    static const struct {
        const char *text;
        int64_t limit;
    } cases[] = {
        {"500ms", 500 * APS_MILLISECOND},
        {"1.5", 1500 * APS_MILLISECOND},
        {"1h30m", 5400 * APS_SECOND},
        {"0", APS_NEVER},
        {"99999999999h", APS_NEVER},
        {"", 0},
        {"s", 0},
        {"1m30", 0},
        {"-1", 0},
        {"1..2", 0},
        {"1 s", 0},
    };
    for (size_t i = 0; i < APS_COUNT(cases); i++) {
        int64_t limit = 0;
        ck_assert_msg(aps_parse_limit(cases[i].text, &limit) == (cases[i].limit != 0), "%s",
                      cases[i].text);
        ck_assert_int_eq(limit, cases[i].limit);
    }
}
END_TEST

START_TEST(captured_output_is_cut_between_code_points)
{
    struct aps_capture capture = {0};
    aps_capture_add(&capture, aps_span_of("<"));
    for (int i = 0; i < 40000; i++)
        aps_capture_add(&capture, aps_span_of("\xE2\x82\xAC"));
    aps_capture_add(&capture, aps_span_of(">"));

    const char *text = aps_capture_take(&capture, &arena);
    ck_assert_uint_le(strlen(text), APS_OUTPUT_LIMIT);
    ck_assert_uint_eq(aps_utf8_valid_length(aps_span_of(text)), strlen(text));
    ck_assert(text[0] == '<' && aps_ends_with(text, ">") && !strstr(text, "\xEF\xBF\xBD"));
}
END_TEST

START_TEST(valid_utf8_is_what_iconv_converts)
{
    static const char edges[] =
        "a\x7F\x80\x8F\x90\x9F\xA0\xBF\xC0\xC1\xC2\xDF\xE0\xED\xEF\xF0\xF4\xF5";
    const size_t count = sizeof edges - 1;
    iconv_t decoder = iconv_open("UTF-32LE", "UTF-8");
    for (size_t n = 0; n < count * count * count * count; n++) {
        char bytes[4], converted[16], *in = bytes, *out = converted;
        for (size_t i = 0, rest = n; i < sizeof bytes; i++, rest /= count)
            bytes[i] = edges[rest % count];
        size_t left = sizeof bytes, room = sizeof converted;
        iconv(decoder, &in, &left, &out, &room);
        if (aps_utf8_valid_length((struct aps_span){bytes, sizeof bytes}) != sizeof bytes - left)
            ck_abort_msg("they differ on combination %zu", n);
    }
    iconv_close(decoder);
}
END_TEST

START_TEST(paths_are_read_as_they_are_written)
{
    static const char *const paths[] = {
        "$.scenarios[1]",
        "$.scenarios[1].examples[20]",
        "$.scenarios[0].examples[2].a.b[0]",
        "$.scenarios[0].examples[2].",
        "$.scenarios[3].steps[4].arguments[5]",
        "$.scenarios[3].steps[4].table[5][6]",
        "$.scenarios[3].steps[4].docString",
    };
    struct aps_site site;
    for (size_t i = 0; i < APS_COUNT(paths); i++) {
        ck_assert(aps_site_parse(paths[i], &site));
        ck_assert_str_eq(aps_site_path(&arena, &site), paths[i]);
    }
    ck_assert(!aps_site_parse("$.scenarios[1]x", &site) && !aps_site_parse("$.scenarios[]", &site));
    ck_assert(!aps_site_parse("$.scenarios[0].steps[0].table[1]", &site));
}
END_TEST

UNIT_TESTS(tests)
{
    tcase_add_test(tests, lists_keep_their_items_as_they_grow);
    tcase_add_test(tests, escapes_that_no_string_can_hold_are_repaired);
    tcase_add_test(tests, limits_are_read_with_their_units);
    tcase_add_test(tests, captured_output_is_cut_between_code_points);
    tcase_add_test(tests, valid_utf8_is_what_iconv_converts);
    tcase_add_test(tests, paths_are_read_as_they_are_written);
}
