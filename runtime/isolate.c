#include "runtime/isolate.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/capture.h"
#include "base/clock.h"
#include "base/events.h"
#include "base/files.h"
#include "base/platform.h"
#include "base/process.h"
#include "ir/protocol.h"

void *aps_shared_memory(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

/* Executions are not in the terminal's process group, and would be stopped for reading it. */
static bool detach_stdin(void)
{
    int null = open("/dev/null", O_RDONLY);
    bool detached = null >= 0 && dup2(null, STDIN_FILENO) >= 0;
    aps_close(&null);
    return detached;
}

bool aps_isolation_init(struct aps_isolation *isolation, struct aps_arena *arena,
                        const char *program)
{
    const char *given = getenv(APS_SCRATCH_VARIABLE), *root = given ? given : aps_temporary_root();
    isolation->scratch_root = aps_real_path(arena, root);
    if (!isolation->scratch_root || access(root, W_OK | X_OK) != 0)
        return aps_complain(program, "cannot use the temporary folder %s: %s", root,
                            strerror(errno));

    isolation->record = aps_shared_memory(sizeof *isolation->record);
    if (!isolation->record || !(isolation->no_fork || (aps_events_init() && detach_stdin())))
        return aps_complain(program, "cannot set up: %s", strerror(errno));
    aps_adopt_orphans();
    aps_execute_init(isolation->scratch_root);
    aps_return_free_memory();
    return true;
}

void aps_isolation_release(struct aps_isolation *isolation)
{
    if (isolation->record)
        munmap(isolation->record, sizeof *isolation->record);
    aps_kill_orphans();
}

/* It ends with exit(), so that coverage data is written and leaks are looked for. */
_Noreturn static void become_execution(struct aps_isolation isolation, const struct aps_task *task,
                                       int output[2])
{
    setpgid(0, 0);
    aps_die_with_parent();
    aps_events_release();
    signal(SIGTTOU, SIG_IGN);
    aps_close(&isolation.job_pipe);
    aps_close(&isolation.answer_pipe);
    if (isolation.capture) {
        dup2(output[1], STDOUT_FILENO);
        dup2(output[1], STDERR_FILENO);
        aps_close(&output[0]);
        aps_close(&output[1]);
    }
    aps_execute(task, isolation.record, isolation.scratch_root, true);
    exit(0);
}

/* Waits for the process, not for the end of its output: a child of its own may hold that open. */
static enum aps_reason supervise(const struct aps_isolation *isolation, pid_t child, int *output,
                                 struct aps_capture *capture, int64_t deadline)
{
    do {
        if (aps_now() >= deadline)
            return APS_TIMEOUT;
        struct pollfd watched[3] = {{.fd = *output, .events = POLLIN},
                                    {.fd = isolation->answer_pipe}};
        if (!aps_stop_signal())
            aps_events_wait(watched, 2, deadline);
        if (aps_stop_signal() || watched[1].revents) /* nobody is left to answer to */
            return APS_INTERRUPTED;
        if (watched[0].revents)
            aps_capture_read(capture, output);
    } while (!aps_process_has_ended(child));
    return APS_NO_REASON;
}

static struct aps_ending run_forked(struct aps_arena *arena, const struct aps_isolation *isolation,
                                    const struct aps_task *task, struct aps_capture *capture,
                                    int64_t deadline)
{
    struct aps_ending ending = {.cut_note = "the run was interrupted"};
    int output[2] = {-1, -1};
    fflush(NULL);
    pid_t child = !isolation->capture || aps_open_pipe(output, 0) ? fork() : -1;
    if (child == 0)
        become_execution(*isolation, task, output);
    if (child < 0) {
        ending.cut = APS_START;
        ending.cut_note = aps_format(arena, "cannot start the execution: %s", strerror(errno));
    }
    if (child > 0) {
        setpgid(child, child);
        ending.cut = supervise(isolation, child, &output[0], capture, deadline);
        ending.status = aps_process_finish(child);
        aps_kill_orphans();
    }
    aps_close(&output[1]); /* only now, or the child's exit would wake us twice */
    aps_capture_drain(capture, &output[0]);
    return ending;
}

/* Without a pipe, output that must stay out of stdout goes to stderr. */
static void run_in_this_process(const struct aps_isolation *isolation, const struct aps_task *task)
{
    fflush(NULL);
    int kept = isolation->capture ? dup(STDOUT_FILENO) : -1;
    if (kept >= 0)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    aps_execute(task, isolation->record, isolation->scratch_root, false);
    fflush(NULL);
    if (kept >= 0)
        dup2(kept, STDOUT_FILENO);
    aps_close(&kept);
}

static void remove_scratch_dir(const struct aps_isolation *isolation)
{
    struct aps_record *record = isolation->record;
    if (!record->progress.has_scratch_dir)
        return;
    /* The test could write to the record, so the path is checked before it is trusted. */
    record->scratch_dir[sizeof record->scratch_dir - 1] = '\0';
    size_t length = strlen(isolation->scratch_root);
    if (strncmp(record->scratch_dir, isolation->scratch_root, length) == 0 &&
        aps_span_starts(aps_span_of(record->scratch_dir + length), "/aps-scratch-"))
        aps_remove_tree(record->scratch_dir);
}

struct aps_outcome aps_run_isolated(struct aps_arena *arena, const struct aps_isolation *isolation,
                                    const struct aps_task *task, int64_t deadline, int64_t limit)
{
    struct aps_capture capture = {0};
    struct aps_ending ending = {0};
    int64_t start = aps_now();

    isolation->record->progress = (struct aps_progress){0};
    if (isolation->no_fork)
        run_in_this_process(isolation, task);
    else
        ending = run_forked(arena, isolation, task, &capture, deadline);
    remove_scratch_dir(isolation);
    if (ending.cut == APS_TIMEOUT)
        ending.cut_note = aps_format(arena, "timed out after %s", aps_format_limit(arena, limit));

    struct aps_outcome outcome = aps_judge(arena, task, isolation->record, ending);
    outcome.output = aps_capture_take(&capture, arena);
    outcome.duration = aps_now() - start;
    return outcome;
}
