/* Decides which products must be made, makes them, and notes what that read. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/diagnostics.h"
#include "build/depfile.h"
#include "build/handover.h"
#include "build/state.h"
#include "os/clock.h"
#include "os/events.h"
#include "os/files.h"

#define LOCK_INTERVAL (20 * APS_MILLISECOND)
#define SILENT_WAIT (2 * APS_SECOND)

const char *private_file(const struct build *build, const char *name)
{
    return aps_format(build->arena, "%s/%s", build->private_folder, name);
}

/* A file system that has no locks is used without one. */
static bool wait_for_lock(struct build *build)
{
    int64_t time_to_tell = aps_now() + SILENT_WAIT;
    while (flock(build->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        if (aps_stop_signal() || aps_now() >= build->deadline)
            return false;
        if (aps_now() >= time_to_tell) {
            fprintf(stderr, "%s: waiting for another build, or a compiler that it left running\n",
                    build->folder);
            time_to_tell = APS_NEVER;
        }
        pool_wait(build->toolchain->pool, aps_now() + LOCK_INTERVAL);
    }
    return true;
}

/*
 * The compilers inherit the lock. If this process is killed, the next build then waits for them,
 * and none can put an old object in the place of a new one.
 */
static bool enter_folder(struct build *build)
{
    if (aps_make_folders(build->private_folder))
        build->lock = open(private_file(build, "lock"), O_RDWR | O_CREAT, 0666);
    if (build->lock >= 0 && !wait_for_lock(build))
        return false;
    if (build->lock < 0)
        return aps_complain(build->folder, "cannot use the folder: %s", strerror(errno));
    contents_begin_round(&build->record.contents, build->lock);
    return true;
}

struct build *build_open(struct toolchain *toolchain, const char *folder, size_t at_once,
                         int64_t deadline)
{
    struct aps_arena *arena = toolchain->arena;
    struct build *build = APS_NEW(arena, struct build, 1);
    if (!folder)
        folder = toolchain->shared_folder;
    *build = (struct build){
        .toolchain = toolchain,
        .arena = arena,
        .folder = folder ? folder : aps_format(arena, "%s/build", toolchain->temporary),
        .at_once = at_once,
        .deadline = deadline,
        .lock = -1,
        .record.contents.arena = arena,
        .listings.contents = &build->record.contents,
    };
    const char *jobs = handover_get("JOBS");
    size_t most = jobs ? strtoul(jobs, NULL, 10) : 0;
    if (most > 0 && most < at_once)
        build->at_once = most;
    build->private_folder = aps_format(arena, "%s/.build", build->folder);
    if (!enter_folder(build)) {
        aps_close(&build->lock);
        return NULL;
    }
    record_load(&build->record, private_file(build, "record"));
    for (size_t i = 0; i < build->record.products.count; i++) {
        struct product *product = build->record.products.items[i];
        if (aps_ends_with(product->output, ".o"))
            aps_map_put(arena, &build->object_of_source, product->source, product);
    }
    return build;
}

void build_close(struct build *build)
{
    if (!build)
        return;
    record_save(&build->record, private_file(build, "record"));
    flock(build->lock, LOCK_UN); /* also for a server that a compiler started */
    aps_close(&build->lock);
}

void build_note_output(struct build *build, const char *output, const char *source)
{
    record_product(&build->record, output, source);
}

static struct files rivals_of(struct build *build, const struct tool_run *run)
{
    if (run->tool == &build->linker)
        return rival_libraries(&build->record.contents, run->product, run->tool->search_path);
    return rival_headers(&build->listings, run->product, run->tool->search_path);
}

static struct file *output_of(struct build *build, const struct tool_run *run)
{
    return contents_file(&build->record.contents, aps_span_of(run->product->output));
}

/* Every input is looked at, even after a fault, so that a later change to it will be noticed. */
static struct aps_digest key_of(struct build *build, const struct tool_run *run,
                                struct files rivals)
{
    struct contents *contents = &build->record.contents;
    struct aps_hasher hasher = {0};
    aps_hash_text(&hasher, run->tool->identity.hex);
    for (size_t i = 0; i < run->command.count; i++)
        if (!strstr(run->command.items[i], run->depfile))
            aps_hash_text(&hasher, run->command.items[i]);

    if (run->launcher)
        contents_hash(contents, contents_file(contents, aps_span_of(run->launcher)), &hasher);

    /* Coverage notes and split debug data come with an object, and only a compiler makes them. */
    static const char *const companions[] = {"gcno", "dwo"};
    for (size_t i = 0; run->tool != &build->linker && i < APS_COUNT(companions); i++)
        if (aps_exists(record_companion(build->arena, run->product->output, companions[i])))
            aps_hash_text(&hasher, companions[i]);

    bool readable = contents_hash(contents, output_of(build, run), &hasher);
    for (size_t i = 0; i < run->product->inputs.count; i++)
        readable = contents_hash(contents, run->product->inputs.items[i], &hasher) && readable;
    for (size_t i = 0; i < rivals.count; i++) {
        if (is_precompiled_header(rivals.items[i]->path))
            contents_hash(contents, rivals.items[i], &hasher);
        else
            aps_hash_text(&hasher, rivals.items[i]->path);
    }
    return readable ? aps_hash_result(&hasher) : (struct aps_digest){""};
}

static bool is_up_to_date(struct build *build, const struct tool_run *run)
{
    if (!run->tool->understood || run->product->inputs.count == 0)
        return false;
    struct aps_digest key = key_of(build, run, rivals_of(build, run));
    return *key.hex && aps_same_digest(&key, &run->product->key);
}

static void discard_output(struct build *build, const struct tool_run *run)
{
    record_remove_output(build->arena, run->product->output);
    contents_forget(output_of(build, run));
    *run->product = (struct product){run->product->output, run->product->source, .used = true};
    build->record.changed = true;
}

/* A file that was edited while the compiler ran may have been read in either state. */
static void note_result(struct build *build, const struct tool_run *run)
{
    struct contents *contents = &build->record.contents;
    struct files rivals = rivals_of(build, run);
    struct aps_digest key = key_of(build, run, rivals);
    for (size_t i = 0; i < run->product->inputs.count; i++)
        if (!contents_held_still(contents, run->product->inputs.items[i]))
            return;
    for (size_t i = 0; i < rivals.count; i++)
        if (!contents_held_still(contents, rivals.items[i]))
            return;
    run->product->key = key;
}

static struct tool_run compiler_run(struct build *build, const struct unit *unit, size_t number)
{
    struct aps_arena *arena = build->arena;
    struct product *product = unit->product;
    struct tool *tool =
        tool_for_source(build, product->source); /* may drop flags, so it is first */
    struct tool_run run = {
        .launcher = unit->kind == UNDER_TEST ? build->toolchain->launcher : NULL,
        .product = product,
        .tool = tool,
        .depfile = aps_format(arena, "%s/%zu.d", build->toolchain->temporary, number),
    };
    if (run.launcher)
        aps_strings_add(arena, &run.command, run.launcher);
    aps_strings_extend(arena, &run.command, compiler_for_unit(build, unit));
    if (run.tool->understood)
        aps_strings_extend(arena, &run.command,
                           APS_STRINGS("-MD", "-MT", "object", "-MF", run.depfile));
    if (run.tool->is_gcc)
        aps_strings_extend(arena, &run.command,
                           APS_STRINGS("-fpch-deps", "-fno-canonical-system-headers"));
    aps_strings_extend(arena, &run.command,
                       APS_STRINGS("-c", as_operand(arena, product->source), "-o",
                                   as_operand(arena, product->output)));
    return run;
}

/*
 * A compiler stops at a missing header, and lists nothing. With -MG it goes on, and lists such a
 * header as it was written. Each place where that would be found then counts as an input.
 */
static void guess_inputs(struct build *build, const struct unit *unit,
                         const struct tool_run *failed)
{
    struct aps_arena *arena = build->arena;
    struct contents *contents = &build->record.contents;
    struct product *product = unit->product;
    struct tool_run run = {.command = compiler_for_unit(build, unit)};
    aps_strings_extend(arena, &run.command,
                       APS_STRINGS("-M", "-MG", "-MT", "object", "-MF", failed->depfile,
                                   as_operand(arena, product->source)));
    run_tools(build, (struct tool_runs){&run, 1});
    depfile_read_compiled(contents, failed->depfile, product);

    struct aps_strings folders = {0}, missing = {0};
    aps_strings_extend(arena, &folders, failed->tool->search_path);
    for (size_t i = 0; i < product->inputs.count; i++) {
        struct file *file = product->inputs.items[i];
        const char *folder = aps_folder_of(arena, file->path);
        if (!contents_look(contents, file))
            aps_strings_add(arena, &missing, file->path);
        else if (!aps_strings_have(folders, folder))
            aps_strings_add(arena, &folders, folder);
    }
    for (size_t i = 0; i < missing.count; i++) {
        for (size_t j = 0; j < folders.count; j++) {
            const char *path = aps_format(arena, "%s/%s", folders.items[j], missing.items[i]);
            struct file *file = contents_file(contents, aps_span_of(path));
            contents_look(contents, file);
            *APS_APPEND(arena, product->inputs) = file;
        }
    }
}

/* Compiles the units that are out of date, and learns what each of them reads. */
static bool compile_units(struct build *build, struct units units, bool under_make,
                          struct tool_runs *runs)
{
    struct contents *contents = &build->record.contents;
    struct units compiled = {0};
    for (size_t i = 0; i < units.count; i++) {
        struct tool_run run = compiler_run(build, &units.items[i], i);
        contents_look(contents, contents_file(contents, aps_span_of(run.product->source)));
        if (!is_up_to_date(build, &run)) {
            discard_output(build, &run);
            *APS_APPEND(build->arena, *runs) = run;
            *APS_APPEND(build->arena, compiled) = units.items[i];
        }
    }

    bool ok = run_tools(build, *runs);
    for (size_t n = 0; n < runs->count; n++) {
        const struct tool_run *run = &runs->items[n];
        if (run->succeeded && depfile_read_compiled(contents, run->depfile, run->product))
            note_result(build, run);
        unlink(run->depfile);
    }
    for (size_t i = 0; under_make && i < runs->count; i++)
        if (runs->items[i].failure)
            guess_inputs(build, &compiled.items[i], &runs->items[i]);
    return ok;
}

bool build_compile(struct build *build)
{
    struct units units = build->planned;
    build->planned = (struct units){0};
    bool under_make = remake_begin(build), ok;
    enum remade remade;
    do {
        struct tool_runs runs = {0};
        ok = compile_units(build, units, under_make, &runs);
        remade = under_make ? remake_inputs(build, units) : INPUTS_HELD;
        for (size_t i = 0; i < runs.count; i++)
            if (runs.items[i].succeeded || remade != INPUTS_CHANGED)
                report_tool_run(build, &runs.items[i]);
        if (remade == INPUTS_CHANGED) {
            contents_forget_all(&build->record.contents);
            build->listings = (struct listings){.contents = &build->record.contents};
        }
    } while (remade == INPUTS_CHANGED);

    write_compile_commands(build, units);
    for (size_t i = 0; i < units.count; i++)
        if (units.items[i].kind != GENERATED)
            note_sources(build, units.items[i].product);
    return ok && remade == INPUTS_HELD;
}

/* A source among the libraries is compiled by the link, and the linker does not list it. */
static bool names_source(struct aps_strings words)
{
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (*word != '-' && (is_cxx_source(word) || aps_ends_with(word, ".c") ||
                             aps_ends_with(word, ".s") || aps_ends_with(word, ".S")))
            return true;
    }
    return false;
}

struct tool_run link_program(struct build *build, struct aps_strings objects, const char *program)
{
    struct aps_arena *arena = build->arena;
    struct toolchain *toolchain = build->toolchain;
    struct contents *contents = &build->record.contents;
    struct tool_run run = {
        .product = record_product(&build->record, program, ""),
        .tool = tool_for_link(build),
        .depfile = aps_format(arena, "%s/link.d", toolchain->temporary),
    };
    const char *listing = aps_format(arena, "-Wl,--dependency-file=%s", run.depfile);
    run.command = toolchain_link_command(arena, toolchain, NULL, objects, program, listing);
    for (size_t i = 0; i < objects.count; i++)
        contents_look(contents, contents_file(contents, aps_span_of(objects.items[i])));
    run.succeeded = is_up_to_date(build, &run);
    if (run.succeeded)
        return run;

    discard_output(build, &run);
    bool can_list = run.tool->understood && !strchr(run.depfile, ',') &&
                    !names_source(toolchain->libraries) && !names_source(toolchain->link_flags);
    if (can_list && run_tools(build, (struct tool_runs){&run, 1})) {
        if (depfile_read_linked(contents, run.depfile, toolchain->temporary, run.product))
            note_result(build, &run);
    } else if (!can_list || (run.printed && strstr(run.printed, "dependency-file"))) {
        run = (struct tool_run){
            toolchain_link_command(arena, toolchain, NULL, objects, program, NULL),
            .product = run.product};
        run_tools(build, (struct tool_runs){&run, 1});
    }
    return run;
}

bool build_link(struct build *build, struct aps_strings objects, const char *program)
{
    struct tool_run run = {0};
    if (build_compile(build))
        run = link_program(build, objects, program);
    report_tool_run(build, &run);
    if (!run.succeeded)
        unlink(program);
    return run.succeeded;
}
