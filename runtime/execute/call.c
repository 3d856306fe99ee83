#include "runtime/execute/call.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/execute/libraries.h"

enum { LONGEST_MESSAGE = 8192 };

#define CUT_MARK " [... cut]"

/* acceptance_cxx.h calls these. */
void aps_use_exceptions_(void (*guard)(void (*)(void *), void *), void (*unwind)(void));
void aps_note_exception_(const char *what);
_Noreturn void aps_abandon_handler_(void);

/* Both are NULL unless some handlers are in C++. */
static void (*catch_exceptions)(void (*)(void *), void *);
static void (*throw_exception)(void);

APS_PRINTF(2, 0)
static void report(struct aps_stop stop, const char *format, va_list arguments)
{
    char message[LONGEST_MESSAGE];
    if (vsnprintf(message, sizeof message, format, arguments) >= (int)sizeof message)
        memcpy(message + sizeof message - sizeof CUT_MARK, CUT_MARK, sizeof CUT_MARK);
    stop.message = message;
    if (aps_running)
        aps_poll_libraries(); /* a failure of theirs came first */
    aps_note_stop(aps_running, stop);
}

APS_PRINTF(2, 0)
void aps_port_report(const struct aps_stop_report *what, const char *format, va_list arguments)
{
    static const enum aps_test_status statuses[] = {
        [APS_STOP_FAILING] = APS_TEST_FAILED,
        [APS_STOP_REJECTING] = APS_TEST_REJECTED,
        [APS_STOP_SKIPPING] = APS_TEST_SKIPPED,
        [APS_STOP_PENDING] = APS_TEST_PENDING,
    };
    report((struct aps_stop){statuses[what->kind], .file = what->file, .line = what->line,
                             .unequal = what->unequal},
           format, arguments);
}

void aps_stop(enum aps_test_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report((struct aps_stop){.status = status}, format, arguments);
    va_end(arguments);
    aps_port_leave();
}

static bool is_on_handlers_thread(const struct aps_executor *run)
{
    return run && run->way_out && pthread_equal(pthread_self(), run->thread);
}

/* The stop is in the log already, so a forked child or another thread has only to end. */
void aps_port_leave(void)
{
    struct aps_executor *run = aps_running;
    aps_unlock_fully();
    if (getpid() != run->process) {
        fflush(stdout);
        _exit(1);
    }
    if (!is_on_handlers_thread(run))
        pthread_exit(NULL);

    /* If the handler has caught one exception of ours, it would catch the next as well. */
    if (throw_exception && !run->is_unwinding) {
        run->is_unwinding = true;
        throw_exception();
    }
    longjmp(*run->way_out, 1);
}

void aps_use_exceptions_(void (*guard)(void (*)(void *), void *), void (*unwind)(void))
{
    catch_exceptions = guard;
    throw_exception = unwind;
}

APS_PRINTF(1, 2)
static void report_exception(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report((struct aps_stop){.status = APS_TEST_FAILED}, format, arguments);
    va_end(arguments);
}

void aps_note_exception_(const char *what)
{
    report_exception("uncaught exception: %s", what ? what : "not a std::exception");
    if (getpid() != aps_running->process)
        _exit(1);
}

void aps_abandon_handler_(void)
{
    if (!is_on_handlers_thread(aps_running))
        abort();
    longjmp(*aps_running->way_out, 1);
}

void aps_interrupt(int signal)
{
    struct aps_executor *run = aps_running;
    if (!run || getpid() != run->process)
        return;
    if (!pthread_equal(pthread_self(), run->thread)) {
        pthread_kill(run->thread, signal);
        return;
    }
    run->log->has_stopped = true;
    if (run->way_out && !run->is_tearing_down)
        longjmp(*run->way_out, 1);
}

static void call_function(void *function)
{
    (*(void (**)(aps_step *))function)(&aps_running->step);
}

/* Our own jumps and exceptions end here, so they never cross the frames of a library. */
static void call_guarded(void *function)
{
    jmp_buf way_out;
    if (setjmp(way_out) == 0) {
        aps_running->way_out = &way_out;
        if (catch_exceptions)
            catch_exceptions(call_function, function);
        else
            call_function(function);
    }
    aps_running->way_out = NULL;
}

void aps_call(struct aps_executor *run, void (*function)(aps_step *))
{
    jmp_buf *outer = run->way_out;
    aps_call_under_libraries(call_guarded, &function);
    run->way_out = outer;
    run->is_unwinding = false;
    aps_unlock_fully();
    aps_poll_libraries();

    /* A process that the code under test forked must not go on to run the rest of the scenario. */
    if (getpid() != run->process)
        _exit(0);
    fflush(stdout);
}

void aps_run_body(struct aps_executor *run, const struct aps_definition *definition, size_t step,
                  const char *sentence)
{
    aps_set_current(run, (struct aps_current){.step_index = APS_NO_STEP, .sentence = sentence});
    aps_begin_part(run, (struct aps_event){.part = {APS_PART_HOOK, definition->id, step}});
    run->called = definition;
    aps_call(run, definition->body);
}

void aps_run_hook(struct aps_executor *run, const struct aps_definition *hook, size_t step,
                  const char *sentence)
{
    if (!run->task || aps_execution_matches(&run->task->execution, hook->tags))
        aps_run_body(run, hook, step, sentence);
}
