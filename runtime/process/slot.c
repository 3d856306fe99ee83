#include "runtime/process/slot.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/utf8.h"
#include "os/clock.h"
#include "os/events.h"
#include "os/platform.h"
#include "os/process.h"
#include "protocol/protocol.h"
#include "runtime/process/ending.h"

/* Only the pages that an execution touches are ever backed by memory. */
enum { LOG_CAPACITY = 32 << 20 };

#define TIME_TO_CANCEL (5 * APS_SECOND)

/* The log follows the exchange, so that an execution mostly touches one page of the two. */
struct shared {
    struct aps_exchange exchange;
    _Alignas(max_align_t) char log[sizeof(struct aps_log) + LOG_CAPACITY];
};

static int open_spool(const struct aps_host *host)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/aps-output-XXXXXX", host->scratch_root);
    int spool = mkstemp(path);
    if (spool >= 0) {
        unlink(path);
        fcntl(spool, F_SETFD, FD_CLOEXEC);
    }
    return spool;
}

bool aps_slot_init(struct aps_slot *slot, struct aps_host host, enum aps_output_route route,
                   bool no_fork)
{
    *slot = (struct aps_slot){
        .forker = {.host = host, .route = route, .socket = -1, .spool = -1},
        .no_fork = no_fork,
        .hooks_streams = APS_NO_STREAMS,
    };
    struct shared *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return false;
    slot->forker.exchange = &shared->exchange;
    slot->forker.log = (struct aps_log *)shared->log;
    if (route != APS_SPOOL_OUTPUT)
        return true;
    slot->spooled.spool = slot->forker.spool = open_spool(&host);
    return slot->forker.spool >= 0;
}

void aps_slot_release(struct aps_slot *slot)
{
    if (slot->forker.exchange)
        munmap(slot->forker.exchange, sizeof(struct shared));
    aps_close(&slot->forker.spool);
    aps_arena_release(&slot->arena);
}

static void begin(struct aps_slot *slot, enum aps_slot_state state, int64_t deadline, int64_t limit)
{
    struct aps_exchange *exchange = slot->forker.exchange;
    aps_log_reset(slot->forker.log, LOG_CAPACITY);
    exchange->output[0] = '\0';
    exchange->wait_status = exchange->start_error = 0;
    exchange->was_cancelled = false;
    exchange->is_interrupted = false;

    slot->state = state;
    slot->has_ended = slot->no_fork;
    slot->ending = (struct aps_ending){.started = aps_now()};
    slot->is_interrupted = slot->is_cancelled = false;
    slot->deadline = deadline;
    slot->limit = limit;
}

static void send_message(const struct aps_slot *slot, char message)
{
    while (write(slot->forker.socket, &message, 1) < 0 && errno == EINTR)
        continue;
}

static void fail_to_start(struct aps_slot *slot, int error)
{
    slot->forker.exchange->start_error = error;
    slot->has_ended = true;
}

static void set_worker_variable(int worker)
{
    char number[16];
    snprintf(number, sizeof number, "%d", worker);
    setenv(APS_WORKER_VARIABLE, number, true);
}

static void show_hooks_output(void *out, int descriptor, struct aps_span bytes)
{
    FILE *stream = descriptor == STDERR_FILENO ? stderr : out;
    fwrite(bytes.start, 1, bytes.length, stream);
    fflush(stream);
}

static bool has_global_hooks(const struct aps_slot *slot)
{
    const struct aps_registry *registry = slot->forker.host.registry;
    return registry->before_all.count || registry->after_all.count;
}

static bool open_hooks_streams(struct aps_slot *slot)
{
    slot->hooks_streams.copy = show_hooks_output;
    slot->hooks_streams.context = slot->hooks_out;
    return !slot->hooks_out || !has_global_hooks(slot) ||
           aps_streams_open(&slot->hooks_streams, slot->forker.route);
}

void aps_slot_leave_behind(struct aps_slot *slot)
{
    aps_close(&slot->forker.socket);
    aps_streams_close_readers(&slot->hooks_streams);
}

void aps_slot_open(struct aps_slot *slot, int64_t limit, void (*leave_behind)(void *),
                   void *context)
{
    struct aps_forker *forker = &slot->forker;
    begin(slot, APS_SLOT_OPENING, aps_time_sum(aps_now(), limit), limit);
    forker->exchange->forker_was_dismissed = false;
    fflush(NULL);
    if (slot->no_fork) {
        set_worker_variable(forker->host.worker);
        slot->hooks = (struct aps_executor){.host = &forker->host,
                                            .log = forker->log,
                                            .scratch_dir = forker->exchange->hooks_scratch_dir};
        aps_run_before_all(&slot->hooks);
        return;
    }
    int ends[2] = {-1, -1};
    pid_t test_program = getpid();
    bool is_ready = open_hooks_streams(slot) && socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0;
    pid_t child = is_ready ? fork() : -1;
    if (child < 0)
        fail_to_start(slot, errno);
    aps_close(&ends[child == 0 ? 0 : 1]);
    int own_end = ends[child == 0 ? 1 : 0];
    fcntl(own_end, F_SETFD, FD_CLOEXEC);
    if (child == 0) {
        struct aps_forker far_side = *forker;
        far_side.socket = own_end;
        leave_behind(context);
        aps_streams_redirect(&slot->hooks_streams);
        set_worker_variable(forker->host.worker);
        aps_become_slot(&far_side, test_program);
    }
    forker->socket = own_end;
    aps_streams_close_writers(&slot->hooks_streams);
    if (child > 0) {
        setpgid(child, child);
        aps_spare_child(child);
        slot->process = child;
    }
}

void aps_slot_start(struct aps_slot *slot, const struct aps_task *task, int64_t deadline,
                    int64_t limit)
{
    const struct aps_forker *forker = &slot->forker;
    begin(slot, APS_SLOT_BUSY, deadline, limit);
    if (slot->no_fork)
        aps_execute(&(struct aps_executor){.host = &forker->host,
                                           .task = task,
                                           .log = forker->log,
                                           .scratch_dir = forker->exchange->scratch_dir});
    else if (aps_share_task(forker, *task))
        send_message(slot, APS_PLEASE_RUN);
    else
        fail_to_start(slot, E2BIG);
}

void aps_slot_close(struct aps_slot *slot, int64_t limit)
{
    begin(slot, APS_SLOT_CLOSING, aps_time_sum(aps_now(), limit), limit);
    if (!has_global_hooks(slot))
        slot->forker.log->stage = APS_FINISHED;
    if (slot->no_fork)
        aps_run_after_all(&slot->hooks);
    else
        send_message(slot, APS_PLEASE_FINISH);
}

void aps_slot_signal(const struct aps_slot *slot, int signal)
{
    if (slot->process <= 0)
        return;
    aps_signal_own(-slot->process, signal);
    /* It is read only now, so that the forker can start no other meanwhile. */
    pid_t execution = slot->forker.exchange->execution;
    if (execution > 1)
        aps_signal_own(-execution, signal);
}

/* Nothing that the slot started outlives it, since its orphans come to this process. */
static void end_process(struct aps_slot *slot)
{
    aps_slot_signal(slot, SIGKILL);
    slot->ending.wait_status = aps_process_finish(slot->process);
    aps_forget_child(slot->process);
    aps_kill_orphans();
    slot->forker.exchange->execution = slot->process = 0;
    slot->has_ended = true;
}

static bool is_awaited(const struct aps_slot *slot)
{
    return slot->state != APS_SLOT_CLOSED && slot->state != APS_SLOT_IDLE && !slot->has_ended;
}

void aps_slot_interrupt(struct aps_slot *slot)
{
    struct aps_exchange *exchange = slot->forker.exchange;
    if (!is_awaited(slot) || slot->is_interrupted || slot->is_cancelled)
        return;
    slot->is_interrupted = true;
    slot->deadline = aps_now() + APS_TIME_TO_CLEAN_UP;
    if (slot->state == APS_SLOT_CLOSING)
        return;
    /* In this order, an execution either gets the signal or sees the flag before it starts. */
    exchange->is_interrupted = true;
    slot->forker.log->has_stopped = true;
    pid_t process = slot->state == APS_SLOT_BUSY ? exchange->execution : slot->process;
    if (process > 1)
        aps_signal_own(process, APS_INTERRUPT_SIGNAL);
}

/* The forker is asked first, so that the slot can go on. */
static void cancel(struct aps_slot *slot)
{
    if (slot->state == APS_SLOT_BUSY && !slot->is_cancelled)
        send_message(slot, APS_PLEASE_CANCEL);
    else
        end_process(slot);
    slot->is_cancelled = true;
    slot->deadline = aps_now() + TIME_TO_CANCEL;
}

int64_t aps_slot_watch(const struct aps_slot *slot, struct pollfd *watched)
{
    watched[0] = (struct pollfd){is_awaited(slot) ? slot->forker.socket : -1, POLLIN, 0};
    aps_streams_watch(&slot->hooks_streams, watched + 1);
    return is_awaited(slot) ? slot->deadline : APS_NEVER;
}

void aps_slot_check(struct aps_slot *slot, const struct pollfd *watched)
{
    aps_streams_read(&slot->hooks_streams, watched + 1);
    if (!is_awaited(slot))
        return;
    char message = '\0';
    if (watched[0].revents && read(slot->forker.socket, &message, 1) <= 0)
        aps_close(&slot->forker.socket); /* the process is on its way out */

    if (message == APS_IS_DONE) {
        slot->ending.wait_status = slot->forker.exchange->wait_status;
        slot->has_ended = true;
    } else if (aps_process_has_ended(slot->process)) {
        end_process(slot);
    } else if (aps_now() >= slot->deadline) {
        cancel(slot);
    }
}

static const char *describe_timeout(const struct aps_slot *slot, struct aps_arena *arena)
{
    bool may_miss_threads =
        slot->state == APS_SLOT_BUSY && slot->forker.exchange->hooks_started_threads;
    return aps_format(arena, "timed out after %s%s", aps_format_limit(arena, slot->limit),
                      may_miss_threads ? "; the threads that a before-all hook started do not "
                                         "exist in an execution, which is a fork"
                                       : "");
}

static void explain_ending(struct aps_slot *slot, struct aps_arena *arena)
{
    const struct aps_exchange *exchange = slot->forker.exchange;
    struct aps_ending *ending = &slot->ending;
    bool is_gone = !slot->no_fork && slot->process == 0;
    bool hooks_were_running = slot->forker.log->stage != APS_STARTING;

    if (exchange->start_error) {
        ending->cut = APS_TEST_NOT_STARTED;
        ending->cut_note = aps_format(arena, "cannot run the execution: %s",
                                      exchange->start_error == E2BIG
                                          ? "its row and its change take more than 30 MiB"
                                          : strerror(exchange->start_error));
    } else if (slot->is_interrupted && (slot->state != APS_SLOT_CLOSING || slot->is_cancelled)) {
        ending->cut = APS_TEST_INTERRUPTED;
        ending->cut_note = "the run was interrupted";
    } else if (slot->is_cancelled && (is_gone || exchange->was_cancelled)) {
        ending->cut = APS_TEST_TIMED_OUT;
        ending->cut_note = describe_timeout(slot, arena);
    } else if (is_gone &&
               (slot->state == APS_SLOT_BUSY || !hooks_were_running ||
                (slot->state == APS_SLOT_OPENING && slot->forker.log->stage == APS_FINISHED))) {
        ending->cut = APS_TEST_LOST;
        ending->cut_note = aps_format(arena, "the process that starts the executions %s",
                                      aps_describe_status(arena, ending->wait_status));
    }
    ending->output = aps_utf8_repair(
        arena, (struct aps_span){exchange->output, strnlen(exchange->output, APS_OUTPUT_LIMIT)});
}

struct aps_outcome aps_slot_finish(struct aps_slot *slot, struct aps_arena *arena)
{
    const struct aps_forker *forker = &slot->forker;
    if (slot->state != APS_SLOT_BUSY)
        aps_streams_take(&slot->hooks_streams, forker->exchange->output);
    explain_ending(slot, arena);
    struct aps_outcome outcome =
        aps_fold_events(arena, forker->host.registry, forker->log, &slot->ending);
    outcome.worker = forker->host.worker;
    if (slot->state == APS_SLOT_OPENING)
        slot->has_skipped = outcome.status == APS_TEST_SKIPPED;
    if (aps_test_fails(outcome.status)) {
        aps_attach_files(arena, &outcome, slot->files_for_failure);
        aps_attach_files(arena, &outcome, outcome.files_for_failure);
    }
    for (size_t i = 0; slot->state == APS_SLOT_OPENING && i < outcome.files_for_failure.count; i++)
        aps_strings_add(&slot->arena, &slot->files_for_failure,
                        aps_copy_text(&slot->arena, outcome.files_for_failure.items[i]));
    if (forker->spool >= 0) {
        slot->spooled.start = slot->spooled.end;
        slot->spooled.end = lseek(forker->spool, 0, SEEK_CUR);
    }
    aps_remove_scratch_dir(&forker->host, forker->exchange->scratch_dir);

    bool stays_open = slot->no_fork ? slot->state != APS_SLOT_CLOSING : slot->process > 0;
    slot->state = stays_open ? APS_SLOT_IDLE : APS_SLOT_CLOSED;
    if (!stays_open) {
        aps_remove_scratch_dir(&forker->host, forker->exchange->hooks_scratch_dir);
        aps_slot_leave_behind(slot);
        aps_capture_release(&slot->hooks_streams.capture);
        slot->files_for_failure = (struct aps_strings){0};
    }
    return outcome;
}
