/* Checks of JSON, each with a fault on purpose. */
#include <string.h>

#include "system.h"

APS_STEP_EXPR("the check for prefix of an array takes {string}")
{
    ck_assert_int_eq(strncmp(answer(step), expected(step), strlen(expected(step))), 0);
}

APS_STEP("the check for subset of members takes:")
{
    const cJSON *actual = json_of(step, answer(step)),
                *wanted = json_of(step, aps_doc_string(step));
    for (const cJSON *each = wanted->child; each; each = each->next)
        ck_assert(
            cJSON_Compare(cJSON_GetObjectItemCaseSensitive(actual, each->string), each, true));
}

APS_STEP("the check for keys only takes:")
{
    const cJSON *actual = json_of(step, answer(step)),
                *wanted = json_of(step, aps_doc_string(step));
    ck_assert_int_eq(cJSON_GetArraySize(actual), cJSON_GetArraySize(wanted));
    for (const cJSON *each = wanted->child; each; each = each->next)
        ck_assert_ptr_nonnull(cJSON_GetObjectItemCaseSensitive(actual, each->string));
}
