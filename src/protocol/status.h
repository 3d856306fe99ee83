/* How one execution can end. */
#ifndef APS_PROTOCOL_STATUS_H
#define APS_PROTOCOL_STATUS_H

#include "protocol/reason.h"

enum aps_test_status {
    APS_TEST_PASSED,
    APS_TEST_SKIPPED,
    APS_TEST_PENDING,

    APS_TEST_FAILED,   /* an assertion, or an exception */
    APS_TEST_REJECTED, /* an accessor or aps_reject() refused a value */
    APS_TEST_UNDEFINED,
    APS_TEST_AMBIGUOUS,
    APS_TEST_CRASHED,
    APS_TEST_EXITED,

    APS_TEST_TIMED_OUT,
    APS_TEST_INTERRUPTED, /* by a signal from outside */
    APS_TEST_IO_ERROR,
    APS_TEST_NOT_STARTED,
    APS_TEST_LOST, /* the process or the device that ran it is gone, or makes no sense */

    APS_TEST_STATUS_COUNT
};

/* The word for it in an answer or a report. A pass has none. */
enum aps_reason aps_test_reason(enum aps_test_status status);

/* All but a pass and a skip fail a run. */
bool aps_test_fails(enum aps_test_status status);

/* Whether the run broke down, as opposed to a test that failed. */
bool aps_test_broke_down(enum aps_test_status status);

#endif
