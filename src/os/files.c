#include "os/files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 16 };

const char *aps_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *aps_folder_of(struct aps_arena *arena, const char *path)
{
    return dirname(aps_copy_text(arena, path));
}

const char *aps_real_path(struct aps_arena *arena, const char *path)
{
    char *real = realpath(path, NULL);
    const char *copy = aps_copy_text(arena, real);
    free(real);
    return copy;
}

bool aps_exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

bool aps_same_file(const char *left, const char *right)
{
    struct stat a, b;
    return stat(left, &a) == 0 && stat(right, &b) == 0 && S_ISREG(a.st_mode) &&
           a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool aps_is_among_files(const char *path, struct aps_strings files)
{
    for (size_t i = 0; i < files.count; i++)
        if (aps_same_file(path, files.items[i]))
            return true;
    return false;
}

struct aps_span aps_read_file(struct aps_arena *arena, const char *path)
{
    struct aps_span bytes = {0};
    struct stat status;
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return bytes;
    errno = EINVAL;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode)) {
        size_t size = (size_t)status.st_size;
        char *text = APS_NEW(arena, char, size + 1);
        if (read(file, text, size) == (ssize_t)size)
            bytes = (struct aps_span){text, size};
    }
    close(file);
    return bytes;
}

bool aps_make_folders(const char *path)
{
    char *partial = aps_allocated(strdup(path));
    for (char *slash = partial; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(partial, 0777);
        *slash = '/';
    }
    free(partial);
    return mkdir(path, 0777) == 0 || errno == EEXIST;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static int unlock_folder(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)walk;
    bool locked = (type == FTW_D || type == FTW_DNR) && (status->st_mode & S_IRWXU) != S_IRWXU;
    return locked && chmod(path, S_IRWXU) == 0;
}

/* Tests leave read-only folders behind, which must be unlocked before they can be emptied. */
bool aps_remove_tree(const char *path)
{
    while (nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT) != 0)
        if (nftw(path, unlock_folder, OPEN_FOLDERS, FTW_PHYS | FTW_MOUNT) != 1)
            return false;
    return true;
}

const char *aps_temporary_root(void)
{
    const char *root = getenv("TMPDIR");
    return root && *root ? root : "/tmp";
}

const char *aps_path_below(const char *path, const char *folder)
{
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    if (strncmp(path, folder, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    return path + length + (path[length] == '/');
}

bool aps_copy_file(const char *from, const char *to)
{
    struct stat status;
    FILE *in = fopen(from, "r");
    if (!in)
        return false;
    FILE *out = fstat(fileno(in), &status) == 0 ? fopen(to, "wx") : NULL;
    char bytes[BUFSIZ];
    for (size_t length = sizeof bytes; out && length == sizeof bytes;)
        fwrite(bytes, 1, length = fread(bytes, 1, sizeof bytes, in), out);
    bool is_whole = out && !ferror(in) && !ferror(out);
    fclose(in);
    return out && fclose(out) == 0 && is_whole && chmod(to, status.st_mode & 0777) == 0;
}
