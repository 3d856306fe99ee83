#include <errno.h>
#include <string.h>

#include "base/diagnostics.h"
#include "base/files.h"
#include "base/process.h"
#include "base/search.h"
#include "runner/toolchain.h"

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
