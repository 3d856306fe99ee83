/* Checks of text, each with a fault on purpose. */
#include <string.h>
#include <strings.h>

#include "system.h"

static size_t count_lines(const char *text)
{
    size_t count = 1;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

static bool match_but_for(const char *ignored, const char *left, const char *right)
{
    for (;; left++, right++) {
        left += strspn(left, ignored);
        right += strspn(right, ignored);
        if (*left != *right || !*left)
            return *left == *right;
    }
}

APS_STEP_EXPR("the check for trimmed takes {string}")
{
    ck_assert(match_but_for(" ", answer(step), expected(step)));
}

APS_STEP_EXPR("the check for punctuation ignored takes {string}")
{
    ck_assert(match_but_for(".!?", answer(step), expected(step)));
}

APS_STEP_EXPR("the check for prefix takes {string}")
{
    ck_assert_int_eq(strncmp(answer(step), expected(step), strlen(expected(step))), 0);
}

APS_STEP_EXPR("the check for expected may go on takes {string}")
{
    ck_assert_int_eq(strncmp(answer(step), expected(step), strlen(answer(step))), 0);
}

APS_STEP_EXPR("the check for suffix takes {string}")
{
    size_t length = strlen(answer(step)), wanted = strlen(expected(step));
    ck_assert_uint_ge(length, wanted);
    ck_assert_str_eq(answer(step) + length - wanted, expected(step));
}

APS_STEP_EXPR("the check for substring takes {string}")
{
    ck_assert_ptr_nonnull(strstr(answer(step), expected(step)));
}

APS_STEP_EXPR("the check for any case takes {string}")
{
    ck_assert_int_eq(strcasecmp(answer(step), expected(step)), 0);
}

APS_STEP_EXPR("the check for length only takes {string}")
{
    ck_assert_uint_eq(strlen(answer(step)), strlen(expected(step)));
}

APS_STEP_EXPR("the check for first four letters takes {string}")
{
    ck_assert_int_eq(strncmp(answer(step), expected(step), 4), 0);
}

APS_STEP_EXPR("the check for not empty takes {string}")
{
    ck_assert_int_eq(!*answer(step), !*expected(step));
}

APS_STEP_EXPR("the check for first bytes takes {string}")
{
    ck_assert_int_eq(strncasecmp(answer(step), expected(step), strlen("00 00")), 0);
}

APS_STEP_EXPR("the check for rejected unless known takes {word}")
{
    if (error_named(expected(step)) < 0)
        aps_reject(step, "no error is called %s", expected(step));
}

APS_STEP_EXPR("the check for asserted to be known takes {word}")
{
    ck_assert_int_ge(error_named(expected(step)), 0);
}

APS_STEP_EXPR("the check for compared with itself takes {string}")
{
    ck_assert_str_eq(expected(step), aps_str(step, "expected"));
}

APS_STEP_EXPR("the check for first line only takes:")
{
    size_t length = strcspn(answer(step), "\n") + 1;
    ck_assert_int_eq(strncmp(answer(step), aps_doc_string(step), length), 0);
}

APS_STEP_EXPR("the check for subset of lines takes:")
{
    ck_assert_ptr_nonnull(strstr(answer(step), aps_doc_string(step)));
}

APS_STEP_EXPR("the check for count of lines takes:")
{
    ck_assert_uint_eq(count_lines(answer(step)), count_lines(aps_doc_string(step)));
}
