/* The core's port on POSIX: entering and leaving handlers, memory, and the lock for threads. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/usage.h"
#include "runtime/adapters/libraries.h"
#include "runtime/execute/run.h"

enum { LONGEST_MESSAGE = 8192 };

#define CUT_MARK " [... cut]"

/* acceptance_cxx.h calls these. */
void aps_use_exceptions_(void (*guard)(void (*)(void *), void *), void (*unwind)(void));
void aps_note_exception_(const char *what);
_Noreturn void aps_abandon_handler_(void);

struct aps_run *aps_running;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local unsigned lock_depth;
static bool has_opened_run;

/* Both are NULL unless some handlers are in C++. */
static void (*catch_exceptions)(void (*)(void *), void *);
static void (*throw_exception)(void);

void aps_port_lock(void)
{
    if (lock_depth++ == 0)
        pthread_mutex_lock(&mutex);
}

void aps_port_unlock(void)
{
    if (--lock_depth == 0)
        pthread_mutex_unlock(&mutex);
}

static void unlock_fully(void)
{
    while (lock_depth > 0)
        aps_port_unlock();
}

/* Until a run opens, nothing takes the lock, and the forker need not write to its page. */
static void lock_for_fork(void)
{
    if (has_opened_run)
        aps_port_lock();
}

static void unlock_after_fork(void)
{
    if (has_opened_run)
        aps_port_unlock();
}

void aps_guard_forks(void)
{
    static bool is_guarding;
    if (is_guarding)
        return;
    pthread_atfork(lock_for_fork, unlock_after_fork, unlock_after_fork);
    is_guarding = true;
}

void aps_run_open(struct aps_run *run)
{
    aps_guard_forks();
    has_opened_run = true;
    run->process = getpid();
    run->thread = pthread_self();
    run->current = (struct aps_current){.step_index = APS_NO_STEP, .sentence = ""};
    aps_running = run;
}

void aps_run_close(struct aps_run *run)
{
    aps_port_lock();
    aps_running = NULL;
    aps_port_unlock();
    for (size_t i = 0; i < run->allocations.count; i++)
        free(run->allocations.items[i]);
    aps_arena_release(&run->arena);
}

/* Whatever is asked outside an execution cannot be answered, and must not pass. */
struct aps_run *aps_lock_run(void)
{
    aps_port_lock();
    if (aps_running)
        return aps_running;
    fputs("error: a step's values were used outside its execution\n", stderr);
    _exit(APS_EXIT_CANNOT_RUN);
}

struct aps_reply aps_port_ask(const struct aps_request *request)
{
    int saved = errno; /* a handler may be about to compare it with this very value */
    struct aps_reply reply = aps_answer_request(aps_lock_run(), request);
    aps_port_unlock();
    errno = saved;
    return reply;
}

/* Each is an allocation of its own, so that a sanitizer sees a world's overruns and leaks. */
void *aps_port_allocate(size_t size, size_t alignment)
{
    struct aps_run *run = aps_lock_run();
    void *memory = aps_allocated(aligned_alloc(alignment, size ? size : alignment));
    *APS_APPEND(&run->arena, run->allocations) = memory;
    aps_port_unlock();
    return memset(memory, 0, size);
}

void aps_note_stop(struct aps_run *run, struct aps_stop stop)
{
    run->log->has_stopped = true;
    if (aps_test_fails(stop.status))
        run->log->has_failed = true;
    aps_log_add(run->log, &(struct aps_event){
                              .kind = APS_STOPPED,
                              .stop = {stop.status, run->log->table_row},
                              .text = aps_span_of(stop.message),
                              .name = aps_span_of(stop.library ? stop.library : ""),
                              .file = aps_span_of(stop.file ? stop.file : ""),
                              .line = stop.line,
                          });
}

/* It takes no lock and no memory, since an assertion may fail in a signal handler. */
APS_PRINTF(4, 0)
static void report(enum aps_test_status status, const char *file, int line, const char *format,
                   va_list arguments)
{
    char message[LONGEST_MESSAGE];
    if (vsnprintf(message, sizeof message, format, arguments) >= (int)sizeof message)
        memcpy(message + sizeof message - sizeof CUT_MARK, CUT_MARK, sizeof CUT_MARK);
    if (!aps_running) {
        fprintf(stderr, "%s:%d: error: outside any execution: %s\n", file ? file : "", line,
                message);
        fflush(NULL);
        _exit(APS_EXIT_CANNOT_RUN);
    }
    aps_poll_libraries(aps_running); /* a failure of theirs came first */
    aps_note_stop(aps_running, (struct aps_stop){status, message, .file = file, .line = line});
}

APS_PRINTF(4, 0)
void aps_port_report(enum aps_stop_kind kind, const char *file, int line, const char *format,
                     va_list arguments)
{
    static const enum aps_test_status statuses[] = {
        [APS_STOP_FAILING] = APS_TEST_FAILED,
        [APS_STOP_REJECTING] = APS_TEST_REJECTED,
        [APS_STOP_SKIPPING] = APS_TEST_SKIPPED,
        [APS_STOP_PENDING] = APS_TEST_PENDING,
    };
    report(statuses[kind], file, line, format, arguments);
}

void aps_stop(struct aps_run *run, enum aps_test_status status, const char *format, ...)
{
    (void)run;
    va_list arguments;
    va_start(arguments, format);
    report(status, NULL, 0, format, arguments);
    va_end(arguments);
    aps_port_leave();
}

static bool is_on_handlers_thread(const struct aps_run *run)
{
    return run && run->way_out && pthread_equal(pthread_self(), run->thread);
}

/* The stop is in the log already, so a forked child or another thread has only to end. */
void aps_port_leave(void)
{
    struct aps_run *run = aps_running;
    unlock_fully();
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
    report(APS_TEST_FAILED, NULL, 0, format, arguments);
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

static void call_function(void *function)
{
    (*(void (**)(aps_step *))function)(&aps_running->step);
}

void aps_call(struct aps_run *run, void (*function)(aps_step *))
{
    jmp_buf way_out, *outer = run->way_out;
    run->way_out = &way_out;
    if (setjmp(way_out) == 0) {
        if (catch_exceptions)
            catch_exceptions(call_function, &function);
        else
            call_function(&function);
    }
    run->way_out = outer;
    run->is_unwinding = false;
    unlock_fully();
    aps_poll_libraries(run);

    /* A process that the code under test forked must not go on to run the rest of the scenario. */
    if (getpid() != run->process)
        _exit(0);
    fflush(stdout);
}
