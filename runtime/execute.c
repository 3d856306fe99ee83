/*
 * Check gives us its assertions, and nothing is taken on its word: its counts go wrong when its
 * temporary file cannot grow, and it exits on errors of its own.
 */
#include "runtime/execute.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/steps.h"

/* Twice the longest message that Check formats. Past its default limit it would exit. */
enum { CHECK_MESSAGE_LIMIT = 16384 };

#define CHECK_FILE_IS_STUCK "Check's temporary file cannot grow; is the disk full?"

extern char **environ;

/* Check's tests, exit handlers and signal handlers take no argument. */
static aps_step *running;
static bool body_returned;

/* Tells a signal that the test raised from one that someone sent it. */
static void note_sender(int number, siginfo_t *info, void *context)
{
    (void)context;
    if (running && getpid() == running->process && info->si_pid != running->process)
        running->record->progress.signalled_from_outside = true;
    raise(number);
}

/* Check's own handlers for these would kill the whole process group. */
static void take_signals_back(void)
{
    struct sigaction action = {.sa_sigaction = note_sender, .sa_flags = SA_SIGINFO | SA_RESETHAND};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    signal(SIGALRM, SIG_DFL);
}

static void test_body(int iteration)
{
    (void)iteration;
    struct aps_progress *progress = &running->record->progress;
    bool first_run = progress->stage == APS_STARTING;

    take_signals_back();
    progress->stage = APS_TESTING;
    if (first_run)
        aps_run_scenario(running);
    aps_run_teardown(running);
    progress->stage = APS_BACK_IN_CHECK;
    body_returned = true;
}

static void note_result(aps_step *step, SRunner *runner)
{
    TestResult **failures = srunner_failures(runner);
    if (srunner_ntests_failed(runner) > 0 && tr_msg(failures[0]))
        aps_note_failure(step, APS_ASSERTION, tr_lfile(failures[0]), tr_lno(failures[0]),
                         tr_msg(failures[0]));
    else if (!body_returned)
        aps_note_failure(step, APS_IO, NULL, 0, CHECK_FILE_IS_STUCK);
    free(failures);
}

static void run_under_check(aps_step *step)
{
    static const TTest test = {"execution", test_body, __FILE__, __LINE__};
    Suite *suite = suite_create("acceptance");
    TCase *test_case = tcase_create("acceptance");
    tcase_add_test(test_case, &test);
    suite_add_tcase(suite, test_case);
    SRunner *runner = srunner_create(suite);
    srunner_set_fork_status(runner, CK_NOFORK);

    body_returned = false;
    srunner_run_all(runner, CK_SILENT);
    note_result(step, runner);
    /* An assertion in a process that a handler forked comes back here too. */
    if (getpid() != step->process)
        _exit(1);
    srunner_free(runner);
}

static bool temporary_file_can_grow(void)
{
    static const char block[CHECK_MESSAGE_LIMIT];
    char path[PATH_MAX];
    const char *folder = getenv("TEMP");
    snprintf(path, sizeof path, "%s/aps-probe-XXXXXX", folder ? folder : "/tmp");
    int fd = mkstemp(path);
    if (fd < 0)
        return false;
    unlink(path);
    bool grew = write(fd, block, sizeof block) == (ssize_t)sizeof block;
    close(fd);
    return grew;
}

/* An exit in the middle of a test may be Check's or our own, and must then not count as a kill. */
static void on_exit_call(void)
{
    if (!running || getpid() != running->process)
        return;
    if (aps_memory_ran_out())
        aps_note_failure(running, APS_IO, NULL, 0, "the runtime ran out of memory");
    else if (!temporary_file_can_grow())
        aps_note_failure(running, APS_IO, NULL, 0, CHECK_FILE_IS_STUCK);
    if (running->own_process)
        return;

    aps_note_failure(running, APS_EXIT, NULL, 0, "exit() was called before the execution's end");
    fprintf(stderr, "%s/example_%zu failed: %s\n", running->task->execution.scenario->name,
            running->task->execution.example_index + 1, running->record->message);
    fflush(NULL);
    _exit(1);
}

/* CK_RUN_CASE and its kin, even when empty, make Check run nothing and report success. */
static void clear_check_variables(void)
{
    struct aps_arena arena = {0};
    struct aps_strings names = {0};
    for (char **entry = environ; entry && *entry; entry++)
        if (strncmp(*entry, "CK_", 3) == 0)
            aps_strings_add(&arena, &names,
                            aps_copy(&arena, (struct aps_span){*entry, strcspn(*entry, "=")}));
    for (size_t i = 0; i < names.count; i++)
        unsetenv(names.items[i]);
    aps_arena_release(&arena);
}

/* Check makes its file in $TEMP, again after the test, which may have changed directory by then. */
void aps_execute_init(const char *temporary_folder)
{
    const char *chosen = getenv("TEMP");
    if (!chosen || chosen[0] != '/' || !temporary_file_can_grow())
        setenv("TEMP", temporary_folder, true);
    clear_check_variables();
    check_set_max_msg_size(CHECK_MESSAGE_LIMIT);
    atexit(on_exit_call);
}

void aps_execute(const struct aps_task *task, struct aps_record *record, const char *scratch_root,
                 bool own_process)
{
    aps_step step = {
        .task = task,
        .record = record,
        .scratch_root = scratch_root,
        .process = getpid(),
        .own_process = own_process,
        .after_hooks_left = task->registry->after.count,
    };
    if (task->patch)
        *task->watch.text = task->patch;

    running = &step;
    do
        run_under_check(&step);
    while (record->progress.stage != APS_STARTING && !aps_teardown_is_done(&step));
    running = NULL;

    aps_free_worlds(&step);
    aps_arena_release(&step.arena);
    record->progress.stage = APS_FINISHED;
}
