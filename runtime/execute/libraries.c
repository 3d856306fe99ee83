#include "runtime/execute/libraries.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "runtime/execute/run.h"

enum { LONGEST_MESSAGE = 4000 };

static struct aps_arena arena;
static APS_LIST(const struct aps_adapter_ *) adapters;

/* The index of the library's adapter, or else their count. */
static size_t find_adapter(const char *name)
{
    size_t index = 0;
    while (index < adapters.count && strcmp(adapters.items[index]->name, name) != 0)
        index++;
    return index;
}

void aps_add_adapter(const struct aps_adapter_ *adapter)
{
    if (!adapter)
        return;
    size_t index = find_adapter(adapter->name);
    if (index == adapters.count)
        *APS_APPEND(&arena, adapters) = adapter;
    else if (adapters.items[index]->fault)
        adapters.items[index] = adapter;
}

const struct aps_adapter_ *aps_adapter(size_t index)
{
    return index < adapters.count ? adapters.items[index] : NULL;
}

const char *aps_libraries_fault(void)
{
    static size_t prepared;
    for (; prepared < adapters.count; prepared++) {
        const struct aps_adapter_ *adapter = adapters.items[prepared];
        if (adapter->fault)
            return aps_format(&arena, "%s is linked in, but its failures could not be seen; %s",
                              adapter->name, adapter->fault);
        if (adapter->prepare)
            adapter->prepare();
    }
    return NULL;
}

bool aps_has_assertion_library(void)
{
    for (size_t i = 0; i < adapters.count; i++)
        if (adapters.items[i]->first_line_holds)
            return true;
    return false;
}

bool aps_has_stopped(void)
{
    return aps_running->log->has_stopped;
}

void aps_library_reports_(const char *name, enum aps_news_ news, const char *file, int line,
                          const char *message)
{
    static const enum aps_test_status statuses[] = {
        [APS_CHECK_FAILED_] = APS_TEST_FAILED,
        [APS_TOOL_FOUND_ERROR_] = APS_TEST_EXITED, /* as when the tool sets the exit status */
        [APS_TEST_SKIPS_] = APS_TEST_SKIPPED,
        [APS_TEST_IS_PENDING_] = APS_TEST_PENDING,
    };
    char text[LONGEST_MESSAGE];
    snprintf(text, sizeof text, "%s: %s", name,
             message ? message : "a check failed; its message is in the output");
    for (size_t end = strlen(text); text[end - 1] == '\n';)
        text[--end] = '\0';

    /* Only the first failure is reported, and these libraries let a handler go on after it. */
    if (aps_running && aps_running->log->has_failed && file && news == APS_CHECK_FAILED_)
        fprintf(stderr, "%s:%d: also %s\n", file, line, text);
    aps_note_stop(aps_running,
                  (struct aps_stop){statuses[news], text, file, line,
                                    .printed_by = message ? 0 : find_adapter(name) + 1});
}

void aps_poll_libraries(void)
{
    for (size_t i = 0; i < adapters.count; i++)
        if (adapters.items[i]->poll)
            adapters.items[i]->poll();
}

/* Calling one function under all the libraries, each of which wraps the ones before it. */

struct call {
    void (*function)(void *);
    void *argument;
    size_t layers;
};

static void call_next_layer(void *context)
{
    struct call *call = context;
    while (call->layers > 0 && !adapters.items[call->layers - 1]->call)
        call->layers--;
    if (call->layers > 0)
        adapters.items[--call->layers]->call(call_next_layer, call);
    else
        call->function(call->argument);
}

void aps_call_under_libraries(void (*function)(void *), void *argument)
{
    call_next_layer(&(struct call){function, argument, adapters.count});
}

/* Running an execution in the same way, as one test of each library's runner. */

/* The runners catch these. The user's own handlers must get them, and a crash stay a crash. */
static const int caught_signals[] = {SIGABRT, SIGBUS,  SIGFPE, SIGILL,
                                     SIGINT,  SIGSEGV, SIGSYS, SIGTERM};

/* A library's test takes no argument of ours. */
static struct test {
    void (*body)(void *);
    void *argument;
    size_t layers;
    bool has_finished;
    struct sigaction actions[APS_COUNT(caught_signals)];
} * test;

static void save_signals(void)
{
    for (size_t i = 0; i < APS_COUNT(caught_signals); i++)
        sigaction(caught_signals[i], NULL, &test->actions[i]);
}

static void restore_signals(void)
{
    for (size_t i = 0; i < APS_COUNT(caught_signals); i++)
        sigaction(caught_signals[i], &test->actions[i], NULL);
}

static void fail_unless_stopped(const char *message)
{
    if (!aps_has_stopped())
        aps_note_stop(aps_running, (struct aps_stop){APS_TEST_FAILED, .message = message});
}

static void run_body(void)
{
    if (getpid() != aps_running->process) /* a forked child's failure has jumped here */
        _exit(1);
    aps_running->way_out = NULL;
    aps_unlock_fully();
    restore_signals();
    test->body(test->argument);
    save_signals();
    test->has_finished = true;
}

static bool find_runner(size_t *layers)
{
    while (*layers > 0 && !adapters.items[*layers - 1]->run)
        --*layers;
    return *layers > 0;
}

static void run_next_layer(void)
{
    if (test->has_finished)
        fail_unless_stopped("a step runs once, so it cannot hold several sections or subcases");
    else if (!find_runner(&test->layers))
        run_body();
    else if (!adapters.items[--test->layers]->run(run_next_layer, !aps_running->task))
        fail_unless_stopped("the assertion library's runner says that the test failed");
}

void aps_run_under_libraries(void (*body)(void *), void *argument)
{
    size_t layers = adapters.count;
    if (!find_runner(&layers)) {
        body(argument);
        return;
    }
    test = &(struct test){body, argument, .layers = layers};
    save_signals();
    run_next_layer();
    if (!test->has_finished) {
        fail_unless_stopped("the assertion library's runner did not run the steps");
        run_body(); /* for the after hooks */
    }
    restore_signals();
    test = NULL;
}
