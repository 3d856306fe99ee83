/*
 * gmock checks a mock's expectations when the mock is destroyed, which a global or a leaked one
 * never is in an execution. It does not list its mocks, but each EXPECT_CALL hands one to the
 * function below. Our link flags wrap that function, and the execution ends by checking them all.
 */
#include "base/memory.h"
#include "runtime/adapters/linked.h"
#include "runtime/core/port.h"
#include "runtime/execute/libraries.h"

#ifdef __linux__
#define REGISTER_OWNER "_ZN7testing8internal25UntypedFunctionMockerBase13RegisterOwnerEPKv"

APS_IF_LINKED(bool aps_verify_mock(const void *),
              "_ZN7testing4Mock26VerifyAndClearExpectationsEPv");
APS_IF_LINKED(void aps_register_owner(void *mocker, const void *mock), "__real_" REGISTER_OWNER);
void aps_note_mock(void *mocker, const void *mock) __asm__("__wrap_" REGISTER_OWNER);

static struct aps_arena arena;
static APS_LIST(const void *) mocks;

void aps_note_mock(void *mocker, const void *mock)
{
    aps_register_owner(mocker, mock);
    aps_port_lock();
    if (!mocks.count || mocks.items[mocks.count - 1] != mock)
        *APS_APPEND(&arena, mocks) = mock;
    aps_port_unlock();
}

/* gmock knows which of them are gone, and reports an unmet expectation through GoogleTest. */
static void verify_mocks(aps_step *step)
{
    (void)step;
    if (aps_has_stopped())
        return;
    while (mocks.count > 0)
        aps_verify_mock(mocks.items[--mocks.count]);
}

const struct aps_adapter_ *aps_gmock_adapter(void)
{
    static const struct aps_adapter_ adapter = {"gmock", .tear_down = verify_mocks};
    static const struct aps_adapter_ unheard = {
        "gmock", .fault = "link with all of `pkg-config --libs acceptance`"};
    if (!aps_verify_mock)
        return NULL;
    return aps_register_owner ? &adapter : &unheard;
}
#else
const struct aps_adapter_ *aps_gmock_adapter(void)
{
    return NULL;
}
#endif
