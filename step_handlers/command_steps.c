/* Running the commands, and what they answer. */
#include <cJSON.h>

#include "driver.h"

static void delete_json(void *json)
{
    cJSON_Delete(json);
}

static const cJSON *printed_json(aps_step *step)
{
    cJSON *json = cJSON_Parse(driver_last_run(step)->out);
    ck_assert_msg(json, "no JSON on stdout; stderr has: %s", driver_last_run(step)->err);
    aps_defer(step, delete_json, json);
    return json;
}

static const char *string_in(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
}

APS_STEP("I parse it")
{
    driver_run(step, (const char *[]){"gherkin-parser", "given.feature", "given.json", NULL});
}

APS_STEP("I list its mutations")
{
    driver_run(step, (const char *[]){"gherkin-mutator", "--feature=given.feature", "--list",
                                      "--json", NULL});
}

APS_STEP("I mutate it")
{
    driver_run(step, (const char *[]){"gherkin-mutator", "--feature=given.feature",
                                      "--handlers=given.c", "--json", NULL});
}

APS_STEP("there are <mutations> mutations")
{
    ck_assert_int_eq(cJSON_GetArraySize(printed_json(step)), aps_int(step, "mutations"));
}

APS_STEP_EXPR("the value becomes {string}")
{
    ck_assert_pstr_eq(string_in(cJSON_GetArrayItem(printed_json(step), 0), "Mutated"),
                      aps_str(step, "$1"));
}

APS_STEP_EXPR("the mutant is {string} for the reason {string}")
{
    const cJSON *result =
        cJSON_GetArrayItem(cJSON_GetObjectItemCaseSensitive(printed_json(step), "results"), 0);
    ck_assert_pstr_eq(string_in(result, "Status"), aps_str(step, "$1"));
    ck_assert_pstr_eq(string_in(result, "Reason"), aps_str(step, "$2"));
}

APS_STEP_EXPR("it exits with status {int}")
{
    ck_assert_int_eq(driver_last_run(step)->status, aps_int(step, "$1"));
}

APS_STEP_EXPR("the cause that it gives is {string}")
{
    char cause[256] = "";
    sscanf(driver_last_run(step)->err, "given.feature:%*[0-9:] %*[a-z]: %255[^\n]", cause);
    ck_assert_str_eq(cause, aps_str(step, "$1"));
}
