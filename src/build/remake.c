/*
 * A header may be written by a rule of the project's, and only the compiler knows which headers are
 * read. So each build lists what it read, and acceptance.mk makes that list a prerequisite of the
 * next. When a build meets a file that was not on the list, it runs make once more for that file.
 */
#include <string.h>

#include "base/diagnostics.h"
#include "build/handover.h"
#include "build/state.h"
#include "os/files.h"

#define GOAL "acceptance-inputs"

/* No sign in it means anything to make. */
static bool is_plain(const char *path)
{
    for (const char *at = path; *at; at++)
        if (!aps_is_letter(*at) && !strchr(APS_DIGITS "_-+./@,", *at) && !(*at & 0x80))
            return false;
    return true;
}

/* Make's built-in rules would write over this file, though the project may never have asked. */
static bool has_built_in_rule(struct aps_arena *arena, const char *path)
{
    for (const char *kind = "ylw"; *kind && aps_ends_with(path, ".c"); kind++)
        if (aps_exists(aps_format(arena, "%.*s%c", (int)strlen(path) - 1, path, *kind)))
            return true;
    return false;
}

/* Absolute, and without "." and "..". Links are not followed, as with make's $(abspath). */
static const char *absolute(const struct build *build, const char *path)
{
    const char *whole = *path == '/' ? "" : build->toolchain->here;
    struct aps_span rest = aps_span_of(path);
    for (struct aps_span part; aps_span_cut(&rest, '/', &part);) {
        if (aps_span_is(part, "..") && *whole)
            whole = aps_copy(build->arena, aps_span_between(whole, strrchr(whole, '/')));
        else if (part.length && !aps_span_is(part, ".") && !aps_span_is(part, ".."))
            whole = aps_format(build->arena, "%s/%.*s", whole, APS_SPAN_ARGS(part));
    }
    return whole;
}

struct names {
    struct aps_strings list;
    struct aps_map seen;
};

static bool add_name(struct aps_arena *arena, struct names *names, const char *name)
{
    if (!aps_map_add(arena, &names->seen, name))
        return false;
    if (is_plain(name))
        aps_strings_add(arena, &names->list, name);
    return true;
}

/* Compilers leave out a leading "./". */
static bool is_source_of(const struct unit *unit, const char *path)
{
    const char *source = unit->product->source;
    return strcmp(path, aps_starts_with(source, "./") ? source + 2 : source) == 0;
}

/* Make knows a file only by the spelling in its rule, so each likely one is given. */
static struct aps_strings names_of_inputs(struct build *build, struct units units)
{
    struct names names = {0};
    for (size_t n = 0; n < units.count; n++) {
        const struct unit *unit = &units.items[n];
        for (size_t i = 0; unit->kind != GENERATED && i < unit->product->inputs.count; i++) {
            const char *path = unit->product->inputs.items[i]->path;
            bool is_made = unit->is_named && is_source_of(unit, path);
            if (is_made || toolchain_is_installed(build->toolchain, path) ||
                has_built_in_rule(build->arena, path) || !add_name(build->arena, &names, path))
                continue;
            const char *whole = absolute(build, path);
            const char *inside = aps_path_below(whole, build->toolchain->here);
            if (inside && *inside)
                add_name(build->arena, &names, inside);
            add_name(build->arena, &names, whole);
        }
    }
    return names.list;
}

/* A list is void in a copy of the project, where its absolute names would mean the original. */
static const char *heading_of_list(const struct build *build)
{
    return is_plain(build->toolchain->here) ? build->toolchain->here : ".";
}

static void load_list(struct build *build)
{
    struct aps_span rest = aps_read_file(build->arena, handover_get("INPUTS")), line;
    if (!rest.start || !aps_span_cut(&rest, '\n', &line) ||
        !aps_span_is(line, heading_of_list(build)))
        return;
    while (aps_span_cut(&rest, '\n', &line)) {
        char *name = aps_copy(build->arena, line);
        if (aps_exists(name))
            aps_map_add(build->arena, &build->made, name);
    }
}

static bool save_list(struct build *build, struct aps_strings names)
{
    struct aps_builder builder;
    FILE *out = aps_builder_open(&builder);
    fprintf(out, "%s\n", heading_of_list(build));
    for (size_t i = 0; i < names.count; i++)
        if (aps_exists(names.items[i]))
            fprintf(out, "%s\n", names.items[i]);
    return contents_update(handover_get("INPUTS"), aps_builder_close(&builder, build->arena));
}

/* An empty rule lets make pass over a missing file that it has no way to write. */
static bool run_make(struct build *build, struct aps_strings names)
{
    struct aps_builder builder;
    FILE *out = aps_builder_open(&builder);
    fputs(".PHONY: " GOAL "\n" GOAL ": ; @:\n", out);
    for (size_t i = 0; i < names.count; i++) {
        fprintf(out, GOAL ": %s\n", names.items[i]);
        if (!aps_exists(names.items[i]))
            fprintf(out, "%s:\n", names.items[i]);
    }
    const char *rules = aps_format(build->arena, "%s/inputs.mk", build->toolchain->temporary);
    const char *words[] = {"/bin/sh", "-c",
                           aps_format(build->arena, "%s -f \"$0\" " GOAL, handover_get("MAKE")),
                           rules};
    struct tool_run run = {.command = {words, APS_COUNT(words)}, .keeps_environment = true};
    if (!contents_update(rules, aps_builder_close(&builder, build->arena)))
        return false;
    run_tools(build, (struct tool_runs){&run, 1});
    fputs(run.printed ? run.printed : "", stderr);
    if (run.failure)
        aps_complain("make", "the files that the tests include cannot be brought up to date");
    return run.succeeded;
}

static bool any_input_changed(struct build *build, struct units units)
{
    for (size_t n = 0; n < units.count; n++) {
        struct files inputs = units.items[n].product->inputs;
        for (size_t i = 0; i < inputs.count; i++)
            if (contents_has_changed(&build->record.contents, inputs.items[i]))
                return true;
    }
    return false;
}

enum remade remake_inputs(struct build *build, struct units units)
{
    struct aps_strings names = names_of_inputs(build, units), unmade = {0};
    for (size_t i = 0; i < names.count; i++)
        if (aps_map_add(build->arena, &build->made, names.items[i]))
            aps_strings_add(build->arena, &unmade, names.items[i]);
    if (unmade.count && !run_make(build, unmade))
        return REMAKE_FAILED;
    if (unmade.count && any_input_changed(build, units))
        return INPUTS_CHANGED;
    return names.count == 0 || save_list(build, names) ? INPUTS_HELD : REMAKE_FAILED;
}

bool remake_begin(struct build *build)
{
    if (!handover_get("MAKE") || !handover_get("INPUTS"))
        return false;
    load_list(build);
    return true;
}
