#include "protocol/status.h"

static const enum aps_reason REASONS[APS_TEST_STATUS_COUNT] = {
    [APS_TEST_PASSED] = APS_NO_REASON,
    [APS_TEST_SKIPPED] = APS_SKIPPED,
    [APS_TEST_PENDING] = APS_SKIPPED, /* a step that is not written has checked nothing */
    [APS_TEST_FAILED] = APS_ASSERTION,
    [APS_TEST_REJECTED] = APS_INVALID_VALUE,
    [APS_TEST_UNDEFINED] = APS_UNDEFINED_STEP,
    [APS_TEST_AMBIGUOUS] = APS_UNDEFINED_STEP,
    [APS_TEST_CRASHED] = APS_CRASH,
    [APS_TEST_EXITED] = APS_EXIT,
    [APS_TEST_TIMED_OUT] = APS_TIMEOUT,
    [APS_TEST_INTERRUPTED] = APS_INTERRUPTED,
    [APS_TEST_IO_ERROR] = APS_IO,
    [APS_TEST_NOT_STARTED] = APS_START,
    [APS_TEST_LOST] = APS_WORKER,
};

enum aps_reason aps_test_reason(enum aps_test_status status)
{
    return REASONS[status];
}

bool aps_test_fails(enum aps_test_status status)
{
    return status != APS_TEST_PASSED && status != APS_TEST_SKIPPED;
}

bool aps_test_broke_down(enum aps_test_status status)
{
    return aps_test_fails(status) && aps_status_of(REASONS[status]) == APS_ERROR;
}
