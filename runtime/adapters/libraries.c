#include "runtime/adapters/libraries.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/utf8.h"
#include "os/events.h"
#include "os/platform.h"
#include "runtime/core/if_linked.h"
#include "runtime/execute/run.h"

enum { LONGEST_MESSAGE = 2000 };

/* Methods of testing::UnitTest and testing::TestResult. A TestPartResult starts with its type. */
enum gtest_type { GTEST_SUCCESS, GTEST_NON_FATAL_FAILURE, GTEST_FATAL_FAILURE, GTEST_SKIP };
APS_IF_LINKED(const void *aps_gtest_instance(void), "_ZN7testing8UnitTest11GetInstanceEv");
APS_IF_LINKED(const void *aps_gtest_result(const void *),
              "_ZNK7testing8UnitTest18ad_hoc_test_resultEv");
APS_IF_LINKED(int aps_gtest_part_count(const void *),
              "_ZNK7testing10TestResult16total_part_countEv");
APS_IF_LINKED(const enum gtest_type *aps_gtest_part(const void *, int),
              "_ZNK7testing10TestResult17GetTestPartResultEi");
APS_IF_LINKED(void aps_gtest_report(void), "_ZN7testing8internal12AssertHelperD1Ev");
APS_IF_LINKED(bool aps_gmock_verify(uintptr_t mock),
              "_ZN7testing4Mock26VerifyAndClearExpectationsEPv");

struct cmocka_test {
    const char *name;
    void (*test)(void **);
    int (*set_up)(void **), (*tear_down)(void **);
    void *state;
};
APS_IF_LINKED(int aps_cmocka_run(const char *, const struct cmocka_test *, size_t, void *, void *),
              "_cmocka_run_group_tests");

APS_IF_LINKED(void aps_unity_fail(void), "UnityFail");
APS_IF_LINKED(void aps_unity_begin(const char *), "UnityBegin");
APS_IF_LINKED(void aps_unity_run(void (*)(void), const char *, int), "UnityDefaultTestRun");
APS_IF_LINKED(int aps_unity_end(void), "UnityEnd");

/* Their tests take no argument of ours. */
static struct {
    struct aps_run *run;
    void (*body)(void *);
    void *argument;
    bool left_unity_test, left_cmocka_test; /* by returning */
    int stdout_copy, stderr_copy;
    FILE *hidden;
} call = {.stdout_copy = -1, .stderr_copy = -1};

static bool serves_gtest(void)
{
    return aps_gtest_instance && aps_gtest_result && aps_gtest_part_count && aps_gtest_part;
}

static bool serves_unity(void)
{
    return aps_unity_begin && aps_unity_run && aps_unity_end;
}

bool aps_has_assertion_library(void)
{
    return serves_gtest() || aps_cmocka_run || serves_unity();
}

const char *aps_libraries_fault(void)
{
    if (aps_unity_fail && !serves_unity())
        return "Unity's failures cannot be seen without its default runner; add "
               "'#undef UNITY_SKIP_DEFAULT_RUNNER' to its configuration, and define no RUN_TEST";
    if (aps_gtest_report && !serves_gtest())
        return "the failures of this version of GoogleTest cannot be seen; use 1.8 or later";
    return NULL;
}

static void note_ending(struct aps_run *run, const char *library, bool failed)
{
    aps_note_stop(run, (struct aps_stop){
                           .status = failed ? APS_TEST_FAILED : APS_TEST_SKIPPED,
                           .message = failed ? "an assertion failed; its message is in the output"
                                             : "the assertion library skipped the test",
                           .library = failed ? library : NULL,
                       });
}

void aps_poll_libraries(struct aps_run *run)
{
    static atomic_int seen;
    if (!serves_gtest())
        return;
    const void *result = aps_gtest_result(aps_gtest_instance());
    int count = aps_gtest_part_count(result);
    for (int i = atomic_exchange(&seen, count); i < count; i++) {
        enum gtest_type type = *aps_gtest_part(result, i);
        if (type == GTEST_SUCCESS)
            continue;
        note_ending(run, "GoogleTest", type != GTEST_SKIP);
        if (i == count - 1)
            putchar('\n'); /* the message is later cut out of the output, up to a blank line */
    }
}

/*
 * gmock does not list its mocks, but it can be asked about any address, and ignores those that are
 * no mock's. So each word of the globals is tried, as a mock and as a pointer to one.
 */
static void verify_if_mock(uintptr_t address, uintptr_t word)
{
    aps_gmock_verify(address);
    aps_gmock_verify(word);
}

static void verify_mocks(aps_step *step)
{
    (void)step;
    aps_visit_globals(verify_if_mock);
}

void aps_verify_global_mocks(struct aps_run *run)
{
    if (aps_gmock_verify)
        aps_call(run, verify_mocks);
}

/* Keeps the banners and totals of a library's own runner out of the test's output. */
static void hide_output(void)
{
    fflush(NULL);
    call.hidden = tmpfile();
    if (!call.hidden)
        return;
    call.stdout_copy = dup(STDOUT_FILENO);
    call.stderr_copy = dup(STDERR_FILENO);
    dup2(fileno(call.hidden), STDOUT_FILENO);
    dup2(fileno(call.hidden), STDERR_FILENO);
}

static void show_output(bool with_hidden_part)
{
    if (!call.hidden)
        return;
    fflush(NULL);
    dup2(call.stdout_copy, STDOUT_FILENO);
    dup2(call.stderr_copy, STDERR_FILENO);
    aps_close(&call.stdout_copy);
    aps_close(&call.stderr_copy);

    rewind(call.hidden);
    char text[2 * LONGEST_MESSAGE] = "";
    if (with_hidden_part && fread(text, 1, sizeof text - 1, call.hidden) > 0) {
        const char *totals = strstr(text, "[  FAILED  ]");
        fprintf(stderr, "%.*s\n", (int)(totals ? totals - text : (ptrdiff_t)sizeof text), text);
    }
    fclose(call.hidden);
    call.hidden = NULL;
}

/* A forked child whose assertion failed comes back through the library's runner too. */
static void conclude(const char *library, bool failed, bool returned)
{
    if (failed || !returned)
        note_ending(call.run, library, failed);
    if (getpid() != call.run->process)
        _exit(1);
    call.run->way_out = NULL;
}

static void unity_test(void)
{
    call.body(call.argument);
    call.left_unity_test = true;
    hide_output();
}

static void run_under_unity(void)
{
    if (!serves_unity()) {
        call.body(call.argument);
        return;
    }
    call.left_unity_test = false;
    aps_unity_begin("");
    aps_unity_run(unity_test, "step", 0);
    if (!call.left_unity_test)
        hide_output();
    bool failed = aps_unity_end() != 0;
    show_output(failed && call.left_unity_test);
    conclude("Unity", failed, call.left_unity_test);
}

static void cmocka_test(void **state)
{
    (void)state;
    show_output(false);
    run_under_unity();
    call.left_cmocka_test = true;
}

/* It is the first of our code to run after a failure, and cmocka prints the message later. */
static int cmocka_tear_down(void **state)
{
    (void)state;
    hide_output();
    return 0;
}

static void run_under_cmocka(void)
{
    const struct cmocka_test test = {"step", cmocka_test, NULL, cmocka_tear_down, NULL};
    unsetenv("CMOCKA_MESSAGE_OUTPUT");
    unsetenv("CMOCKA_TEST_FILTER");
    unsetenv("CMOCKA_SKIP_FILTER");
    call.left_cmocka_test = false;
    hide_output();
    bool failed = aps_cmocka_run("acceptance", &test, 1, NULL, NULL) != 0;
    show_output(failed);
    conclude("cmocka", failed, call.left_cmocka_test);
}

void aps_run_under_libraries(struct aps_run *run, void (*body)(void *), void *argument)
{
    if (!aps_cmocka_run && !serves_unity()) {
        body(argument);
        return;
    }
    call.run = run;
    call.body = body;
    call.argument = argument;
    if (aps_cmocka_run)
        run_under_cmocka();
    else
        run_under_unity();
}

const char *aps_library_message(struct aps_arena *arena, const char *library, const char *output)
{
    static const struct {
        const char *library, *first_line_holds, *ends_at;
    } forms[] = {
        {"GoogleTest", ": Failure\n", "\n\n"},
        {"cmocka", "[  ERROR   ] ---", "\n\n"},
        {"Unity", ":FAIL", "\n"},
    };
    for (size_t i = 0; i < APS_COUNT(forms); i++) {
        const char *start = strstr(output, forms[i].first_line_holds);
        if (!start || strcmp(library, forms[i].library) != 0)
            continue;
        const char *end = strstr(start, forms[i].ends_at);
        while (start > output && start[-1] != '\n')
            start--;
        struct aps_span message = aps_trim(end ? aps_span_between(start, end) : aps_span_of(start));
        if (message.length <= LONGEST_MESSAGE)
            return aps_copy(arena, message);
        return aps_format(arena, "%.*s [... cut]",
                          (int)aps_utf8_boundary(message.start, LONGEST_MESSAGE), message.start);
    }
    return NULL;
}
