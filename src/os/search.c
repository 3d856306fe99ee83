#include "os/search.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/diagnostics.h"
#include "base/number.h"

struct identity {
    dev_t device;
    ino_t inode;
};

struct search {
    struct aps_arena *arena;
    const char *suffix; /* or else: */
    bool (*matches)(const char *path);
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

static bool is_wanted(const struct search *search, const char *path)
{
    if (search->matches)
        return search->matches(path);
    size_t length = strlen(path), ending = strlen(search->suffix);
    return length >= ending &&
           aps_span_is_any_case(aps_span_of(path + length - ending), search->suffix);
}

static bool visit(struct search *search, const char *path, bool named)
{
    bool wanted = named || is_wanted(search, path);
    struct stat status;
    if (stat(path, &status) != 0)
        return !wanted || aps_complain(path, "cannot read: %s", strerror(errno));
    if (S_ISDIR(status.st_mode))
        return !first_sight(search, &status) || visit_folder(search, path);
    if (wanted && first_sight(search, &status))
        aps_strings_add(search->arena, search->files, path);
    return true;
}

static bool visit_all(struct search search, struct aps_strings paths)
{
    struct aps_strings *files = search.files;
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

bool aps_find_files(struct aps_arena *arena, struct aps_strings paths, const char *suffix,
                    struct aps_strings *files)
{
    return visit_all((struct search){.arena = arena, .suffix = suffix, .files = files}, paths);
}

bool aps_find_matching(struct aps_arena *arena, struct aps_strings paths,
                       bool (*matches)(const char *path), struct aps_strings *files)
{
    return visit_all(
        (struct search){.arena = arena, .suffix = "", .matches = matches, .files = files}, paths);
}

void aps_add_places(struct aps_arena *arena, struct aps_places *places, const char *text)
{
    size_t first = places->count;
    char *path = aps_copy_text(arena, text), *colon;
    uint64_t line;
    while ((colon = strrchr(path, ':')) && aps_to_natural(aps_span_of(colon + 1), &line) &&
           line >= 1 && line <= INT_MAX && access(path, F_OK) != 0) {
        *APS_APPEND(arena, *places) = (struct aps_place){path, (int)line};
        *colon = '\0';
    }
    if (places->count == first)
        APS_APPEND(arena, *places)->path = path;
}

const char *aps_find_program(struct aps_arena *arena, const char *name)
{
    if (strchr(name, '/'))
        return name;
    const char *folders = getenv("PATH");
    struct aps_span rest = aps_span_of(folders ? folders : "/usr/bin:/bin");
    for (struct aps_span folder; aps_span_cut(&rest, ':', &folder);) {
        const char *path =
            aps_format(arena, "%.*s%s/%s", APS_SPAN_ARGS(folder), folder.length ? "" : ".", name);
        struct stat status;
        if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0)
            return path;
    }
    return NULL;
}
