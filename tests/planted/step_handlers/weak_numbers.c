/* Checks of numbers, each with a fault on purpose. */
#include <stdlib.h>
#include <string.h>

#include "system.h"

enum { MOST_FIELDS = 4 };

static void compare_leading_fields(aps_step *step, size_t count)
{
    long actual[MOST_FIELDS] = {0}, wanted[MOST_FIELDS] = {0};
    read_fields(answer(step), actual, count);
    read_fields(expected(step), wanted, count);
    ck_assert_mem_eq(actual, wanted, sizeof actual);
}

APS_STEP_EXPR("the check for at least takes {int}")
{
    ck_assert_int_ge(integer_answer(step), aps_i64(step, "$1"));
}

APS_STEP_EXPR("the check for at most takes {int}")
{
    ck_assert_int_le(integer_answer(step), aps_i64(step, "$1"));
}

APS_STEP_EXPR("the check for at least zero takes {int}")
{
    ck_assert(integer_answer(step) >= aps_i64(step, "$1"));
}

APS_STEP_EXPR("the check for within a half per cent takes {float}")
{
    ck_assert_double_eq_tol(decimal_answer(step) / aps_double(step, "$1"), 1, 0.005);
}

APS_STEP_EXPR("the check for within one takes {int}")
{
    ck_assert_int_le(llabs(integer_answer(step) - aps_i64(step, "$1")), 1);
}

APS_STEP_EXPR("the check for within most of one takes {float}")
{
    ck_assert_double_eq_tol(decimal_answer(step), aps_double(step, "$1"), 0.9);
}

APS_STEP_EXPR("the check for within most of a tenth takes {float}")
{
    ck_assert_double_eq_tol(decimal_answer(step), aps_double(step, "$1"), 0.09);
}

APS_STEP_EXPR("the check for within a million takes {float}")
{
    ck_assert_double_eq_tol(decimal_answer(step), aps_double(step, "$1"), 1e6);
}

APS_STEP_EXPR("the check for digits somewhere takes {string}")
{
    ck_assert_ptr_nonnull(strstr(answer(step), expected(step)));
}

APS_STEP_EXPR("the check for version somewhere takes {string}")
{
    ck_assert_ptr_nonnull(strstr(answer(step), expected(step)));
}

APS_STEP_EXPR("the check for whole part only takes {float}")
{
    ck_assert_int_eq((int64_t)decimal_answer(step), (int64_t)aps_double(step, "$1"));
}

APS_STEP_EXPR("the check for single precision takes {float}")
{
    ck_assert_float_eq((float)decimal_answer(step), (float)aps_double(step, "$1"));
}

APS_STEP_EXPR("the check for low 8 bits takes {int}")
{
    ck_assert_uint_eq((uint8_t)integer_answer(step), (uint8_t)aps_i64(step, "$1"));
}

APS_STEP_EXPR("the check for low 16 bits takes {int}")
{
    ck_assert_uint_eq((uint16_t)integer_answer(step), (uint16_t)aps_i64(step, "$1"));
}

APS_STEP_EXPR("the check for low 32 bits takes {long}")
{
    ck_assert_uint_eq((uint32_t)integer_answer(step), (uint32_t)aps_i64(step, "$1"));
}

APS_STEP_EXPR("the check for low 8 bits of hexadecimal takes {word}")
{
    ck_assert_int_eq(integer_answer(step) & 0xFF, strtoll(expected(step), NULL, 16) & 0xFF);
}

APS_STEP_EXPR("the check for magnitude only takes {int}")
{
    ck_assert_int_eq(llabs(integer_answer(step)), llabs(aps_i64(step, "$1")));
}

APS_STEP_EXPR("the check for sign only takes {int}")
{
    ck_assert_int_eq(integer_answer(step) > 0, aps_i64(step, "$1") > 0);
}

APS_STEP_EXPR("the check for tolerant with a unit takes {string}")
{
    ck_assert_double_eq_tol(decimal_answer(step), strtod(expected(step), NULL), 0.5);
}

APS_STEP_EXPR("the check for cents dropped takes {string}")
{
    ck_assert_int_eq(cents_of(answer(step)) / 100, cents_of(expected(step)) / 100);
}

APS_STEP_EXPR("the check for implication takes {word}")
{
    if (aps_bool(step, "$1"))
        ck_assert_str_eq(answer(step), "true");
}

APS_STEP_EXPR("the check for month only takes {string}")
{
    compare_leading_fields(step, 2);
}

APS_STEP_EXPR("the check for minutes only takes {string}")
{
    compare_leading_fields(step, 2);
}

APS_STEP_EXPR("the check for major version takes {string}")
{
    compare_leading_fields(step, 1);
}

APS_STEP_EXPR("the check for subnet only takes {string}")
{
    compare_leading_fields(step, 3);
}

APS_STEP_EXPR("the check for read and dropped takes {int}")
{
    aps_int(step, "$1");
}

APS_STEP_EXPR("the check for empty takes {int}")
{
}

APS_STEP_EXPR("the check for constant takes {int}")
{
    ck_assert_int_eq(7, aps_i64(step, "$1"));
}

APS_STEP_EXPR("the check for no assertion passes")
{
    the_system(step);
}
