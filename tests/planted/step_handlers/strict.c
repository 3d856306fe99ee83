/* Exact checks. Most read the meaning of a value, so another way to write it would pass. */
#include <stdlib.h>
#include <string.h>

#include "system.h"

enum { MOST_PARTS = 8 };

APS_STEP_EXPR("the number is exactly {word}")
{
    ck_assert_int_eq(integer_answer(step), aps_i64(step, "$1"));
}

APS_STEP_EXPR("the decimal is exactly {float}")
{
    ck_assert_double_eq(decimal_answer(step), aps_double(step, "$1"));
}

APS_STEP_EXPR("the distance is exactly {string}")
{
    ck_assert_double_eq(decimal_answer(step), strtod(expected(step), NULL));
}

APS_STEP_EXPR("the price is exactly {string}")
{
    ck_assert_int_eq(cents_of(answer(step)), cents_of(expected(step)));
}

APS_STEP_EXPR("the text is exactly {string}")
{
    ck_assert_str_eq(answer(step), expected(step));
}

APS_STEP_EXPR("the truth is exactly {word}")
{
    ck_assert_int_eq(strcmp(answer(step), "true") == 0, aps_bool(step, "$1"));
}

APS_STEP_EXPR("the date/time/version/address is exactly {string}")
{
    long actual[MOST_PARTS] = {0}, wanted[MOST_PARTS] = {0};
    size_t count = read_fields(answer(step), actual, MOST_PARTS);
    ck_assert_uint_eq(read_fields(expected(step), wanted, MOST_PARTS), count);
    ck_assert_mem_eq(actual, wanted, sizeof actual);
}

APS_STEP_EXPR("the bytes are exactly {string}")
{
    const char *actual = answer(step), *wanted = expected(step);
    for (char *actual_end, *wanted_end; *actual || *wanted;
         actual = actual_end, wanted = wanted_end) {
        ck_assert_int_eq(strtol(actual, &actual_end, 16), strtol(wanted, &wanted_end, 16));
        ck_assert(actual_end > actual && wanted_end > wanted);
    }
}

APS_STEP_EXPR("the list is exactly {string}")
{
    const char *const *items;
    size_t count = aps_list(step, "$1", &items);
    char *actual = strtok(the_system(step)->answer, ", ");
    for (size_t i = 0; i < count; i++, actual = strtok(NULL, ", "))
        ck_assert_pstr_eq(actual, items[i]);
    ck_assert_ptr_null(actual);
}

APS_STEP_EXPR("the numbers are exactly {string}")
{
    long actual[MOST_PARTS];
    const char *const *items;
    size_t count = aps_list(step, "$1", &items);
    ck_assert_uint_eq(read_fields(answer(step), actual, MOST_PARTS), count);
    for (size_t i = 0; i < count; i++)
        ck_assert_int_eq(actual[i], strtol(items[i], NULL, 10));
}

APS_STEP_EXPR("the name is exactly {word}")
{
    if (error_named(expected(step)) < 0)
        aps_reject(step, "no error is called %s", expected(step));
    ck_assert_int_eq(error_named(answer(step)), error_named(expected(step)));
}

APS_STEP("the people are exactly:")
{
    const struct system *system = the_system(step);
    ck_assert_uint_eq(system->people_count, aps_table_rows(step) - 1);
    for (const struct person *person = system->people; aps_next_row(step); person++)
        ck_assert(is_this_row(step, person));
}

APS_STEP("the output is exactly:")
{
    ck_assert_str_eq(answer(step), aps_doc_string(step));
}

APS_STEP("the JSON is exactly:")
{
    ck_assert(
        cJSON_Compare(json_of(step, answer(step)), json_of(step, aps_doc_string(step)), true));
}

APS_STEP("it is warm")
{
    ck_assert(the_system(step)->is_warm);
}
