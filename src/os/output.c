#include "os/output.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/diagnostics.h"
#include "base/map.h"
#include "os/events.h"
#include "os/files.h"

enum { MOST_LINKS = 40, MOST_DRAFTS = 1000 };

/* Without SIGXFSZ, a limit on file sizes is a write error, and leaves no draft behind. */
static bool ignores_size_limit;
static struct sigaction size_limit_action;

/* Unlike realpath(), this also follows a link to a file that is not there yet. */
static const char *follow_links(struct aps_arena *arena, const char *path)
{
    char target[PATH_MAX];
    ssize_t length;
    for (int i = 0; i < MOST_LINKS && (length = readlink(path, target, sizeof target)) > 0; i++)
        path = *target == '/'
                   ? aps_format(arena, "%.*s", (int)length, target)
                   : aps_format(arena, "%s/%.*s", aps_folder_of(arena, path), (int)length, target);
    return path;
}

static bool is_same_inode(const struct stat *left, const struct stat *right)
{
    return left->st_dev == right->st_dev && left->st_ino == right->st_ino;
}

/* Its last writer may have renamed it between our open() and our lock. */
static bool claim_draft(int fd, const char *draft)
{
    struct stat opened, named;
    if (flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return false;
    return fstat(fd, &opened) == 0 && lstat(draft, &named) == 0 && is_same_inode(&opened, &named);
}

static void remove_if_abandoned(const char *draft)
{
    int fd = open(draft, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd >= 0 && claim_draft(fd, draft))
        unlink(draft);
    aps_close(&fd);
}

/*
 * A draft's name follows from its file's, so the next writer finds what a killed one left. A lock
 * tells that from the draft of a writer that is still at work.
 */
static FILE *open_draft(struct aps_output *output)
{
    const char *folder = aps_folder_of(&output->arena, output->destination);
    uint64_t hash = aps_map_hash(aps_span_of(aps_base_name(output->destination)));
    if (!aps_make_folders(folder))
        return NULL;
    for (int number = 0; number < MOST_DRAFTS; number++) {
        char *draft = aps_format(&output->arena, "%s/.draft-%" PRIx64 "-%d", folder, hash, number);
        remove_if_abandoned(draft);
        output->lock = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (output->lock < 0 && errno != EEXIST)
            return NULL;
        if (output->lock >= 0 && claim_draft(output->lock, draft)) {
            output->draft = draft;
            return fdopen(fcntl(output->lock, F_DUPFD_CLOEXEC, 0), "w");
        }
        aps_close(&output->lock);
    }
    return NULL;
}

static bool give_up(struct aps_output *output)
{
    aps_complain(output->path, "cannot write: %s", strerror(errno));
    aps_output_discard(output);
    return false;
}

bool aps_output_open(struct aps_output *output, const char *path)
{
    if (!ignores_size_limit)
        sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = SIG_IGN}, &size_limit_action);
    ignores_size_limit = true;
    *output = (struct aps_output){.path = path, .lock = -1};
    output->destination = follow_links(&output->arena, path);

    struct stat old;
    bool exists = stat(path, &old) == 0;
    output->out = exists && !S_ISREG(old.st_mode) ? fopen(path, "w") : open_draft(output);
    if (exists && output->draft)
        fchmod(output->lock, old.st_mode & 0777);
    return output->out || give_up(output);
}

void aps_output_restore_signal(void)
{
    if (ignores_size_limit)
        sigaction(SIGXFSZ, &size_limit_action, NULL);
    ignores_size_limit = false;
}

bool aps_output_commit(struct aps_output *output)
{
    bool written = aps_close_written(output->out);
    output->out = NULL;
    if (!written || (output->draft && rename(output->draft, output->destination) != 0))
        return give_up(output);
    output->draft = NULL;
    aps_output_discard(output);
    return true;
}

void aps_output_discard(struct aps_output *output)
{
    if (output->out)
        fclose(output->out);
    if (output->draft)
        unlink(output->draft);
    aps_close(&output->lock);
    aps_arena_release(&output->arena);
}

static bool is_standard_stream(const char *path)
{
    struct stat file, stream;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return false;
    return (fstat(STDOUT_FILENO, &stream) == 0 && is_same_inode(&file, &stream)) ||
           (fstat(STDERR_FILENO, &stream) == 0 && is_same_inode(&file, &stream));
}

void aps_output_withdraw(const char *path)
{
    struct aps_arena arena = {0};
    struct stat old;
    if (stat(path, &old) == 0 && S_ISREG(old.st_mode) && !is_standard_stream(path))
        unlink(follow_links(&arena, path));
    aps_arena_release(&arena);
}

/* One spelling for each file, whether it and its folders are there yet or not. */
static const char *canonical(struct aps_arena *arena, const char *path)
{
    path = follow_links(arena, path);
    const char *real = aps_real_path(arena, path), *folder = aps_folder_of(arena, path);
    if (real || errno == ELOOP || strcmp(folder, path) == 0)
        return real ? real : path;
    const char *name = basename(aps_copy_text(arena, path));
    folder = canonical(arena, folder);
    if (strcmp(name, "..") == 0)
        return aps_folder_of(arena, folder);
    return strcmp(name, ".") == 0 ? folder : aps_format(arena, "%s/%s", folder, name);
}

bool aps_outputs_are_apart(struct aps_strings paths)
{
    struct aps_arena arena = {0};
    struct aps_strings seen = {0};
    bool are_apart = true;
    for (size_t i = 0; are_apart && i < paths.count; i++) {
        const char *path = paths.items[i], *file = canonical(&arena, path);
        if (is_standard_stream(path))
            are_apart = aps_complain(path, "stdout or stderr goes to this file already");
        else if (aps_strings_have(seen, file) && strcmp(file, "/dev/null") != 0)
            are_apart = aps_complain(path, "two reports cannot share one file");
        aps_strings_add(&arena, &seen, file);
    }
    aps_arena_release(&arena);
    return are_apart;
}

bool aps_close_written(FILE *out)
{
    bool written = !ferror(out);
    return fclose(out) == 0 && written;
}

bool aps_flush_stdout(const char *command)
{
    errno = EIO;
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           aps_complain(command, "cannot write to standard output: %s", strerror(errno));
}

bool aps_spares_input(const char *path, const char *input)
{
    return !aps_same_file(path, input) ||
           aps_complain(path, "the output would replace an input file");
}
