/* The state of a run, with its memory and the lock that lets handlers use it from any thread. */
#include "runtime/execute/run.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/clock.h"
#include "os/usage.h"

enum { LONGEST_LOGGED_STEP = 1000, LONGEST_OPERAND = 1 << 16 };

struct aps_executor *aps_running;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local unsigned lock_depth;
static bool has_opened_run;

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

void aps_unlock_fully(void)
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

void aps_run_open(struct aps_executor *run)
{
    aps_guard_forks();
    has_opened_run = true;
    run->process = getpid();
    run->thread = pthread_self();
    run->current = (struct aps_current){.step_index = APS_NO_STEP, .sentence = ""};
    aps_running = run;
}

void aps_run_close(struct aps_executor *run)
{
    aps_port_lock();
    aps_running = NULL;
    aps_port_unlock();
    for (size_t i = 0; i < run->allocations.count; i++)
        free(run->allocations.items[i]);
    aps_arena_release(&run->arena);
}

/* Whatever is asked outside an execution cannot be answered, and must not pass. */
struct aps_executor *aps_lock_run(void)
{
    aps_port_lock();
    if (aps_running)
        return aps_running;
    fputs("error: a step's values were used outside its execution\n", stderr);
    _exit(APS_EXIT_CANNOT_RUN);
}

/* Each is an allocation of its own, so that a sanitizer sees a world's overruns and leaks. */
void *aps_port_allocate(size_t size, size_t alignment)
{
    struct aps_executor *run = aps_lock_run();
    void *memory = NULL;
    size_t boundary = alignment > sizeof memory ? alignment : sizeof memory;
    memory = aps_allocated(posix_memalign(&memory, boundary, size ? size : 1) == 0 ? memory : NULL);
    *APS_APPEND(&run->arena, run->allocations) = memory;
    aps_port_unlock();
    return memset(memory, 0, size);
}

void aps_begin_part(struct aps_executor *run, struct aps_event event)
{
    char shortened[LONGEST_LOGGED_STEP + sizeof "..."];
    if (event.text.length > LONGEST_LOGGED_STEP) {
        snprintf(shortened, sizeof shortened, "%.*s...", LONGEST_LOGGED_STEP, event.text.start);
        event.text = aps_span_of(shortened);
    }
    event.kind = APS_PART_BEGAN;
    event.time = aps_now();
    run->log->table_row = 0;
    aps_log_add(run->log, &event);
}

void aps_set_current(struct aps_executor *run, struct aps_current current)
{
    aps_port_lock();
    run->current = current;
    aps_port_unlock();
}

static struct aps_span bytes_of(enum aps_operand_ type, const void *operand)
{
    static const size_t sizes[] = {
        [APS_INTMAX_T_] = sizeof(intmax_t),     [APS_UINTMAX_T_] = sizeof(uintmax_t),
        [APS_FLOAT_T_] = sizeof(float),         [APS_DOUBLE_T_] = sizeof(double),
        [APS_LDOUBLE_T_] = sizeof(long double),
    };
    return type == APS_TEXT_T_ ? aps_span_of(operand) : (struct aps_span){operand, sizes[type]};
}

/* It takes no lock and no memory, since an assertion may fail in a signal handler. */
void aps_note_stop(struct aps_executor *run, struct aps_stop stop)
{
    if (!run) {
        fprintf(stderr, "%s:%d: error: outside any execution: %s\n", stop.file ? stop.file : "",
                stop.line, stop.message);
        fflush(NULL);
        _exit(APS_EXIT_CANNOT_RUN);
    }
    run->log->has_stopped = true;
    if (aps_test_fails(stop.status))
        run->log->has_failed = true;

    struct aps_unequal unequal = stop.unequal;
    struct aps_event event = {
        .kind = APS_STOPPED,
        .stop = {.status = stop.status,
                 .table_row = run->log->table_row,
                 .printed_by = stop.printed_by},
        .text = aps_span_of(stop.message),
        .file = aps_span_of(stop.file ? stop.file : ""),
        .line = stop.line,
    };
    struct aps_span left = bytes_of(unequal.type, unequal.left),
                    right = bytes_of(unequal.type, unequal.right);
    if (left.length <= LONGEST_OPERAND && right.length <= LONGEST_OPERAND) {
        event.stop.operands = unequal.type;
        event.name = left;
        event.detail = right;
    }
    aps_log_add(run->log, &event);
}
