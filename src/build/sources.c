/* Finds the sources among the user's paths, and gives each of them an object. */
#include <string.h>

#include "base/diagnostics.h"
#include "base/json.h"
#include "build/flags.h"
#include "build/state.h"
#include "os/files.h"
#include "os/search.h"

/* The project may compile it with a rule of its own, and name the object. */
static bool has_object_for(struct aps_arena *arena, struct aps_strings files, const char *source)
{
    const char *name = aps_base_name(source);
    const char *replaced = aps_format(arena, "%.*s.o", (int)(strrchr(name, '.') - name), name);
    const char *appended = aps_format(arena, "%s.o", name);
    for (size_t i = 0; i < files.count; i++) {
        const char *object = aps_base_name(files.items[i]);
        if (strcmp(object, replaced) == 0 || strcmp(object, appended) == 0)
            return true;
    }
    return false;
}

static bool is_source(const char *path)
{
    return aps_ends_with(path, ".c") || is_cxx_source(path);
}

/* A step that is left out fails the run, but a hook would not. So that draws a warning. */
static bool find_sources(struct aps_arena *arena, struct aps_strings paths,
                         struct aps_strings *sources)
{
    struct aps_strings files = {0};
    if (!aps_find_matching(arena, paths, is_source, &files))
        return false;
    for (size_t i = 0; i < files.count; i++) {
        const char *file = files.items[i];
        if (!is_cxx_source(file) || aps_is_among_files(file, paths))
            aps_strings_add(arena, sources, file);
        else if (!has_object_for(arena, paths, file))
            aps_warn(&(struct aps_diagnostics){.path = file}, APS_NOWHERE,
                     "a folder gives only its .c files; name this one too, or it is left out");
    }
    return true;
}

static bool covers(const char *path, const char *file)
{
    if (aps_ends_with(path, "/"))
        return aps_starts_with(file, path);
    return aps_path_below(file, path);
}

/* The path that names the file most exactly decides, since one folder may lie inside another. */
static enum unit_kind kind_of(const struct build *build, const char *file, struct aps_strings paths)
{
    const char *nearest = "";
    for (size_t i = 0; i < paths.count; i++)
        if (covers(paths.items[i], file) && strlen(paths.items[i]) > strlen(nearest))
            nearest = paths.items[i];
    return aps_strings_have(build->toolchain->under_test, nearest) ? UNDER_TEST : HANDLER;
}

struct aps_strings compiler_for_unit(struct build *build, const struct unit *unit)
{
    struct aps_strings command = toolchain_compiler_for(build->toolchain, unit->product->source);
    if (unit->kind != GENERATED && !flags_have(command, "-g"))
        aps_strings_add(build->arena, &command, "-g");
    if (unit->kind == HANDLER) {
        aps_strings_extend(build->arena, &command,
                           APS_STRINGS("-isystem", build->toolchain->asserts_folder));
    }
    return command;
}

static void put_compile_command(struct aps_json *json, struct build *build, const struct unit *unit)
{
    struct aps_strings command = compiler_for_unit(build, unit);
    aps_strings_extend(build->arena, &command,
                       APS_STRINGS("-c", as_operand(build->arena, unit->product->source)));
    aps_json_open(json, NULL, '{');
    aps_json_string(json, "directory", build->toolchain->here);
    aps_json_string(json, "file", unit->product->source);
    aps_json_strings(json, "arguments", command);
    aps_json_close(json, '}');
}

void write_compile_commands(struct build *build, struct units units)
{
    struct aps_builder builder;
    struct aps_json json = {.out = aps_builder_open(&builder)};
    size_t listed = 0;
    aps_json_open(&json, NULL, '[');
    for (size_t i = 0; i < units.count; i++) {
        if (units.items[i].kind != GENERATED) {
            put_compile_command(&json, build, &units.items[i]);
            listed++;
        }
    }
    aps_json_close(&json, ']');
    const char *text = aps_builder_close(&builder, build->arena);
    if (listed)
        contents_update(aps_format(build->arena, "%s/compile_commands.json", build->folder), text);
}

static void plan(struct build *build, const char *object, const char *source, struct unit unit,
                 struct aps_strings *objects)
{
    const struct product *known = aps_map_get(&build->record.by_output, aps_span_of(object));
    if (!known || !known->used) {
        unit.product = record_product(&build->record, object, source);
        *APS_APPEND(build->arena, build->planned) = unit;
    }
    build->toolchain->links_cxx = build->toolchain->links_cxx || is_cxx_source(source);
    aps_strings_add(build->arena, objects, as_operand(build->arena, object));
}

/* A source keeps its number when others come and go, so that it is not compiled again. */
static const char *object_for(struct build *build, const char *source, size_t number)
{
    struct product *product = aps_map_get(&build->object_of_source, aps_span_of(source));
    if (product && aps_starts_with(product->output, build->folder))
        return product->output;
    for (;; number++) {
        const char *object =
            aps_format(build->arena, "%s/%zu-%s.o", build->folder, number, aps_base_name(source));
        if (!aps_map_get(&build->record.by_output, aps_span_of(object)))
            return object;
    }
}

bool build_add_sources(struct build *build, struct aps_strings paths, struct aps_strings *objects)
{
    struct aps_strings files = {0};
    if (!find_sources(build->arena, paths, &files))
        return false;
    for (size_t i = 0; i < files.count; i++) {
        const char *file = files.items[i];
        if (aps_ends_with(file, ".o"))
            aps_strings_add(build->arena, objects, as_operand(build->arena, file));
        else if (is_library(file))
            return aps_complain(file,
                                "a linker drops handlers from a library; name its .c or .o files");
        else
            plan(build, object_for(build, file, objects->count + 1), file,
                 (struct unit){.kind = kind_of(build, file, paths),
                               .is_named = aps_strings_have(paths, file)},
                 objects);
    }
    return true;
}

bool build_add_text(struct build *build, const char *name, const char *text,
                    struct aps_strings *objects)
{
    const char *source = private_file(build, name);
    plan(build, aps_format(build->arena, "%s.o", source), source, (struct unit){.kind = GENERATED},
         objects);
    return contents_update(source, text);
}

static bool copy_object(const char *object, const char *copy)
{
    struct aps_arena arena = {0};
    struct aps_span bytes = aps_read_file(&arena, object);
    bool copied = bytes.start ? contents_write(copy, bytes) : aps_complain(object, "cannot read");
    aps_arena_release(&arena);
    return copied;
}

bool build_private_objects(struct toolchain *toolchain, struct aps_strings paths,
                           build_placer *place, void *context, size_t at_once, int64_t deadline,
                           struct aps_strings *objects)
{
    struct aps_arena *arena = toolchain->arena;
    struct aps_strings shared = {0};
    struct build *build = build_open(toolchain, NULL, at_once, deadline);
    bool ok = build && build_add_sources(build, paths, &shared) && build_compile(build);
    for (size_t i = 0; ok && i < shared.count; i++) {
        const char *object = shared.items[i];
        const char *name = aps_base_name(object);
        if (aps_starts_with(object, as_operand(arena, build->folder)))
            name += strspn(name, APS_DIGITS "-");
        else
            aps_strings_add(arena, &toolchain->prebuilt, object);
        const char *copy = place(context, aps_format(arena, "%zu-%s", objects->count + 1, name));
        ok = copy && copy_object(object, copy);
        if (ok)
            aps_strings_add(arena, objects, as_operand(arena, copy));
    }
    build_close(build);
    return ok;
}
