#include "engine/workdir.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/diagnostics.h"
#include "os/events.h"
#include "os/files.h"

/*
 * After the heading, an entry is a size, a path and a NUL. The size is filled in when the run
 * ends, so that a file which someone has replaced since then is left alone.
 */
#define LEDGER_NAME ".gherkin-mutator"
#define HEADING "Files of gherkin-mutator, which its next run removes.\n"
#define SIZE_FORMAT "%15lld "

enum { SIZE_FIELD = 16, UNKNOWN_SIZE = -1, ABSENT = -2 };

static const char *full_path(const struct workdir *workdir, const char *relative)
{
    return aps_format(workdir->arena, "%s/%s", workdir->path, relative);
}

static long long size_of(const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0 || S_ISLNK(status.st_mode))
        return ABSENT;
    return S_ISDIR(status.st_mode) ? UNKNOWN_SIZE : (long long)status.st_size;
}

/* The path must be its own real path: no link or ".." may lead out of the directory. */
static void remove_leftover(const struct workdir *workdir, const char *root, const char *entry)
{
    char *path =
        aps_format(workdir->arena, "%s/%s", strcmp(root, "/") ? root : "", entry + SIZE_FIELD);
    bool is_folder = aps_ends_with(path, "/");
    path[strlen(path) - is_folder] = '\0';
    const char *real = aps_real_path(workdir->arena, path);
    long long size = strtoll(entry, NULL, 10);

    if (!real || strcmp(real, path) != 0 || (size != UNKNOWN_SIZE && size != size_of(path)))
        return;
    if (is_folder)
        rmdir(path);
    else
        unlink(path);
}

static bool clear_leftovers(struct workdir *workdir, const char *ledger_path)
{
    struct stat status;
    const char *root = workdir->real_path = aps_real_path(workdir->arena, workdir->path);
    if (!root || fstat(workdir->ledger, &status) != 0)
        return aps_complain(ledger_path, "cannot read: %s", strerror(errno));
    size_t size = (size_t)status.st_size;
    char *text = APS_NEW(workdir->arena, char, size + 1);
    if (size &&
        (read(workdir->ledger, text, size) != (ssize_t)size || !aps_starts_with(text, HEADING)))
        return aps_complain(ledger_path,
                            "the mutator did not write this file; use another --work-dir");

    struct aps_strings entries = {0};
    for (size_t at = strlen(HEADING); at < size; at += strlen(text + at) + 1)
        if (strlen(text + at) > SIZE_FIELD && at + strlen(text + at) < size)
            aps_strings_add(workdir->arena, &entries, text + at);
    while (entries.count > 0)
        remove_leftover(workdir, root, entries.items[--entries.count]);
    return true;
}

/* A write that fails part way is overwritten by the next. */
static bool append(struct workdir *workdir, const char *bytes, size_t length)
{
    errno = ENOSPC;
    if (pwrite(workdir->ledger, bytes, length, workdir->ledger_size) != (ssize_t)length)
        return false;
    workdir->ledger_size += (off_t)length;
    return true;
}

bool workdir_open(struct workdir *workdir, struct aps_arena *arena, const char *path)
{
    *workdir = (struct workdir){.arena = arena, .path = path, .ledger = -1};
    const char *ledger_path = full_path(workdir, LEDGER_NAME);
    if (aps_make_folders(path))
        workdir->ledger = open(ledger_path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (workdir->ledger < 0)
        return aps_complain(path, "cannot use the work directory: %s", strerror(errno));
    /* Some network file systems have no locks. A run there goes ahead without one. */
    if (flock(workdir->ledger, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return aps_complain(path, "the work directory is in use by another run");
    if (!clear_leftovers(workdir, ledger_path))
        return false;
    if (ftruncate(workdir->ledger, 0) == 0 && append(workdir, HEADING, strlen(HEADING)))
        return true;
    aps_complain(ledger_path, "cannot write: %s", strerror(errno));
    unlink(ledger_path); /* half a heading would pass for someone else's file */
    return false;
}

void workdir_close(struct workdir *workdir)
{
    for (size_t i = 0; i < workdir->claims.count; i++) {
        const struct claim *claim = &workdir->claims.items[i];
        const char *size =
            aps_format(workdir->arena, SIZE_FORMAT, size_of(full_path(workdir, claim->path)));
        if (pwrite(workdir->ledger, size, SIZE_FIELD, claim->entry) < 0)
            break;
    }
    aps_close(&workdir->ledger);
}

static bool enter(struct workdir *workdir, const char *relative)
{
    const char *entry =
        aps_format(workdir->arena, SIZE_FORMAT "%s", (long long)UNKNOWN_SIZE, relative);
    struct claim claim = {entry + SIZE_FIELD, workdir->ledger_size};
    if (!append(workdir, entry, strlen(entry) + 1))
        return false;
    *APS_APPEND(workdir->arena, workdir->claims) = claim;
    struct aps_span key = {relative, strlen(relative) - aps_ends_with(relative, "/")};
    aps_map_put(workdir->arena, &workdir->claimed, aps_copy(workdir->arena, key), workdir);
    return true;
}

bool workdir_owns(const struct workdir *workdir, const char *real_path)
{
    const char *relative = aps_path_below(real_path, workdir->real_path);
    return relative && aps_map_get(&workdir->claimed, aps_span_of(relative));
}

static bool claim_folder(struct workdir *workdir, struct aps_span relative)
{
    const char *name = aps_copy(workdir->arena, relative), *path = full_path(workdir, name);
    struct stat status;
    if (lstat(path, &status) != 0)
        return enter(workdir, aps_format(workdir->arena, "%s/", name)) && mkdir(path, 0777) == 0;
    errno = EEXIST;
    return S_ISDIR(status.st_mode);
}

static bool claim_file(struct workdir *workdir, const char *relative, const char *path)
{
    for (const char *slash = relative; (slash = strchr(slash, '/')); slash++)
        if (!claim_folder(workdir, aps_span_between(relative, slash)))
            return false;
    if (!aps_exists(path))
        return enter(workdir, relative);
    errno = EEXIST;
    return false;
}

const char *workdir_claim(struct workdir *workdir, const char *relative, const char **error)
{
    const char *path = full_path(workdir, relative);
    if (claim_file(workdir, relative, path))
        return path;
    *error = aps_format(workdir->arena, "cannot write %s: %s", path,
                        errno == EEXIST ? "a file that the mutator did not write is in the way; "
                                          "move it, or use another --work-dir"
                                        : strerror(errno));
    return NULL;
}

FILE *open_unnamed_file(const char *folder)
{
    struct aps_arena scratch = {0};
    char *path = aps_format(&scratch, "%s/.unnamed-XXXXXX", folder);
    int file = aps_make_folders(folder) ? mkstemp(path) : -1;
    if (file >= 0) {
        unlink(path);
        fcntl(file, F_SETFD, FD_CLOEXEC);
    }
    aps_arena_release(&scratch);
    return file < 0 ? NULL : fdopen(file, "r+");
}
