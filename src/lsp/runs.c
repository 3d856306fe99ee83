#include "lsp/runs.h"

#include <dirent.h>
#include <string.h>

#include "base/document.h"
#include "lsp/place.h"
#include "os/clock.h"
#include "os/files.h"
#include "os/input.h"
#include "runtime/match/catalog.h"

/* As in out/debug/tests/shop.acceptance/mutation, which CMake makes. */
enum { DEEPEST_FOLDER = 5, FILE_LIMIT_MIB = 256 };

/* Where a suite's folder, or a work directory, has them. */
static const char *const NAMES[] = {APS_CATALOG_NAME, "metadata/survivors.json",
                                    "metadata/source-survivors.json"};

/* Make's. They are watched before they exist, so that the first run shows at once. */
static const char *const USUAL_FOLDERS[] = {"build/acceptance", "build/acceptance-mutation"};

bool renew_stamp(struct stamp *stamp, const char *path)
{
    struct stamp before = *stamp;
    struct stat status;
    *stamp = (struct stamp){0};
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
        *stamp = (struct stamp){aps_change_time(&status), status.st_size, status.st_ino};
    return before.inode != stamp->inode || before.size != stamp->size ||
           before.changed != stamp->changed;
}

/* Many entries name the same few files. */
struct path_cache {
    const char *folder;
    struct aps_map known;
};

static const char *read_path(struct path_cache *cache, struct aps_node node)
{
    struct aps_arena *arena = node.document->arena;
    const char *written = aps_node_string(node);
    const char **path = APS_MAP_ENTRY(arena, &cache->known, written, const char *);
    if (!*path)
        *path = canonical_path(arena, cache->folder, written);
    return *path;
}

static enum aps_kind_ read_kind(struct aps_node node)
{
    static const enum aps_kind_ kinds[] = {APS_STEP_, APS_EXPR_, APS_REGEX_, APS_TYPE_};
    const char *name = aps_node_string(node);
    for (size_t i = 0; i < APS_COUNT(kinds); i++)
        if (strcmp(name, aps_catalog_kind(kinds[i])) == 0)
            return kinds[i];
    aps_node_fault(&node, "is no kind of definition");
    return APS_STEP_;
}

static void read_catalog(const struct aps_node *root, void *result)
{
    struct run_file *file = result;
    struct aps_arena *arena = &file->arena;
    struct built_suite *suite = APS_NEW(arena, struct built_suite, 1);
    struct path_cache paths = {.folder = aps_node_string(aps_required(root, "folder"))};
    APS_EACH (item, aps_required(root, "features"))
        aps_strings_add(arena, &suite->features, read_path(&paths, item));
    aps_sort(suite->features.items, suite->features.count, sizeof(char *), aps_compare_strings);

    struct aps_entry_ *newest = NULL;
    APS_EACH (item, aps_required(root, "definitions")) {
        struct aps_entry_ *entry = APS_NEW(arena, struct aps_entry_, 1);
        entry->next = newest;
        entry->kind = read_kind(aps_required(&item, "kind"));
        entry->text = aps_node_string(aps_required(&item, "text"));
        entry->detail = aps_node_string(aps_optional(&item, "pattern"));
        entry->file = aps_node_string(aps_required(&item, "file"));
        entry->line = aps_node_int(aps_required(&item, "line"));
        aps_strings_add(arena, &suite->handler_paths,
                        read_path(&paths, aps_required(&item, "file")));
        newest = entry;
    }
    if (root->document->faulty)
        return;
    if (aps_registry_open(&suite->registry, arena, newest))
        file->suite = suite;
    else
        aps_registry_close(&suite->registry);
}

static void read_survivors(const struct aps_node *root, void *result)
{
    struct run_file *file = result;
    struct path_cache paths = {.folder = aps_node_string(aps_required(root, "folder"))};
    APS_EACH (item, aps_required(root, "survivors")) {
        const char *path = read_path(&paths, aps_required(&item, "path"));
        struct survivor survivor = {
            .at = {aps_node_int(aps_required(&item, "line")),
                   aps_node_int(aps_required(&item, "column"))},
            .original = aps_node_string(aps_required(&item, "original")),
            .line_text = aps_node_string(aps_required(&item, "lineText")),
            .message = aps_node_string(aps_required(&item, "message")),
        };
        struct survivors *own =
            APS_MAP_ENTRY(&file->arena, &file->survivors, path, struct survivors);
        *APS_APPEND(&file->arena, *own) = survivor;
    }
}

static void forget(struct run_file *file)
{
    if (file->suite)
        aps_registry_close(&file->suite->registry);
    aps_arena_release(&file->arena);
    *file = (struct run_file){.path = file->path, .stamp = file->stamp};
}

static size_t count_suites(const struct runs *runs)
{
    size_t count = 0;
    for (size_t i = 0; i < runs->files.count; i++)
        count += runs->files.items[i].suite != NULL;
    return count;
}

/* Each run writes its catalog, but seldom another one. Among several, its date has a say too. */
static void read_again(struct runs *runs, struct run_file *file)
{
    struct aps_arena fresh = {0};
    struct aps_diagnostics diagnostics = {.path = file->path};
    const char *text =
        file->stamp.inode ? aps_read_text(&fresh, &diagnostics, FILE_LIMIT_MIB) : NULL;
    if (text && file->suite && strcmp(text, file->text) == 0 && count_suites(runs) == 1) {
        aps_arena_release(&fresh);
        return;
    }
    bool is_catalog = aps_ends_with(file->path, APS_CATALOG_NAME);
    runs->suites_version += is_catalog;
    forget(file);
    file->arena = fresh;
    file->text = text;
    if (text && !aps_document_read(&file->arena, text, &diagnostics,
                                   is_catalog ? read_catalog : read_survivors, file))
        forget(file);
}

bool runs_refresh(struct runs *runs)
{
    bool changed = false;
    for (size_t i = 0; i < runs->files.count; i++) {
        struct run_file *file = &runs->files.items[i];
        if (renew_stamp(&file->stamp, file->path)) {
            read_again(runs, file);
            changed = true;
        }
    }
    return changed;
}

static void watch(struct runs *runs, const char *path)
{
    for (size_t i = 0; i < runs->files.count; i++)
        if (strcmp(runs->files.items[i].path, path) == 0 ||
            aps_same_file(runs->files.items[i].path, path))
            return;
    APS_APPEND(&runs->arena, runs->files)->path = aps_copy_text(&runs->arena, path);
}

static void watch_folder(struct runs *runs, struct aps_arena *arena, const char *folder,
                         bool is_usual)
{
    for (size_t i = 0; i < APS_COUNT(NAMES); i++) {
        const char *path = aps_format(arena, "%s/%s", folder, NAMES[i]);
        if (is_usual || aps_exists(path))
            watch(runs, path);
    }
}

/* A link may lead anywhere, so only one at the top, such as "build", is followed. */
static bool may_be_folder(const struct dirent *entry, int depth)
{
    return entry->d_name[0] != '.' && entry->d_type != DT_REG &&
           (entry->d_type != DT_LNK || depth == 0);
}

static void search_folder(struct runs *runs, const char *folder, int depth, bool (*must_stop)(void))
{
    DIR *entries = must_stop && must_stop() ? NULL : opendir(folder);
    if (!entries)
        return;
    struct aps_arena arena = {0};
    watch_folder(runs, &arena, folder, false);
    for (const struct dirent *entry; depth < DEEPEST_FOLDER && (entry = readdir(entries));)
        if (may_be_folder(entry, depth))
            search_folder(runs, aps_format(&arena, "%s/%s", folder, entry->d_name), depth + 1,
                          must_stop);
    aps_arena_release(&arena);
    closedir(entries);
}

void runs_search(struct runs *runs, bool (*must_stop)(void))
{
    struct aps_arena arena = {0};
    for (size_t f = 0; f < runs->folders.count; f++) {
        const char *folder = runs->folders.items[f];
        for (size_t i = 0; i < APS_COUNT(USUAL_FOLDERS); i++)
            watch_folder(runs, &arena, aps_format(&arena, "%s/%s", folder, USUAL_FOLDERS[i]), true);
        search_folder(runs, folder, 0, must_stop);
    }
    aps_arena_release(&arena);
}

void runs_release(struct runs *runs)
{
    for (size_t i = 0; i < runs->files.count; i++)
        forget(&runs->files.items[i]);
    aps_arena_release(&runs->arena);
}

const struct built_suite *suite_for(const struct runs *runs, const char *feature_path)
{
    const struct run_file *best = NULL;
    bool best_holds = false;
    for (size_t i = 0; i < runs->files.count; i++) {
        const struct run_file *file = &runs->files.items[i];
        if (!file->suite)
            continue;
        struct aps_strings features = file->suite->features;
        bool holds = aps_search(&feature_path, features.items, features.count, sizeof(char *),
                                aps_compare_strings);
        if (!best || holds > best_holds ||
            (holds == best_holds && file->stamp.changed > best->stamp.changed)) {
            best = file;
            best_holds = holds;
        }
    }
    return best ? best->suite : NULL;
}

const char *handler_path(const struct built_suite *suite, const struct aps_definition *handler)
{
    return suite->handler_paths.items[handler->id - 1];
}

const struct aps_definition *handler_numbered(const struct built_suite *suite, size_t index)
{
    const struct aps_registry *registry = &suite->registry;
    if (index < registry->exact.count)
        return &registry->exact.items[index];
    index -= registry->exact.count;
    return index < registry->patterns.count ? &registry->patterns.items[index] : NULL;
}
