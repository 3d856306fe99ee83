#include "build/contents.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/clock.h"
#include "os/files.h"
#include "os/output.h"

/* Some file systems keep times in steps of this size. */
#define COARSEST_TICK (2 * APS_SECOND)

struct file *contents_file(struct contents *contents, struct aps_span path)
{
    struct file *file = aps_map_get(&contents->by_path, path);
    if (!file) {
        file = APS_NEW(contents->arena, struct file, 1);
        file->path = aps_copy(contents->arena, path);
        aps_map_put(contents->arena, &contents->by_path, file->path, file);
    }
    return file;
}

void contents_begin_round(struct contents *contents, int clock)
{
    struct stat status;
    contents->round++;
    if (futimens(clock, NULL) == 0 && fstat(clock, &status) == 0)
        contents->began = aps_change_time(&status);
}

static const char *stamp_of(struct aps_arena *arena, const struct stat *status)
{
    return aps_format(arena, "%llx.%llx.%llx.%llx", (unsigned long long)status->st_ino,
                      (unsigned long long)status->st_size, (unsigned long long)status->st_mtime,
                      (unsigned long long)aps_change_time(status));
}

/* A file that changed in the tick that is still running can change again, and keep its stamp. */
static bool is_old(const struct contents *contents, const struct stat *status)
{
    int64_t changed = aps_change_time(status);
    return changed + (changed % APS_SECOND ? 0 : COARSEST_TICK) < contents->began;
}

bool contents_look(struct contents *contents, struct file *file)
{
    if (!file->stamp || file->seen_in_round < contents->oldest_valid_round) {
        struct stat status;
        bool exists = stat(file->path, &status) == 0;
        file->stamp = exists ? stamp_of(contents->arena, &status) : "";
        file->is_regular = exists && S_ISREG(status.st_mode);
        file->is_old = exists && is_old(contents, &status);
        file->size = exists ? status.st_size : 0;
        file->seen_in_round = contents->round;
        file->digested = false;
    }
    return *file->stamp;
}

bool contents_has_changed(struct contents *contents, struct file *file)
{
    struct stat status;
    const char *now = stat(file->path, &status) == 0 ? stamp_of(contents->arena, &status) : "";
    return !file->stamp || strcmp(file->stamp, now) != 0;
}

void contents_forget_all(struct contents *contents)
{
    contents->oldest_valid_round = ++contents->round;
}

void contents_forget(struct file *file)
{
    file->stamp = file->digest_stamp = NULL;
    file->digested = false;
}

static bool find_digest(struct contents *contents, struct file *file)
{
    if (!file->is_regular)
        return false;
    if (file->digest_stamp && strcmp(file->digest_stamp, file->stamp) == 0)
        return true;
    file->digest_stamp = NULL;
    if (!aps_digest_file(file->path, &file->digest))
        return false;
    if (file->is_old) {
        file->digest_stamp = file->stamp;
        contents->learned = true;
    }
    return true;
}

bool contents_hash(struct contents *contents, struct file *file, struct aps_hasher *hasher)
{
    contents_look(contents, file);
    file->digested = file->digested || find_digest(contents, file);
    aps_hash_text(hasher, file->path);
    aps_hash_text(hasher, file->digested ? file->digest.hex : "");
    return file->digested;
}

bool contents_held_still(struct contents *contents, struct file *file)
{
    return contents_look(contents, file) &&
           (file->is_old || file->seen_in_round < contents->round) &&
           !contents_has_changed(contents, file);
}

bool contents_write(const char *path, struct aps_span bytes)
{
    struct aps_output output;
    if (!aps_output_open(&output, path))
        return false;
    fwrite(bytes.start, 1, bytes.length, output.out);
    return aps_output_commit(&output);
}

bool contents_update(const char *path, const char *text)
{
    struct aps_arena arena = {0};
    struct aps_span old = aps_read_file(&arena, path);
    bool same = old.start && aps_span_is(old, text);
    aps_arena_release(&arena);
    return same || contents_write(path, aps_span_of(text));
}
