#include "source/code.h"

#include <errno.h>
#include <string.h>

#include "base/utf8.h"
#include "os/digest.h"
#include "os/files.h"

const struct code_unit *code_find_unit(const struct code *code, uint64_t key)
{
    for (size_t i = 0; i < code->units.count; i++)
        if (code->units.items[i].key == key)
            return &code->units.items[i];
    return NULL;
}

bool code_add_unit(struct aps_arena *arena, struct code *code, uint64_t key,
                   struct aps_span catalogue)
{
    if (code_find_unit(code, key))
        return true;
    struct code_unit *unit = APS_APPEND(arena, code->units);
    unit->key = key;
    catalogue.start = aps_copy(arena, catalogue);
    return catalogue_read(arena, catalogue, &unit->catalogue);
}

static bool has_digest(const char *path, const char *hex)
{
    struct aps_digest digest;
    return aps_digest_file(path, &digest) && strcmp(digest.hex, hex) == 0;
}

/* The compiler may have run in another folder, or the project may have been moved since. */
static const char *name_in_project(struct aps_arena *arena, const struct catalogue *catalogue)
{
    const char *given = catalogue->path, *real = catalogue->real_path;
    while (aps_starts_with(given, "./"))
        given += strlen("./");
    if (*given != '/' && aps_same_file(given, real))
        return given;
    const char *here = aps_real_path(arena, ".");
    if (here && aps_path_below(real, here))
        return aps_path_below(real, here);
    return *given != '/' && has_digest(given, catalogue->digest) ? given : real;
}

static int compare_units(const void *left, const void *right)
{
    const struct code_unit *a = left, *b = right;
    int order = strcmp(a->catalogue.real_path, b->catalogue.real_path);
    return order ? order : (a->key > b->key) - (a->key < b->key);
}

static bool read_file(struct aps_arena *arena, const struct catalogue *catalogue,
                      struct code_file *file)
{
    file->path = name_in_project(arena, catalogue);
    file->bytes = aps_read_file(arena, file->path);
    if (!file->bytes.start && !*catalogue->obstacle)
        return aps_complain(file->path, "the tests run code from it, but it cannot be read: %s",
                            strerror(errno));
    file->text = aps_utf8_repair(
        arena, aps_span_after(file->bytes, aps_byte_order_mark_length(file->bytes)));
    return true;
}

static bool is_up_to_date(const struct code_unit *unit)
{
    const struct catalogue *catalogue = &unit->catalogue;
    bool fits = strcmp(aps_digest_of(unit->file->bytes).hex, catalogue->digest) == 0;
    for (size_t i = 0; i < catalogue->mutants.count; i++) {
        const struct catalogue_entry *entry = &catalogue->mutants.items[i];
        fits = fits && entry->start <= entry->end && entry->end <= unit->file->bytes.length;
    }
    return fits || catalogue->mutants.count == 0 ||
           aps_complain(unit->file->path, "it has changed since it was compiled; build it again");
}

static bool read_files(struct aps_arena *arena, struct code *code)
{
    aps_sort(code->units.items, code->units.count, sizeof *code->units.items, compare_units);
    code->files.items = APS_NEW(arena, struct code_file, code->units.count);
    for (size_t i = 0; i < code->units.count; i++) {
        struct code_unit *unit = &code->units.items[i];
        bool is_new =
            i == 0 || strcmp(unit->catalogue.real_path, unit[-1].catalogue.real_path) != 0;
        if (is_new && !read_file(arena, &unit->catalogue, &code->files.items[code->files.count++]))
            return false;
        unit->file = &code->files.items[code->files.count - 1];
        if (!is_up_to_date(unit))
            return false;
    }
    return true;
}

struct occurrence {
    const struct code_unit *unit;
    const struct catalogue_entry *entry;
};

/* In reading order: by file and start, and the longer first. */
static int compare_occurrences(const void *left, const void *right)
{
    const struct occurrence *a = left, *b = right;
    if (a->unit->file != b->unit->file)
        return a->unit->file < b->unit->file ? -1 : 1;
    if (a->entry->start != b->entry->start)
        return aps_compare_sizes(a->entry->start, b->entry->start);
    if (a->entry->end != b->entry->end)
        return aps_compare_sizes(b->entry->end, a->entry->end);
    return strcmp(a->entry->mutated, b->entry->mutated);
}

/* It counts on from the mutant before, so that a long file is read once. */
static struct aps_position position_of(const struct code_mutant *mutant,
                                       const struct code_mutant *before)
{
    struct aps_span bytes = mutant->file->bytes;
    bool goes_on = before && before->file == mutant->file;
    struct aps_position at = goes_on ? before->at : (struct aps_position){1, 1};
    size_t from = goes_on ? before->entry->start : aps_byte_order_mark_length(bytes);

    struct aps_arena scratch = {0};
    const char *between = aps_utf8_repair(
        &scratch, aps_span_between(bytes.start + from, bytes.start + mutant->entry->start));
    struct aps_position step = aps_position_in(between, between + strlen(between));
    aps_arena_release(&scratch);
    return (struct aps_position){at.line + step.line - 1,
                                 step.line > 1 ? step.column : at.column + step.column - 1};
}

static void add_mutant(struct aps_arena *arena, struct code *code, struct occurrence occurrence)
{
    struct code_mutant *mutant = &code->mutants.items[code->mutants.count++];
    const char *bytes = occurrence.unit->file->bytes.start;
    mutant->file = occurrence.unit->file;
    mutant->entry = occurrence.entry;
    mutant->original = aps_utf8_repair(
        arena, aps_span_between(bytes + mutant->entry->start, bytes + mutant->entry->end));
    mutant->at = position_of(mutant, code->mutants.count > 1 ? mutant - 1 : NULL);
}

bool code_list_mutants(struct aps_arena *arena, struct code *code)
{
    if (!read_files(arena, code))
        return false;
    struct aps_arena scratch = {0};
    APS_LIST(struct occurrence) all = {0};
    for (size_t i = 0; i < code->units.count; i++) {
        struct code_unit *unit = &code->units.items[i];
        unit->mutants = APS_NEW(arena, size_t, unit->catalogue.mutants.count);
        for (size_t j = 0; j < unit->catalogue.mutants.count; j++)
            *APS_APPEND(&scratch, all) =
                (struct occurrence){unit, &unit->catalogue.mutants.items[j]};
    }
    aps_sort(all.items, all.count, sizeof *all.items, compare_occurrences);

    code->mutants.items = APS_NEW(arena, struct code_mutant, all.count);
    struct code_place *places = APS_NEW(arena, struct code_place, all.count);
    for (size_t i = 0; i < all.count; i++) {
        const struct code_unit *unit = all.items[i].unit;
        if (i == 0 || compare_occurrences(&all.items[i - 1], &all.items[i]) != 0)
            add_mutant(arena, code, all.items[i]);
        struct code_mutant *mutant = &code->mutants.items[code->mutants.count - 1];
        unsigned number = (unsigned)(all.items[i].entry - unit->catalogue.mutants.items);
        places[i] = (struct code_place){unit->key, number, mutant->places};
        mutant->places = &places[i];
        unit->mutants[number] = code->mutants.count - 1;
    }
    aps_arena_release(&scratch);
    return true;
}

/* One note for each cause, at the first site that has it. */
static void note_sites(const struct code_unit *unit)
{
    const struct obstacle *obstacles = unit->catalogue.obstacles.items;
    struct aps_span bytes = unit->file->bytes;
    struct aps_arena scratch = {0};
    struct aps_strings noted = {0};
    for (size_t i = 0; i < unit->catalogue.obstacles.count; i++) {
        if (aps_strings_have(noted, obstacles[i].cause) || obstacles[i].offset > bytes.length)
            continue;
        aps_strings_add(&scratch, &noted, obstacles[i].cause);
        size_t count = 0;
        for (size_t j = i; j < unit->catalogue.obstacles.count; j++)
            count += strcmp(obstacles[j].cause, obstacles[i].cause) == 0;
        const char *before =
            aps_utf8_repair(&scratch, (struct aps_span){bytes.start, obstacles[i].offset});
        aps_note(&(struct aps_diagnostics){.path = unit->file->path},
                 aps_position_in(before, before + strlen(before)),
                 "%zu site%s built unchanged, with no mutants: %s", count, aps_plural(count),
                 obstacles[i].cause);
    }
    aps_arena_release(&scratch);
}

void code_note_obstacles(const struct code *code, const struct code_file *file)
{
    const struct code_unit *unit = code->units.items;
    while (unit->file != file)
        unit++;
    if (*unit->catalogue.obstacle)
        note_obstacle_in_file(file->path, unit->catalogue.obstacle);
    note_sites(unit);
}

bool in_one_function(const struct code_mutant *left, const struct code_mutant *right)
{
    return left->file == right->file && strcmp(left->entry->function, right->entry->function) == 0;
}
