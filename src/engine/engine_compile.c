/* The compile engine: each mutant is an IR, a generated test and a program of its own. */
#include "engine/files.h"
#include "engine/test_program.h"

static bool build(struct runner *runner, struct subjects subjects, size_t at_once, int64_t deadline)
{
    (void)subjects;
    return test_program_build_handlers(runner, at_once, deadline);
}

static void prepare_baseline(struct runner *runner, struct trial *trial)
{
    const char *folder = aps_format(&trial->arena, "baseline/%zu", trial->subject->number);
    if (!trial_files_write(runner, trial, folder))
        return;
    trial->subject->files = trial->files;
    trial->state = TO_BUILD;
}

/* A control, and a probe that leaves out a step, change no text and use the baseline's program. */
static void prepare(struct runner *runner, struct trial *trial)
{
    struct aps_job *job = &trial->job;
    if (trial->kind == TRIAL_BASELINE) {
        prepare_baseline(runner, trial);
    } else if (job->changes.count == 0 || job->changes.items->kind != APS_CHANGE_VALUE) {
        trial->state = TO_RUN;
    } else if (trial_files_write(runner, trial, job->id)) {
        for (size_t i = 0; i < job->changes.count; i++) {
            struct aps_change *change = &job->changes.items[i];
            change->text = NULL;
            change->table = NULL;
            change->original = change->then_only ? change->original : NULL;
        }
        trial->state = TO_BUILD;
    }
}

static struct aps_strings command(struct runner *runner, struct trial *trial, size_t worker)
{
    const char *built = trial->files.program ? trial->files.program : trial->subject->files.program;
    const char *error = NULL, *path = test_program_place(runner, built, worker, &error);
    if (path)
        return test_program_command(&trial->arena, runner->settings, path);
    trial_fail(trial, APS_IO, "%s", error);
    return (struct aps_strings){0};
}

const struct engine compile_engine = {
    .build = build,
    .prepare = prepare,
    .command = command,
    .worker_kind = &test_program_kind,
};
