#include <acceptance.h>

/* Stands for the time that a real step takes. */
#ifdef STEP_MILLISECONDS
#include <poll.h>
#define WORK() poll(NULL, 0, STEP_MILLISECONDS)
#else
#define WORK() (void)0
#endif

struct sum {
    int total;
};

APS_STEP("<a> and <b>")
{
    WORK();
    APS_WORLD(step, struct sum)->total = aps_int(step, "a") + aps_int(step, "b");
}

APS_STEP("I add <c>")
{
    WORK();
    APS_WORLD(step, struct sum)->total += aps_int(step, "c");
}

APS_STEP("the sum is <sum>")
{
    WORK();
    ck_assert_int_eq(APS_WORLD(step, struct sum)->total, aps_int(step, "sum"));
}
