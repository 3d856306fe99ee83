/*
 * cmocka. An execution runs as one of its tests, so that mocks last from step to step. A failure
 * jumps out to its runner, and a further test then takes up the after hooks and the cleanups.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/events.h"
#include "runtime/adapters/linked.h"

enum { LONGEST_MESSAGE = 4000 };

struct cmocka_test {
    const char *name;
    void (*test)(void **);
    int (*set_up)(void **), (*tear_down)(void **);
    void *state;
};
APS_IF_LINKED(int aps_cmocka_run(const char *, const struct cmocka_test *, size_t, void *, void *),
              "_cmocka_run_group_tests");

static void (*run_parts)(void);
static bool has_entered, has_returned;

/* What its runner prints is kept out of the test's output, and holds a failure's message. */
static FILE *printed;
static int stdout_copy = -1, stderr_copy = -1;

static void divert_output(void)
{
    fflush(NULL);
    printed = tmpfile();
    if (!printed)
        return;
    stdout_copy = dup(STDOUT_FILENO);
    stderr_copy = dup(STDERR_FILENO);
    dup2(fileno(printed), STDOUT_FILENO);
    dup2(fileno(printed), STDERR_FILENO);
}

/* Returns what was printed before the runner's totals. */
static const char *restore_output(void)
{
    static char text[LONGEST_MESSAGE + 1];
    if (!printed)
        return NULL;
    fflush(NULL);
    dup2(stdout_copy, STDOUT_FILENO);
    dup2(stderr_copy, STDERR_FILENO);
    aps_close(&stdout_copy);
    aps_close(&stderr_copy);

    rewind(printed);
    text[fread(text, 1, LONGEST_MESSAGE, printed)] = '\0';
    fclose(printed);
    printed = NULL;
    char *totals = strstr(text, "[  FAILED  ]");
    if (totals)
        *totals = '\0';
    return text;
}

static void test(void **state)
{
    (void)state;
    restore_output();
    has_entered = true;
    run_parts();
    has_returned = true;
}

/* It is the first of our code to run after a failure, and cmocka prints the message later. */
static int after_test(void **state)
{
    (void)state;
    divert_output();
    return 0;
}

static bool run(void (*parts)(void), bool are_global_hooks)
{
    (void)are_global_hooks;
    const struct cmocka_test only = {"step", test, NULL, after_test, NULL};
    unsetenv("CMOCKA_MESSAGE_OUTPUT");
    unsetenv("CMOCKA_TEST_FILTER");
    unsetenv("CMOCKA_SKIP_FILTER");
    run_parts = parts;
    for (has_returned = false, has_entered = true; has_entered && !has_returned;) {
        has_entered = false;
        divert_output();
        bool failed = aps_cmocka_run("acceptance", &only, 1, NULL, NULL) != 0;
        const char *message = restore_output();
        if (failed)
            aps_library_reports_("cmocka", APS_CHECK_FAILED_, NULL, 0, message);
        else if (has_entered && !has_returned)
            aps_library_reports_("cmocka", APS_TEST_SKIPS_, NULL, 0, "the test is skipped");
    }
    return true;
}

const struct aps_adapter_ *aps_cmocka_adapter(void)
{
    static const struct aps_adapter_ adapter = {"cmocka", .run = run};
    return aps_cmocka_run ? &adapter : NULL;
}
