/* A catalogue is a row of fields that each end in a NUL: four for the file, then tagged groups. */
#include "source/catalogue.h"

#include <string.h>

#include "base/diagnostics.h"
#include "base/number.h"

enum { FUNCTION = 'f', MUTANT = 'm', EXEMPT_MUTANT = 'x', OBSTACLE = 'o' };

static void put_field(FILE *out, const char *text)
{
    fwrite(text, 1, strlen(text) + 1, out);
}

static void put_number(FILE *out, size_t number)
{
    fprintf(out, "%zu%c", number, '\0');
}

struct aps_span catalogue_write(struct aps_arena *arena, const struct catalogue *catalogue)
{
    struct aps_builder builder;
    FILE *out = aps_builder_open(&builder);
    put_field(out, catalogue->path);
    put_field(out, catalogue->real_path);
    put_field(out, catalogue->digest);
    put_field(out, catalogue->obstacle);
    for (size_t i = 0; i < catalogue->mutants.count; i++) {
        const struct catalogue_entry *mutant = &catalogue->mutants.items[i];
        if (i == 0 || strcmp(mutant->function, mutant[-1].function) != 0) {
            putc(FUNCTION, out);
            put_field(out, mutant->function);
        }
        putc(mutant->is_exempt ? EXEMPT_MUTANT : MUTANT, out);
        put_field(out, mutant->kind);
        put_number(out, mutant->start);
        put_number(out, mutant->end);
        put_field(out, mutant->mutated);
    }
    for (size_t i = 0; i < catalogue->obstacles.count; i++) {
        putc(OBSTACLE, out);
        put_field(out, catalogue->obstacles.items[i].cause);
        put_number(out, catalogue->obstacles.items[i].offset);
    }
    return aps_builder_take(&builder, arena);
}

struct reader {
    struct aps_span rest;
    bool is_damaged;
};

static const char *take_field(struct reader *reader)
{
    const char *field = reader->rest.start, *end = memchr(field, '\0', reader->rest.length);
    reader->is_damaged |= !end;
    if (!end)
        return "";
    reader->rest = aps_span_after(reader->rest, (size_t)(end - field) + 1);
    return field;
}

static size_t take_number(struct reader *reader)
{
    uint64_t number = 0;
    reader->is_damaged |= !aps_to_natural(aps_span_of(take_field(reader)), &number);
    return (size_t)number;
}

bool catalogue_read(struct aps_arena *arena, struct aps_span bytes, struct catalogue *catalogue)
{
    struct reader reader = {bytes, false};
    *catalogue = (struct catalogue){0};
    catalogue->path = take_field(&reader);
    catalogue->real_path = take_field(&reader);
    catalogue->digest = take_field(&reader);
    catalogue->obstacle = take_field(&reader);
    const char *function = "";
    while (reader.rest.length && !reader.is_damaged) {
        const char *field = take_field(&reader);
        if (*field == FUNCTION) {
            function = field + 1;
        } else if (*field == OBSTACLE) {
            *APS_APPEND(arena, catalogue->obstacles) =
                (struct obstacle){field + 1, take_number(&reader)};
        } else if (*field == MUTANT || *field == EXEMPT_MUTANT) {
            struct catalogue_entry *mutant = APS_APPEND(arena, catalogue->mutants);
            mutant->function = function;
            mutant->kind = field + 1;
            mutant->is_exempt = *field == EXEMPT_MUTANT;
            mutant->start = take_number(&reader);
            mutant->end = take_number(&reader);
            mutant->mutated = take_field(&reader);
        } else {
            return false;
        }
    }
    return !reader.is_damaged;
}

void note_obstacle_in_file(const char *path, const char *obstacle)
{
    aps_note(&(struct aps_diagnostics){.path = path}, APS_NOWHERE,
             "built unchanged, with no mutants: %s", obstacle);
}
