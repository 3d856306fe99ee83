/* The three engines: a program for each mutation, one program for all, or someone else's worker. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/output.h"
#include "base/platform.h"
#include "generate/generate.h"
#include "ir/ir.h"
#include "runner/runner.h"

/* Reading the IR back is the deep copy, so the feature itself is never changed. */
static const char *mutated_ir(struct trial *trial)
{
    struct aps_diagnostics diagnostics = {.path = trial->subject->feature->source};
    const struct aps_feature *copy =
        aps_ir_read(&trial->arena, trial->subject->ir_text, &diagnostics);
    if (!copy)
        return NULL;
    *aps_site_text(copy, &trial->mutation->site) = trial->mutation->patch;
    return aps_ir_text(&trial->arena, copy, &diagnostics);
}

static const char *claim(struct runner *runner, struct trial *trial, const char *folder,
                         const char *name)
{
    const char *error = NULL;
    const char *path =
        workdir_claim(&runner->workdir, aps_format(&trial->arena, "%s/%s", folder, name), &error);
    if (!path)
        trial_fail(trial, APS_IO, "%s", error);
    return path;
}

static void write_verbatim(FILE *out, const char *text)
{
    fputs(text, out);
}

static bool write_new(struct trial *trial, const char *path, void (*write)(FILE *, const char *),
                      const char *ir)
{
    FILE *out = path ? fopen(path, "wx") : NULL;
    if (out)
        write(out, ir);
    if (out && aps_close_written(out))
        return true;
    if (path)
        trial_fail(trial, APS_IO, "cannot write %s: %s", path, strerror(errno));
    return false;
}

/* Writes <folder>/feature.json and <folder>/generated/<name>_test.c. */
static bool write_files(struct runner *runner, struct trial *trial)
{
    struct aps_arena *arena = &trial->arena;
    struct trial_files *files = &trial->files;
    const char *ir = trial->kind == MUTANT ? mutated_ir(trial) : trial->subject->ir_text;
    const char *folder = trial->kind == MUTANT
                             ? trial->job.id
                             : aps_format(arena, "baseline/%zu", trial->subject->number);
    const char *name =
        aps_format(arena, "%s_test", generate_stem(arena, trial->subject->feature->source));
    if (!ir) {
        trial_fail(trial, APS_IO, "the mutated IR cannot be written");
        return false;
    }
    files->ir = claim(runner, trial, folder, "feature.json");
    if (!write_new(trial, files->ir, write_verbatim, ir))
        return false;
    files->test_source = claim(runner, trial, folder, aps_format(arena, "generated/%s.c", name));
    if (!write_new(trial, files->test_source, generate_test, ir))
        return false;
    files->program = claim(runner, trial, folder, name);
    if (trial->kind == BASELINE)
        trial->subject->files = *files;
    return files->program;
}

static void use_baseline_files(struct trial *trial)
{
    trial->files = trial->subject->files;
    trial->state = TO_RUN;
}

static void prepare_program(struct runner *runner, struct trial *trial)
{
    if (trial->kind == CONTROL)
        use_baseline_files(trial);
    else if (write_files(runner, trial))
        trial->state = TO_BUILD;
}

static void prepare_patch(struct runner *runner, struct trial *trial)
{
    if (trial->kind == MUTANT) {
        trial->job.patch = trial->mutation->patch;
        use_baseline_files(trial);
    } else {
        prepare_program(runner, trial);
    }
}

/* Another implementation runs the whole feature. It is told the tags, in case it knows of them. */
static void prepare_foreign_job(struct runner *runner, struct trial *trial)
{
    if (trial->kind != CONTROL && !write_files(runner, trial))
        return;
    const struct trial_files *files =
        trial->kind == CONTROL ? &trial->subject->files : &trial->files;
    struct aps_arena *arena = &trial->arena;
    const char *ir = aps_real_path(arena, files->ir), *generated = runner->settings->generated_dir;
    if (!ir) {
        trial_fail(trial, APS_IO, "cannot find %s: %s", files->ir, strerror(errno));
        return;
    }
    const char *folder = aps_folder_of(arena, ir);
    trial->job = (struct aps_job){
        .id = trial->job.id,
        .feature_json = ir,
        .generated_dir = generated ? generated : aps_format(arena, "%s/generated", folder),
        .work_dir = folder,
        .tags = trial->job.tags,
        .timeout = trial->job.timeout == APS_NEVER ? 0 : trial->job.timeout,
    };
    trial->state = TO_RUN;
}

/* Only the user's own command is shell text. Our words follow it as arguments. */
static struct aps_strings shell_command(struct aps_arena *arena, const char *script)
{
    const char *words[] = {"/bin/sh", "-c", script, "sh"};
    struct aps_strings command = {0};
    aps_strings_extend(arena, &command, (struct aps_strings){words, APS_COUNT(words)});
    return command;
}

static struct aps_strings test_program_command(const struct runner *runner, struct trial *trial)
{
    struct aps_arena *arena = &trial->arena;
    const char *prefix = runner->settings->run_under;
    const char *words[] = {as_operand(arena, trial->files.program), "--worker", "--timeout",
                           aps_format_limit(arena, runner->settings->execution_limit)};
    struct aps_strings command = {0};
    if (prefix)
        command = shell_command(arena, aps_format(arena, "%s \"$@\"", prefix));
    aps_strings_extend(arena, &command, (struct aps_strings){words, APS_COUNT(words)});
    return command;
}

static struct aps_strings foreign_command(const struct runner *runner, struct trial *trial)
{
    return shell_command(&trial->arena, runner->settings->worker);
}

/*
 * Check makes two files in $TEMP for each execution, which on a disk is a quarter of its cost.
 * Other programs prefer $TMPDIR, so setting that keeps their files where they were.
 */
static void keep_check_files_in_memory(void)
{
    const char *folder = aps_memory_folder();
    if (folder && !getenv("TEMP")) {
        setenv("TMPDIR", aps_temporary_root(), false);
        setenv("TEMP", folder, false);
    }
}

const struct engine compile_engine = {
    .prepare = prepare_program,
    .worker_command = test_program_command,
    .is_ours = true,
    .builds_mutants = true,
    .linker_flag = "-fuse-ld=gold", /* linking is most of a mutant's cost */
};

const struct engine fork_engine = {
    .set_up = keep_check_files_in_memory,
    .linker_flag = "-Wl,-z,now", /* or each child would look up the same symbols again */
    .prepare = prepare_patch,
    .worker_command = test_program_command,
    .is_ours = true,
    .keeps_workers = true,
};

const struct engine foreign_engine = {
    .prepare = prepare_foreign_job,
    .worker_command = foreign_command,
    .keeps_workers = true,
};
