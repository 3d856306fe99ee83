#include "../kit.h"

APS_STEP_REGEX("a (\\w+)(?: and a (\\w+))?(?: and a (\\w+))?")
{
    ck_assert_str_eq(aps_str(step, "$1"), "cucumber");
}
