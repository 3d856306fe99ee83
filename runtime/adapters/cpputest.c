/* CppUTest and its mocks, from C++ or from C. All that runs is one test to it. */
#include "runtime/adapters/linked.h"
#include "runtime/execute/libraries.h"

APS_IF_LINKED(void aps_set_current_utest(void *self, void *),
              "_ZN10UtestShell14setCurrentTestEPS_");
APS_IF_LINKED(bool aps_utest_has_failed(const void *), "_ZNK10UtestShell9hasFailedEv");
APS_IF_LINKED(void aps_construct_utest(void *), "_ZN10UtestShellC1Ev");
APS_IF_LINKED(int (*aps_utest_set_jump)(void (*)(void *), void *), "PlatformSpecificSetJmp");

APS_IF_LINKED(void aps_construct_simple_string(void *, const char *), "_ZN12SimpleStringC1EPKc");
APS_IF_LINKED(void aps_destroy_simple_string(void *), "_ZN12SimpleStringD1Ev");
APS_IF_LINKED(void *aps_mock(const void *name, void *reporter),
              "_Z4mockRK12SimpleStringP19MockFailureReporter");
APS_IF_LINKED(void *aps_mock_c(void), "mock_c");
APS_IF_LINKED(void aps_check_expectations(void *), "_ZN11MockSupport17checkExpectationsEv");
APS_IF_LINKED(void aps_clear_expectations(void *), "_ZN11MockSupport5clearEv");

static void *test[32]; /* room for a UtestShell */

static void begin_test(void)
{
    aps_construct_utest(test);
    aps_set_current_utest(test, test);
}

static void call(void (*function)(void *), void *argument)
{
    aps_utest_set_jump(function, argument);
}

static void poll(void)
{
    if (!aps_utest_has_failed(test))
        return;
    aps_library_reports_("CppUTest", APS_CHECK_FAILED_, NULL, 0, NULL);
    begin_test(); /* a test that has failed hears no more from its mocks */
}

static void check_mocks(aps_step *step)
{
    (void)step;
    if (!aps_mock)
        return;
    void *name[4]; /* room for a SimpleString */
    aps_construct_simple_string(name, "");
    void *mocks = aps_mock(name, NULL);
    aps_destroy_simple_string(name);
    if (aps_mock_c)
        aps_mock_c(); /* a failure then jumps, where it would throw at handlers that are in C */
    if (!aps_has_stopped())
        aps_check_expectations(mocks);
    aps_clear_expectations(mocks);
}

const struct aps_adapter_ *aps_cpputest_adapter(void)
{
    static const struct aps_adapter_ adapter = {"CppUTest",
                                                .prepare = begin_test,
                                                .call = call,
                                                .poll = poll,
                                                .tear_down = check_mocks,
                                                .first_line_holds = ": error: Failure in ",
                                                .message_ends_at = "\n\n"};
    return aps_set_current_utest ? &adapter : NULL;
}
