/* Another implementation's worker. It is sent the specification's keys, and runs whole features. */
#include <errno.h>
#include <string.h>

#include "engine/files.h"
#include "engine/test_program.h"
#include "os/files.h"

/* The unmutated IR lies as deep in the work directory as a mutant's does. */
static bool write_ir(struct runner *runner, struct trial *trial)
{
    if (trial->kind == TRIAL_CONTROL)
        return true;
    if (trial->kind == TRIAL_MUTANT)
        return trial_files_write(runner, trial, trial->job.id);
    const char *folder = aps_format(&trial->arena, "baseline-%zu", trial->subject->number);
    bool written = trial_files_write(runner, trial, folder);
    trial->subject->files = trial->files;
    return written;
}

static void prepare(struct runner *runner, struct trial *trial)
{
    if (!write_ir(runner, trial))
        return;
    struct aps_arena *arena = &trial->arena;
    const char *path = trial->files.ir ? trial->files.ir : trial->subject->files.ir;
    const char *ir = aps_real_path(arena, path), *generated = runner->settings->generated_dir;
    if (!ir) {
        trial_fail(trial, APS_IO, "cannot find %s: %s", path, strerror(errno));
        return;
    }
    const char *folder = aps_folder_of(arena, ir);
    trial->job = (struct aps_job){
        .id = trial->job.id,
        .feature_json = ir,
        .generated_dir = generated ? generated : aps_format(arena, "%s/generated", folder),
        .work_dir = folder,
        .tags = trial->job.tags, /* in case it knows of them */
        .timeout = trial->job.timeout == APS_NEVER ? 0 : trial->job.timeout,
    };
    trial->state = TO_RUN;
}

static struct aps_strings command(struct runner *runner, struct trial *trial, size_t worker)
{
    (void)worker;
    return shell_command(&trial->arena, runner->settings->worker);
}

static struct aps_span whole_line(struct child *worker, struct aps_span line)
{
    (void)worker;
    return line;
}

static const struct worker_kind foreign_kind = {
    .name = "worker",
    .grace = APS_SECOND,
    .early_exit = APS_WORKER,
    .find_answer = whole_line,
};

const struct engine foreign_engine = {
    .prepare = prepare,
    .command = command,
    .worker_kind = &foreign_kind,
    .keeps_workers = true,
};
