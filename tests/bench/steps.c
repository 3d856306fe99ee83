#include <acceptance.h>

struct sum {
    int total;
};

APS_STEP("<a> and <b>")
{
    APS_WORLD(step, struct sum)->total = aps_int(step, "a") + aps_int(step, "b");
}

APS_STEP("I add <c>")
{
    APS_WORLD(step, struct sum)->total += aps_int(step, "c");
}

APS_STEP("the sum is <sum>")
{
    ck_assert_int_eq(APS_WORLD(step, struct sum)->total, aps_int(step, "sum"));
}
