/* The values of a suite and their results, with traces and answers that the tests make up. */
#include <stdlib.h>
#include <string.h>

#include "gherkin/gherkin.h"
#include "probe/probing.h"
#include "unit.h"

static const char SHOP[] = "Feature: Shop\n"
                           "  Background:\n"
                           "    Given a shop in Oslo\n"
                           "  Scenario Outline: Buying <kind>\n"
                           "    equivalent: note, total -- any will do\n"
                           "    Given <count> of <item>, marked <note>\n"
                           "    When I pay\n"
                           "    Then <item> costs <total>\n"
                           "    Examples:\n"
                           "      | kind | count | item | note | total |\n"
                           "      | few  | 30    | nut  | a    | 60    |\n"
                           "    @bulk\n"
                           "    Examples:\n"
                           "      | kind | count | item | note | total |\n"
                           "      | many | 99    | bolt | b    | 200   |\n"
                           "  Scenario: Stock\n"
                           "    When I count\n"
                           "    Then the stock is:\n"
                           "      | name | left |\n"
                           "      | nut  | 1    |\n"
                           "      | bolt | 2    |\n";

#define COUNT "$.scenarios[0].examples[0].count"
#define TOTAL "$.scenarios[0].examples[0].total"
#define CITY "$.background[0].arguments[0]"
#define ROWS "$.scenarios[1].steps[1].table"

static struct aps_trace traces[3];
static struct observed_feature shop;

static struct aps_site site_at(const char *path)
{
    struct aps_site site;
    ck_assert(aps_site_parse(path, &site));
    return site;
}

static void use(size_t trace, size_t step, const char *path, const char *name, const char *exempt)
{
    *APS_APPEND(&arena, traces[trace].uses) = (struct aps_use){
        *exempt ? APS_USE_EXEMPTED : APS_USE_READ, site_at(path), step, name, exempt, APS_AS_TEXT};
}

static void observe_shop(void)
{
    shop = (struct observed_feature){
        .feature = gherkin_parse(&arena, SHOP, APS_FULL, &(struct aps_diagnostics){.path = "shop"}),
        .traces = traces,
        .trace_count = APS_COUNT(traces),
    };
    struct aps_site city = site_at(CITY);
    city.start = strlen("a shop in ");
    city.length = strlen("Oslo");
    *APS_APPEND(&arena, shop.survey.background_sites) = city;
    *APS_APPEND(&arena, shop.survey.sites) = site_at(ROWS "[0][0]");

    struct aps_execution execution = {.feature = shop.feature};
    for (size_t i = 0; aps_next_execution(&execution); i++) {
        traces[i] = (struct aps_trace){.scenario = execution.scenario_index,
                                       .row = execution.example_index};
        const struct aps_feature_step *step;
        for (size_t j = 0; (step = aps_execution_step(&execution, j)); j++)
            *APS_APPEND(&arena, traces[i].handlers) =
                (struct aps_handler_place){step->text, "steps.c", step->at.line};
    }
    use(0, 1, COUNT, "count", "");
    use(1, 1, "$.scenarios[0].examples[1].count", "count", "");
    use(0, 3, TOTAL, "total", "");
}

static const struct probed_value *value_at(const char *path, const char *tags)
{
    struct probed_values values = list_probed_values(&arena, &shop, 1, tags);
    for (size_t i = 0; i < values.count; i++)
        if (strcmp(values.items[i].mutation.path, path) == 0)
            return &values.items[i];
    ck_abort_msg("no value at %s", path);
    return NULL;
}

START_TEST(values_have_roles_and_handlers)
{
    observe_shop();
    use(0, 3, COUNT, "count", "");
    ck_assert_int_eq(value_at(CITY, NULL)->role, ROLE_INPUT);
    ck_assert_int_eq(value_at(COUNT, NULL)->role, ROLE_EXPECTATION);
    ck_assert_int_eq(value_at(COUNT, NULL)->handler->line, 8);
    ck_assert_int_eq(value_at("$.scenarios[0].examples[1].count", NULL)->role, ROLE_INPUT);
    ck_assert(value_at("$.scenarios[0].examples[0].item", NULL)->mutation.is_round_trip);
    ck_assert_int_eq(value_at(ROWS, NULL)->role, ROLE_EXPECTATION);
    ck_assert_int_eq(value_at("$.scenarios[1]", NULL)->handler->line, 18);
    ck_assert(!value_at(ROWS "[0][1]", NULL)->is_selected);
}
END_TEST

START_TEST(ids_do_not_depend_on_tags_or_on_headers)
{
    observe_shop();
    size_t id = value_at("$.scenarios[1]", NULL)->mutation.id;
    shop.survey.sites.count = 0;
    ck_assert_uint_eq(value_at("$.scenarios[1]", "@bulk")->mutation.id, id);
    ck_assert(!value_at(COUNT, "@bulk")->is_selected);
    ck_assert(value_at(CITY, "@bulk")->is_selected);
}
END_TEST

START_TEST(some_values_are_skipped)
{
    observe_shop();
    ck_assert_int_eq(value_at("$.scenarios[0].examples[0].kind", NULL)->mutation.skip,
                     SKIPPED_AS_LABEL);
    ck_assert_int_eq(value_at("$.scenarios[0].examples[0].note", NULL)->mutation.skip,
                     SKIPPED_AS_EQUIVALENT);
    ck_assert_int_eq(value_at(TOTAL, NULL)->mutation.skip, NOT_SKIPPED);

    use(0, 3, TOTAL, "total", "higher, lower, negated");
    ck_assert_int_eq(planned_probes(&arena, value_at(TOTAL, NULL)).items[0].kind, PROBE_WRAPPED);
    use(0, 3, TOTAL, "total", "wrapped");
    ck_assert_int_eq(value_at(TOTAL, NULL)->mutation.skip, SKIPPED_AS_EXEMPT);

    struct aps_site skipped = site_at("$.scenarios[0].examples[0]");
    shop.skipped = &skipped;
    shop.skipped_count = 1;
    ck_assert_int_eq(value_at(COUNT, NULL)->mutation.skip, SKIPPED_WITH_EXECUTION);
    ck_assert_int_eq(value_at("$.scenarios[0]", NULL)->mutation.skip, NOT_SKIPPED);
}
END_TEST

START_TEST(plain_mutation_heeds_only_whole_exemptions)
{
    observe_shop();
    use(0, 1, COUNT, "count", "all");
    use(1, 1, "$.scenarios[0].examples[1].count", "count", "higher");
    struct mutations mutations = {0};
    list_example_mutations(&arena, shop.feature, &mutations);
    apply_observations(&shop, NULL, &mutations);
    ck_assert_int_eq(mutations.items[0].skip, SKIPPED_AS_EXEMPT);
    ck_assert_int_eq(mutations.items[2].skip, SKIPPED_AS_LABEL);
    ck_assert_int_eq(mutations.items[4].skip, SKIPPED_AS_EQUIVALENT);
    ck_assert_int_eq(mutations.items[5].skip, NOT_SKIPPED);
}
END_TEST

START_TEST(a_probe_says_what_to_run)
{
    observe_shop();
    struct probing *probing = probing_start(value_at(CITY, NULL));
    const struct probe *probe = probing_next(probing);
    ck_assert_str_eq(probe->change.text, "a shop in Osl");
    ck_assert_uint_eq(probe->change.site.length, 3);
    ck_assert_ptr_null(probe->scope);
    ck_assert(!probe->change.then_only);
    ck_assert_int_eq(probing_conclude(probing, &arena, &arena).reason, APS_INTERRUPTED);

    probing = probing_start(value_at(ROWS, NULL));
    probe = probing_next(probing);
    ck_assert_str_eq(probe->value, "| name | left |\n| nut | 1 |");
    ck_assert_uint_eq(probe->change.table->count, 2);
    ck_assert_str_eq(aps_site_path(&arena, probe->scope), "$.scenarios[1]");
    ck_assert(probe->change.then_only);
    probing_conclude(probing, &arena, &arena);
}
END_TEST

static struct aps_answer answer_for(char letter)
{
    static const char letters[] = "pufFrRtcx";
    static const enum aps_reason reasons[] = {
        APS_NO_EFFECT,     APS_UNREAD,  APS_ASSERTION, APS_ASSERTION, APS_INVALID_VALUE,
        APS_INVALID_VALUE, APS_TIMEOUT, APS_CONTROL,   APS_CONFINED,
    };
    enum aps_reason reason = reasons[strchr(letters, letter) - letters];
    return (struct aps_answer){
        .status = aps_status_of(reason), .reason = reason, .then_failed = strchr("FR", letter)};
}

/*
 * The answers are letters, and the last one repeats: passed, unread, failed, refused, timed out,
 * control failed and confined. A capital says that it happened in a Then step.
 */
static const char *const DECISIONS[][3] = {
    {TOTAL, "F", "killed assertion by 61 after 8"},
    {TOTAL, "RF", "killed assertion by 59 after 8"},
    {TOTAL, "FpF", "survived loose by 59 after 8"},
    {TOTAL, "pppppR", "survived no-effect by 61 after 8"},
    {TOTAL, "Rp", "survived loose by 59 after 8"},
    {TOTAL, "uRu", "survived unread by 61 after 8"},
    {TOTAL, "FtF", "error timeout by 59 after 8"},
    {TOTAL, "tpF", "survived loose by 59 after 8"},
    {TOTAL, "Fc", "error control by 59 after 2"},
    {TOTAL, "FxF", "error confined by 59 after 8"},
    {TOTAL, "FFFFFxF", "killed assertion by 61 after 8"},
    {TOTAL, "xpF", "survived loose by 59 after 8"},
    {COUNT, "xf", "killed assertion by 29 after 2"},
    {COUNT, "pxp", "error confined by 29 after 9"},
    {COUNT, "rxr", "error confined by 29 after 9"},
    {"$.scenarios[1]", "px", "error confined by ut after 43"},
    {COUNT, "f", "killed assertion by 31 after 1"},
    {COUNT, "rf", "killed assertion by 29 after 2"},
    {COUNT, "tf", "killed assertion by 29 after 2"},
    {COUNT, "r", "killed invalid-value by 31 after 9"},
    {COUNT, "pppppr", "survived no-effect by 31 after 9"},
    {COUNT, "ptp", "error timeout by 29 after 9"},
    {CITY, "rrrrrrrpr", "killed invalid-value by Osl after 9"},
    {"$.scenarios[0]", "F", "killed assertion by nu after 1"},
    {"$.scenarios[1]", "p", "survived vacuous by When I count after 2"},
    {"$.scenarios[1]", "f", "survived vacuous by  after 2"},
    {"$.scenarios[1]", "R", "killed invalid-value by When I count after 1"},
};

START_TEST(answers_decide_a_value)
{
    observe_shop();
    struct probing *probing = probing_start(value_at(DECISIONS[_i][0], NULL));
    for (const char *letter = DECISIONS[_i][1]; probing_next(probing);
         letter += letter[1] != '\0') {
        struct aps_answer answer = answer_for(*letter);
        probing_record(probing, &answer);
    }
    struct probed_result result = probing_conclude(probing, &arena, &arena);
    ck_assert_str_eq(aps_format(&arena, "%s %s by %s after %zu", aps_status_name(result.status),
                                aps_reason_name(result.reason), result.mutated,
                                result.probes.count),
                     DECISIONS[_i][2]);
    ck_assert_ptr_null(result.edge);
}
END_TEST

static struct probed_result probe_count_that_passes(long long least, long long most)
{
    struct probing *probing = probing_start(value_at(COUNT, NULL));
    for (const struct probe *probe; (probe = probing_next(probing));) {
        long long count = strtoll(probe->change.text, NULL, 10);
        struct aps_answer answer = answer_for(count >= least && count <= most ? 'p' : 'F');
        probing_record(probing, &answer);
    }
    return probing_conclude(probing, &arena, &arena);
}

START_TEST(bisection_finds_the_edge)
{
    observe_shop();
    for (int edge = -29; edge <= 28; edge++)
        ck_assert_pstr_eq(probe_count_that_passes(edge, INT64_MAX).edge,
                          edge == 0 || edge == 1 ? NULL : aps_format(&arena, "%d", edge));
    ck_assert_str_eq(probe_count_that_passes(0, 365).edge, "365");
    ck_assert_ptr_null(probe_count_that_passes(-1000, 46340).edge);
    ck_assert_str_eq(probe_count_that_passes(-1000, 70000).edge, "70000");
    ck_assert_uint_eq(probe_count_that_passes(-1000, 99).probes.count, 4);
    ck_assert(probe_count_that_passes(-1000, 99).edge_is_tested);
    ck_assert(!probe_count_that_passes(-1000, 98).edge_is_tested);
    ck_assert_ptr_null(probe_count_that_passes(30, 1000).edge);
}
END_TEST

UNIT_TESTS(tests)
{
    tcase_add_test(tests, values_have_roles_and_handlers);
    tcase_add_test(tests, ids_do_not_depend_on_tags_or_on_headers);
    tcase_add_test(tests, some_values_are_skipped);
    tcase_add_test(tests, plain_mutation_heeds_only_whole_exemptions);
    tcase_add_test(tests, a_probe_says_what_to_run);
    tcase_add_loop_test(tests, answers_decide_a_value, 0, APS_COUNT(DECISIONS));
    tcase_add_test(tests, bisection_finds_the_edge);
}
