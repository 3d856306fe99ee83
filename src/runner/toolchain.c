#include "runner/toolchain.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <wordexp.h>

#include "base/clock.h"
#include "base/diagnostics.h"
#include "base/events.h"
#include "base/files.h"
#include "base/platform.h"
#include "base/process.h"
#include "base/search.h"
#include "config.h"
#include "ir/protocol.h"
#include "runner/installation.h"

extern char **environ;

static bool add_words(struct aps_arena *arena, struct aps_strings *words, const char *name,
                      const char *text)
{
    wordexp_t split;
    if (!text || !*text)
        return true;
    if (wordexp(text, &split, 0) != 0)
        return aps_complain(name, "cannot split '%s' into words; check its quotes", text);
    for (size_t i = 0; i < split.we_wordc; i++)
        aps_strings_add(arena, words, aps_copy(arena, aps_span_of(split.we_wordv[i])));
    wordfree(&split);
    return true;
}

static bool add_variable(struct aps_arena *arena, struct aps_strings *words, const char *name)
{
    return add_words(arena, words, name, getenv(name));
}

static bool chooses_linker(struct aps_strings flags)
{
    for (size_t i = 0; i < flags.count; i++)
        if (aps_span_starts(aps_span_of(flags.items[i]), "-fuse-ld"))
            return true;
    return false;
}

/* Our prefix comes last, since it may also hold an old installed copy of the user's library. */
static bool read_flags(struct toolchain *toolchain, const char *argv0)
{
    struct aps_arena *arena = toolchain->arena;
    struct aps_strings *compiler = &toolchain->compiler, *libraries = &toolchain->libraries;
    const char *header = installed_file(arena, argv0, "include/acceptance.h");
    const char *front = installed_file(arena, argv0, "lib/libacceptance_main.a");
    const char *runtime = installed_file(arena, argv0, "lib/libacceptance.a");
    if (!header || !front || !runtime || !add_variable(arena, compiler, "CC"))
        return false;
    if (compiler->count == 0)
        aps_strings_add(arena, compiler, "cc");
    if (!add_variable(arena, compiler, "CPPFLAGS") || !add_variable(arena, compiler, "CFLAGS") ||
        !add_variable(arena, &toolchain->link_flags, "LDFLAGS") ||
        !add_variable(arena, libraries, "LDLIBS"))
        return false;

    aps_strings_add(arena, compiler, aps_format(arena, "-I%s", aps_folder_of(arena, header)));
    aps_strings_add(arena, compiler, "-pipe");
    aps_strings_add(arena, libraries, front);
    aps_strings_add(arena, libraries, runtime);
    toolchain->linker_is_chosen =
        chooses_linker(*compiler) || chooses_linker(toolchain->link_flags);
    return add_words(arena, compiler, argv0, APS_RUNTIME_CFLAGS) &&
           add_words(arena, libraries, argv0, APS_RUNTIME_LIBS);
}

/* A compiler that is killed leaves files behind, and its messages go into reports. */
static char **compiler_environment(struct aps_arena *arena, const char *temporary)
{
    struct aps_strings entries = {0};
    for (char **entry = environ; *entry; entry++)
        if (!aps_span_starts(aps_span_of(*entry), "TMPDIR=") &&
            !aps_span_starts(aps_span_of(*entry), "LC_ALL="))
            aps_strings_add(arena, &entries, *entry);
    aps_strings_add(arena, &entries, aps_format(arena, "TMPDIR=%s", temporary));
    aps_strings_add(arena, &entries, "LC_ALL=C");
    aps_strings_add(arena, &entries, NULL);
    return (char **)entries.items;
}

bool toolchain_open(struct toolchain *toolchain, struct aps_arena *arena, struct pool *pool,
                    const char *argv0)
{
    *toolchain = (struct toolchain){.arena = arena, .pool = pool};
    if (!read_flags(toolchain, argv0))
        return false;
    if (!aps_events_init())
        return aps_complain(aps_base_name(argv0), "cannot set up: %s", strerror(errno));
    signal(SIGXFSZ, SIG_IGN);
    aps_adopt_orphans();

    char *temporary = aps_format(arena, "%s/aps-run-XXXXXX", aps_temporary_root());
    if (!mkdtemp(temporary) || !(toolchain->temporary = aps_real_path(arena, temporary)))
        return aps_complain(aps_temporary_root(), "cannot make a temporary folder: %s",
                            strerror(errno));
    setenv(APS_SCRATCH_VARIABLE, toolchain->temporary, true);
    toolchain->environment = compiler_environment(arena, toolchain->temporary);
    return true;
}

void toolchain_close(struct toolchain *toolchain)
{
    if (!toolchain->temporary)
        return;
    aps_kill_orphans();
    aps_remove_tree(toolchain->temporary);
}

const char *as_operand(struct aps_arena *arena, const char *path)
{
    return path[0] == '-' || path[0] == '@' ? aps_format(arena, "./%s", path) : path;
}

static struct aps_strings compile_command(struct aps_arena *arena,
                                          const struct toolchain *toolchain, const char *source,
                                          const char *object)
{
    const char *operands[] = {"-c", as_operand(arena, source), "-o", as_operand(arena, object)};
    struct aps_strings command = {0};
    aps_strings_extend(arena, &command, toolchain->compiler);
    aps_strings_extend(arena, &command, (struct aps_strings){operands, APS_COUNT(operands)});
    return command;
}

struct aps_strings toolchain_link_command(struct aps_arena *arena,
                                          const struct toolchain *toolchain,
                                          const char *test_source, struct aps_strings objects,
                                          const char *program, const char *linker_flag)
{
    struct aps_strings command = {0};
    aps_strings_extend(arena, &command, toolchain->compiler);
    aps_strings_extend(arena, &command, toolchain->link_flags);
    if (linker_flag)
        aps_strings_add(arena, &command, linker_flag);
    if (test_source)
        aps_strings_add(arena, &command, as_operand(arena, test_source));
    aps_strings_extend(arena, &command, objects);
    aps_strings_extend(arena, &command, toolchain->libraries);
    aps_strings_add(arena, &command, "-o");
    aps_strings_add(arena, &command, as_operand(arena, program));
    return command;
}

static bool collect(const struct toolchain *toolchain, struct child *child,
                    struct aps_strings command)
{
    pool_await(toolchain->pool, child);
    fputs(aps_capture_take(&child->output, toolchain->arena), stderr);
    bool built = !child->stopping && child->status == 0;
    if (!built && !child->stopping)
        aps_complain(command.items[command.count - 1], "not built: %s %s", command.items[0],
                     aps_describe_status(toolchain->arena, child->status));
    pool_release(toolchain->pool, child);
    return built;
}

bool toolchain_run(const struct toolchain *toolchain, struct commands commands, size_t at_once,
                   int64_t deadline)
{
    struct child **children = APS_NEW(toolchain->arena, struct child *, commands.count);
    size_t started = 0;
    bool ok = true;

    for (size_t collected = 0; collected < commands.count; collected++) {
        for (; ok && started < commands.count && started - collected < at_once; started++) {
            children[started] = pool_spawn(toolchain->pool, commands.items[started],
                                           toolchain->environment, CAPTURED);
            if (children[started])
                children[started]->deadline = deadline;
            else
                ok = aps_complain(commands.items[started].items[0], "cannot run the compiler: %s",
                                  strerror(errno));
        }
        if (children[collected])
            ok = collect(toolchain, children[collected], commands.items[collected]) && ok;
    }
    return ok;
}

static bool has_object_for(struct aps_arena *arena, struct aps_strings files, const char *source)
{
    const char *name = aps_base_name(source);
    const char *object = aps_format(arena, "%.*s.o", (int)(strrchr(name, '.') - name), name);
    for (size_t i = 0; i < files.count; i++)
        if (strcmp(aps_base_name(files.items[i]), object) == 0)
            return true;
    return false;
}

/* A step that is left out fails the run, but a hook would not. */
static void warn_of_unnamed_cxx(struct aps_arena *arena, struct aps_strings paths,
                                struct aps_strings files)
{
    static const char *const suffixes[] = {".cc", ".cpp", ".cxx"};
    struct aps_strings found = {0};
    for (size_t i = 0; i < APS_COUNT(suffixes); i++)
        aps_find_files(arena, paths, suffixes[i], &found);
    for (size_t i = 0; i < found.count; i++)
        if (!aps_strings_have(paths, found.items[i]) &&
            !has_object_for(arena, files, found.items[i]))
            aps_warn(&(struct aps_diagnostics){.path = found.items[i]}, APS_NOWHERE,
                     "a folder gives only its .c files; name this one too, or it is left out");
}

bool toolchain_compile_all(const struct toolchain *toolchain, struct aps_strings paths,
                           object_placer *place, void *context, size_t at_once, int64_t deadline,
                           struct aps_strings *objects)
{
    struct aps_arena *arena = toolchain->arena;
    struct aps_strings files = {0};
    struct commands commands = {0};
    if (!aps_find_files(arena, paths, ".c", &files))
        return false;
    warn_of_unnamed_cxx(arena, paths, files);

    for (size_t i = 0; i < files.count; i++) {
        const char *file = files.items[i], *object = file;
        if (aps_ends_with(file, ".a") || aps_ends_with(file, ".so"))
            return aps_complain(file,
                                "a linker drops handlers from a library; name its .c or .o files");
        if (!aps_ends_with(file, ".o")) {
            object = place(context,
                           aps_format(arena, "%zu-%s.o", objects->count + 1, aps_base_name(file)));
            if (!object)
                return false;
            *APS_APPEND(arena, commands) = compile_command(arena, toolchain, file, object);
        }
        aps_strings_add(arena, objects, as_operand(arena, object));
    }
    return toolchain_run(toolchain, commands, at_once, deadline);
}
