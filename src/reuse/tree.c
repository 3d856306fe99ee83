#include "reuse/tree.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/files.h"

struct walk {
    struct aps_hasher *hasher;
    const char *left_out;
    struct aps_diagnostics *diagnostics;
};

/* The folders that the walk is in, so that a loop of links ends. */
struct trail {
    struct stat status;
    const struct trail *parent;
};

static bool hash_entry(const struct walk *walk, const char *path, const struct trail *parent);

static bool cannot_read(const struct walk *walk, const char *path)
{
    walk->diagnostics->path = path;
    return aps_error(walk->diagnostics, APS_NOWHERE, "cannot read: %s", strerror(errno));
}

static int is_child(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static int in_byte_order(const struct dirent **left, const struct dirent **right)
{
    return strcmp((*left)->d_name, (*right)->d_name);
}

static bool hash_folder(const struct walk *walk, const char *path, const struct trail *trail)
{
    struct dirent **entries;
    int count = scandir(path, &entries, is_child, in_byte_order);
    if (count < 0)
        return cannot_read(walk, path);

    struct aps_arena arena = {0};
    bool readable = true;
    aps_hash_text(walk->hasher, "folder");
    for (int i = 0; i < count; i++) {
        aps_hash_text(walk->hasher, entries[i]->d_name);
        readable = readable &&
                   hash_entry(walk, aps_format(&arena, "%s/%s", path, entries[i]->d_name), trail);
        free(entries[i]);
    }
    aps_hash_text(walk->hasher, ""); /* no name is empty, so this ends the folder */
    free(entries);
    aps_arena_release(&arena);
    return readable;
}

static bool leads_back(const struct trail *trail)
{
    for (const struct trail *above = trail->parent; above; above = above->parent)
        if (above->status.st_dev == trail->status.st_dev &&
            above->status.st_ino == trail->status.st_ino)
            return true;
    return false;
}

static bool hash_entry(const struct walk *walk, const char *path, const struct trail *parent)
{
    struct trail trail = {.parent = parent};
    struct aps_digest digest;
    if (stat(path, &trail.status) != 0) {
        aps_hash_text(walk->hasher, "link to nothing");
        return (parent && (errno == ENOENT || errno == ELOOP)) || cannot_read(walk, path);
    }
    mode_t mode = trail.status.st_mode;
    if (S_ISDIR(mode) && !leads_back(&trail) && !(parent && aps_same_file(path, walk->left_out)))
        return hash_folder(walk, path, &trail);
    if (!S_ISREG(mode)) {
        aps_hash_text(walk->hasher, "not read");
        return true;
    }
    if (!aps_digest_file(path, &digest))
        return cannot_read(walk, path);
    aps_hash_text(walk->hasher, mode & S_IXUSR ? "program" : "file");
    aps_hash_text(walk->hasher, digest.hex);
    return true;
}

bool hash_tree(struct aps_hasher *hasher, const char *path, const char *left_out,
               struct aps_diagnostics *diagnostics)
{
    return hash_entry(&(struct walk){hasher, left_out, diagnostics}, path, NULL);
}

static void hash_names(struct aps_hasher *hasher, const char *folder)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, is_child, in_byte_order);
    if (count < 0)
        return;
    for (int i = 0; i < count; i++) {
        aps_hash_text(hasher, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
}

void hash_one_file(struct aps_hasher *hasher, const char *path, bool content)
{
    char text[PATH_MAX];
    ssize_t length = readlink(path, text, sizeof text);
    aps_hash_bytes(hasher, (struct aps_span){text, length < 0 ? 0 : (size_t)length});

    struct stat status;
    struct aps_digest digest;
    if (stat(path, &status) != 0)
        return;
    snprintf(text, sizeof text, "\n%o %jd", (unsigned)status.st_mode & (S_IFMT | S_IRWXU),
             S_ISREG(status.st_mode) ? (intmax_t)status.st_size : 0);
    aps_hash_text(hasher, text);
    if (content && S_ISDIR(status.st_mode))
        hash_names(hasher, path);
    if (content && S_ISREG(status.st_mode) && aps_digest_file(path, &digest))
        aps_hash_text(hasher, digest.hex);
}
