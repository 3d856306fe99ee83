#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "os/clock.h"
#include "os/confine/state.h"
#include "os/events.h"
#include "os/files.h"

/* Between samples of memory and disk. Longer where they would take over a tenth of the time. */
#define SAMPLE_INTERVAL (10 * APS_MILLISECOND)

static const char *open_journal(struct confinement *confinement)
{
    const char *path = confinement->settings.journal;
    struct stat status;
    confinement->project = aps_real_path(&confinement->arena, ".");
    confinement->journal = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (confinement->journal < 0 || !confinement->project ||
        stat(confinement->settings.scratch, &status) != 0)
        return strerror(errno);
    confinement->began = aps_change_time(&status);
    return NULL;
}

struct confinement *confinement_open(struct aps_arena *arena, struct confinement_settings settings,
                                     const char **obstacle)
{
    struct call_filter *filter = filter_new(arena, obstacle);
    if (!filter)
        return NULL;
    struct confinement *confinement = APS_NEW(arena, struct confinement, 1);
    *confinement = (struct confinement){.settings = settings, .filter = filter};
    const char *fault = open_journal(confinement);
    if (!fault)
        return confinement;
    *obstacle = aps_format(arena, "%s cannot be written: %s", settings.journal, fault);
    confinement_close(confinement);
    return NULL;
}

void confinement_close(struct confinement *confinement)
{
    if (!confinement)
        return;
    for (size_t i = 0; i < confinement->guards.count; i++)
        aps_arena_release(&confinement->guards.items[i]->arena);
    if (confinement->journal >= 0)
        unlink(confinement->settings.journal);
    aps_close(&confinement->journal);
    aps_arena_release(&confinement->arena);
}

const char *confinement_shared(const struct confinement *confinement)
{
    return confinement->shared;
}

bool confinement_saw_effects(const struct confinement *confinement)
{
    return confinement->learnt.count || confinement->channels.count;
}

const struct inputs *confinement_inputs(const struct confinement *confinement)
{
    return &confinement->inputs;
}

struct guard *guard_new(struct confinement *confinement)
{
    struct guard *guard = APS_NEW(&confinement->arena, struct guard, 1);
    *guard = (struct guard){
        .confinement = confinement, .listener.descriptor = -1, .next_sample = APS_NEVER};
    return *APS_APPEND(&confinement->arena, confinement->guards) = guard;
}

int guard_launch(struct guard *guard, pid_t *pid, char *const *argv, char *const *environment,
                 const int streams[3])
{
    struct call first = {.deed = RUNS, .thread = getpid(), .follows_link = true};
    first.path = absolute_path(&guard->arena, first.thread, AT_FDCWD, argv[0]);
    judge_file_call(guard, &guard->arena, &first);
    int error = filter_launch(guard->confinement->filter, &guard->listener, pid, argv, environment,
                              streams);
    guard->worker = error ? 0 : *pid;
    return error;
}

int guard_descriptor(const struct guard *guard)
{
    return guard->listener.descriptor;
}

int64_t guard_deadline(const struct guard *guard)
{
    return guard->next_sample;
}

/* A process that has made itself undumpable hides its memory from all but root. */
static int judge_opaque(struct guard *guard, const struct call *call)
{
    bool only_reads = call->deed == LOOKS || call->deed == RUNS ||
                      (call->deed == OPENS && (call->open_flags & O_ACCMODE) == O_RDONLY &&
                       !(call->open_flags & (O_CREAT | O_TRUNC)));
    guard->confinement->inputs.is_incomplete = true;
    if (is_learning(guard) || only_reads)
        return 0;
    return refuse(guard, "tried to make a change from a process that cannot be watched");
}

static bool takes_disk(const struct call *call)
{
    return call->deed == CREATES || (call->deed == OPENS && call->open_flags & O_CREAT);
}

static int judge(struct guard *guard, struct aps_arena *arena, const struct call *call)
{
    if (guard->is_over_disk && takes_disk(call)) {
        kill(call->thread, SIGKILL);
        return ENOSPC;
    }
    if (call->is_opaque && call->deed != HANDLES_SIGCHLD)
        return judge_opaque(guard, call);
    switch (call->deed) {
    case DOES_NOTHING:
    case HANDLES_SIGCHLD:
        return 0;
    case RESERVES:
        return judge_reservation(guard, call);
    case SIGNALS:
        return judge_signal(guard, arena, call);
    case REACHES:
    case BINDS:
        return judge_addresses(guard, arena, call);
    case USES_IPC:
        note_channel(guard, "shared memory, semaphores or message queues");
        return 0;
    case USES_IO_URING: /* its requests would go around the filter */
        guard->report.hint = "confined tests cannot use io_uring";
        return ENOSYS;
    default:
        return judge_file_call(guard, arena, call);
    }
}

static void answer(struct guard *guard, struct aps_arena *arena, const struct call *call)
{
    guard->stand_in = NULL;
    int error = judge(guard, arena, call);
    if (!guard->stand_in)
        listener_answer(&guard->listener, error);
    else if (!listener_open_instead(&guard->listener, guard->stand_in, call->open_flags))
        listener_answer(&guard->listener, refuse(guard, "tried to open %s for writing",
                                                 shown_path(guard, call->path)));
}

void guard_serve(struct guard *guard, short poll_events)
{
    struct aps_arena arena = {0};
    struct call call;
    if (poll_events & POLLIN && listener_receive(&guard->listener, &arena, &call))
        answer(guard, &arena, &call);
    else if (poll_events & POLLHUP)
        aps_close(&guard->listener.descriptor);
    aps_arena_release(&arena);

    if (aps_now() < guard->next_sample)
        return;
    unsigned long start = (unsigned long)clock(); /* a busy machine would stretch the wall time */
    sample_usage(guard);
    touch_journal(guard->confinement);
    int64_t cost = (int64_t)((unsigned long)clock() - start) * (APS_SECOND / CLOCKS_PER_SEC);
    guard->next_sample = aps_now() + aps_later(SAMPLE_INTERVAL, 10 * cost);
}

void guard_release(struct guard *guard)
{
    aps_close(&guard->listener.descriptor);
    guard->worker = 0;
    remove_strays(guard, true);
}

void guard_begin(struct guard *guard, enum guard_mode mode)
{
    guard->has_run_mutants &= guard->worker != 0;
    if (mode == GUARD_CLOSING && !guard->has_run_mutants)
        mode = GUARD_LEARNING;
    guard->has_run_mutants |= mode != GUARD_LEARNING;
    if (mode != GUARD_LEARNING)
        settle_learnt_files(guard->confinement);
    aps_arena_release(&guard->arena);
    guard->mode = mode;
    guard->report = (struct guard_report){0};
    guard->disk = (struct disk_use){0};
    guard->stand_ins = (struct known_files){0};
    guard->listener.missed_call = false;
    guard->next_sample = aps_now() + SAMPLE_INTERVAL;
}

struct guard_report guard_end(struct guard *guard)
{
    if (is_learning(guard) && guard->worker)
        sample_usage(guard);
    check_stand_ins(guard);
    remove_strays(guard, !guard->worker);
    guard->next_sample = APS_NEVER;
    guard->is_over_disk = false;
    guard->report.was_disturbed = guard->listener.missed_call;
    if (guard->report.was_disturbed && !guard->report.hint)
        guard->report.hint = "while tests are confined, a signal whose handler lacks SA_RESTART "
                             "can interrupt a call such as open()";
    return guard->report;
}
