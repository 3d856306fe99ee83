#include "base/search.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/diagnostics.h"

struct identity {
    dev_t device;
    ino_t inode;
};

struct search {
    struct aps_arena *arena;
    const char *suffix;
    struct aps_strings *files;
    APS_LIST(struct identity) seen;
};

static bool visit(struct search *search, const char *path, bool named);

/* Also what ends a loop of links. */
static bool first_sight(struct search *search, const struct stat *status)
{
    for (size_t i = 0; i < search->seen.count; i++)
        if (search->seen.items[i].inode == status->st_ino &&
            search->seen.items[i].device == status->st_dev)
            return false;
    *APS_APPEND(search->arena, search->seen) = (struct identity){status->st_dev, status->st_ino};
    return true;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static int by_name(const struct dirent **left, const struct dirent **right)
{
    return strcmp((*left)->d_name, (*right)->d_name);
}

static bool visit_folder(struct search *search, const char *folder)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, is_visible, by_name);
    if (count < 0)
        return aps_complain(folder, "cannot read: %s", strerror(errno));

    bool ok = true;
    const char *slash = aps_ends_with(folder, "/") ? "" : "/";
    for (int i = 0; i < count; i++) {
        char *path = aps_format(search->arena, "%s%s%s", folder, slash, entries[i]->d_name);
        ok = visit(search, path, false) && ok;
        free(entries[i]);
    }
    free(entries);
    return ok;
}

static bool visit(struct search *search, const char *path, bool named)
{
    bool wanted = named || aps_ends_with(path, search->suffix);
    struct stat status;
    if (stat(path, &status) != 0)
        return !wanted || aps_complain(path, "cannot read: %s", strerror(errno));
    if (S_ISDIR(status.st_mode))
        return !first_sight(search, &status) || visit_folder(search, path);
    if (wanted && first_sight(search, &status))
        aps_strings_add(search->arena, search->files, path);
    return true;
}

bool aps_find_files(struct aps_arena *arena, struct aps_strings paths, const char *suffix,
                    struct aps_strings *files)
{
    struct search search = {.arena = arena, .suffix = suffix, .files = files};
    bool ok = true;
    for (size_t i = 0; i < paths.count; i++) {
        size_t first = files->count;
        ok = visit(&search, paths.items[i], true) && ok;
        if (files->count > first)
            qsort(files->items + first, files->count - first, sizeof *files->items,
                  aps_compare_strings);
    }
    return ok;
}
