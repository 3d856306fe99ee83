/* Unity. Each call is protected as its runner protects a test, so TEST_PASS() ends only a step. */
#include <stdio.h>

#include "runtime/adapters/linked.h"

APS_IF_LINKED(void aps_unity_set_up(void), "setUp");
APS_IF_LINKED(void aps_unity_tear_down(void), "tearDown");

static enum aps_unity_state_ (*take_unity_state)(void);

static void poll(void)
{
    enum aps_unity_state_ state = take_unity_state();
    if (state == APS_UNITY_PASSES_)
        return;
    putchar('\n'); /* its runner would have ended the line */
    if (state == APS_UNITY_FAILED_)
        aps_library_reports_("Unity", APS_CHECK_FAILED_, NULL, 0, NULL);
    else
        aps_library_reports_("Unity", APS_TEST_SKIPS_, NULL, 0, "the test is ignored");
}

static void set_up(aps_step *step)
{
    (void)step;
    if (aps_unity_set_up)
        aps_unity_set_up();
}

static void tear_down(aps_step *step)
{
    (void)step;
    if (aps_unity_tear_down)
        aps_unity_tear_down();
}

void aps_adopt_unity_(void (*call)(void (*)(void *), void *),
                      enum aps_unity_state_ (*take_state)(void))
{
    static struct aps_adapter_ adapter = {"Unity",
                                          .poll = poll,
                                          .set_up = set_up,
                                          .tear_down = tear_down,
                                          .first_line_holds = ":FAIL",
                                          .message_ends_at = "\n"};
    adapter.call = call;
    take_unity_state = take_state;
    aps_adopt_(&adapter);
}
