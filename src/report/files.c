#include "report/files.h"

#include <string.h>

struct file *file_at(const struct files *files, const char *path)
{
    return path ? aps_map_get(&files->by_path, aps_span_of(path)) : NULL;
}

struct files files_of(struct aps_arena *arena, const struct results *results)
{
    size_t count = results->sources.count;
    struct files files = {APS_NEW(arena, struct file, count), count, {0}};
    for (size_t i = 0; i < count; i++) {
        files.items[i] = (struct file){&results->sources.items[i], .number = i + 1};
        aps_map_put(arena, &files.by_path, files.items[i].source->path, &files.items[i]);
    }
    for (size_t i = 0; i < results->count; i++) {
        const struct result *result = &results->items[i];
        struct file *file = file_at(&files, result->mutation->source);
        if (!file)
            continue;
        *APS_APPEND(arena, file->results) = result;
        file->totals.all++;
        file->totals.of[result->status]++;
    }
    for (size_t i = 0; i < results->breakages.count; i++) {
        const struct breakage *breakage = &results->breakages.items[i];
        struct file *file = file_at(&files, breakage->source);
        if (file)
            *APS_APPEND(arena, file->breakages) = breakage;
    }
    return files;
}

int compare_paths(const char *left, const char *right)
{
    for (; *left && *right; left++, right++) {
        size_t left_digits = strspn(left, APS_DIGITS), right_digits = strspn(right, APS_DIGITS);
        if (left_digits && right_digits && left_digits != right_digits)
            return aps_compare_sizes(left_digits, right_digits);
        if (*left != *right)
            break;
    }
    return strcmp(left, right);
}
