#include "engine/files.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "generate/generate.h"
#include "ir/ir.h"
#include "os/files.h"
#include "os/output.h"

enum { MOST_KEPT_BYTES = 64 << 20, DISK_BLOCK = 4096, FOLDERS_PER_TRIAL = 2 };

/* Makes the changes one by one, writes the feature, and takes each of them back. */
static const char *ir_with(struct trial *trial, struct aps_changes changes)
{
    const struct aps_feature *feature = &trial->subject->feature;
    if (changes.count == 0)
        return aps_ir_text(&trial->arena, feature,
                           &(struct aps_diagnostics){.path = feature->source});

    const struct aps_change *change = changes.items;
    struct aps_changes rest = {changes.items + 1, changes.count - 1};
    const char *ir;
    if (change->table) {
        struct aps_table *place = &aps_site_step(feature, &change->site)->table, written = *place;
        *place = *change->table;
        ir = ir_with(trial, rest);
        *place = written;
    } else if (change->kind == APS_CHANGE_VALUE) {
        const char **place = aps_site_text(feature, &change->site), *written = *place;
        *place = change->text;
        ir = ir_with(trial, rest);
        *place = written;
    } else {
        ir = ir_with(trial, rest);
    }
    return ir;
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

bool trial_files_write(struct runner *runner, struct trial *trial, const char *folder)
{
    struct aps_arena *arena = &trial->arena;
    struct trial_files *files = &trial->files;
    const char *ir =
        trial->job.changes.count ? ir_with(trial, trial->job.changes) : trial->subject->ir_text;
    const char *name =
        aps_format(arena, "%s_test", generate_stem(arena, trial->subject->feature.source));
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
    return files->program;
}

/* The folder stays if anything else is in it. */
static void remove_with_folder(const char *path)
{
    struct aps_arena scratch = {0};
    if (path && unlink(path) == 0)
        rmdir(aps_folder_of(&scratch, path));
    aps_arena_release(&scratch);
}

void trial_files_remove(const struct trial_files *files)
{
    remove_with_folder(files->program);
    remove_with_folder(files->test_source);
    remove_with_folder(files->ir);
}

static uint64_t size_on_disk(const char *path)
{
    struct stat status;
    if (!path || stat(path, &status) != 0)
        return 0;
    return ((uint64_t)status.st_size / DISK_BLOCK + 1) * DISK_BLOCK;
}

uint64_t trial_files_size(const struct trial_files *files)
{
    return size_on_disk(files->ir) + size_on_disk(files->test_source) +
           size_on_disk(files->program) + (uint64_t)FOLDERS_PER_TRIAL * DISK_BLOCK;
}

void trial_files_trim(struct runner *runner, const struct trial_files *files)
{
    if (!files->program)
        return;
    unlink(files->program);
    uint64_t size = trial_files_size(files);
    if (runner->kept_bytes + size <= MOST_KEPT_BYTES)
        runner->kept_bytes += size;
    else
        trial_files_remove(files);
}
