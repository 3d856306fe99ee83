#include "build/shadows.h"

#include <dirent.h>
#include <string.h>

#include "os/files.h"

/* Precompiled headers are all listed under this name, which no file can have. */
#define PRECOMPILED "/"

enum { LONGEST_NAME = 255 };

struct folder {
    const char *path;
    unsigned search; /* the last one that looked here */
};

/* One of the folders that hold a name. */
struct holder {
    const struct folder *folder;
    const char *name;
    struct holder *next;
};

bool is_precompiled_header(const char *path)
{
    return aps_ends_with(path, ".gch") || aps_ends_with(path, ".pch");
}

/* Some file systems ignore case. */
static struct aps_span fold_case(struct aps_span name, char buffer[LONGEST_NAME])
{
    size_t length = name.length < LONGEST_NAME ? name.length : LONGEST_NAME;
    for (size_t i = 0; i < length; i++)
        buffer[i] = (char)aps_lower(name.start[i]);
    return (struct aps_span){buffer, length};
}

static void add_name(struct listings *listings, const struct folder *folder, const char *name)
{
    struct aps_arena *arena = listings->contents->arena;
    char buffer[LONGEST_NAME];
    struct holder *holder = APS_NEW(arena, struct holder, 1);
    struct aps_span key = fold_case(aps_span_of(name), buffer);
    if (is_precompiled_header(name)) {
        holder->name = aps_copy_text(arena, name);
        key = aps_span_of(PRECOMPILED);
    }
    holder->folder = folder;
    holder->next = aps_map_get(&listings->names, key);
    aps_map_put(arena, &listings->names, aps_copy(arena, key), holder);
}

static void search_folder(struct listings *listings, struct aps_span path)
{
    struct aps_arena *arena = listings->contents->arena;
    struct folder *folder = aps_map_get(&listings->folders, path);
    if (!folder) {
        folder = APS_NEW(arena, struct folder, 1);
        folder->path = aps_copy(arena, path);
        aps_map_put(arena, &listings->folders, folder->path, folder);
        DIR *entries = opendir(folder->path);
        for (struct dirent *entry; entries && (entry = readdir(entries));)
            add_name(listings, folder, entry->d_name);
        if (entries)
            closedir(entries);
    }
    folder->search = listings->search;
}

static void add_if_present(struct contents *contents, const char *folder, const char *name,
                           struct files *found)
{
    char path[FILENAME_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    struct file *file = contents_file(contents, aps_span_of(path));
    if (contents_look(contents, file) && file->is_regular)
        *APS_APPEND(contents->arena, *found) = file;
}

static void add_holders(struct listings *listings, struct aps_span key, const char *name,
                        struct files *found)
{
    for (struct holder *holder = aps_map_get(&listings->names, key); holder; holder = holder->next)
        if (holder->folder->search == listings->search)
            add_if_present(listings->contents, holder->folder->path,
                           holder->name ? holder->name : name, found);
}

/* Which part of a path stood in the #include line is not known, so every ending of it is tried. */
static void add_endings(struct listings *listings, const char *path, struct files *found)
{
    char buffer[LONGEST_NAME];
    for (path += strspn(path, "/"); *path; path += strspn(path, "/")) {
        struct aps_span first = {path, strcspn(path, "/")};
        add_holders(listings, fold_case(first, buffer), path, found);
        path += first.length;
    }
}

static int by_path(const void *left, const void *right)
{
    return strcmp((*(struct file *const *)left)->path, (*(struct file *const *)right)->path);
}

struct files rival_headers(struct listings *listings, const struct product *product,
                           struct aps_strings search_path)
{
    listings->search++;
    search_folder(listings, aps_span_of("."));
    for (size_t i = 0; i < search_path.count; i++)
        search_folder(listings, aps_span_of(search_path.items[i]));
    /* #include "x.h" looks beside the file that says it. */
    for (size_t i = 0; i < product->inputs.count; i++) {
        const char *path = product->inputs.items[i]->path, *slash = strrchr(path, '/');
        if (slash)
            search_folder(listings, aps_span_between(path, slash));
    }

    struct files found = {0};
    for (size_t i = 0; i < product->inputs.count; i++)
        if (strcmp(product->inputs.items[i]->path, product->source) != 0)
            add_endings(listings, product->inputs.items[i]->path, &found);
    for (size_t i = 0; i < product->sought.count; i++)
        add_endings(listings, product->sought.items[i], &found);
    add_holders(listings, aps_span_of(PRECOMPILED), "", &found);
    aps_sort(found.items, found.count, sizeof(struct file *), by_path);
    return found;
}

struct files rival_libraries(struct contents *contents, const struct product *product,
                             struct aps_strings search_path)
{
    struct aps_arena *arena = contents->arena;
    struct aps_strings folders = {0}, names = {0};
    aps_strings_extend(arena, &folders, search_path);
    for (size_t i = 0; i < product->inputs.count; i++) {
        const char *path = product->inputs.items[i]->path, *name = aps_base_name(path);
        if (aps_ends_with(name, ".o") || aps_strings_have(names, name))
            continue;
        aps_strings_add(arena, &names, name);
        if (aps_ends_with(name, ".a"))
            aps_strings_add(arena, &names,
                            aps_format(arena, "%.*sso", (int)strlen(name) - 1, name));
        if (aps_ends_with(name, ".so"))
            aps_strings_add(arena, &names, aps_format(arena, "%.*sa", (int)strlen(name) - 2, name));
        const char *folder = aps_folder_of(arena, path);
        if (!aps_strings_have(folders, folder))
            aps_strings_add(arena, &folders, folder);
    }

    struct files found = {0};
    for (size_t i = 0; i < folders.count; i++)
        for (size_t j = 0; j < names.count; j++)
            add_if_present(contents, folders.items[i], names.items[j], &found);
    return found;
}
