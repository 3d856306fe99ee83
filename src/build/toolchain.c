#include "build/toolchain.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/diagnostics.h"
#include "build/flags.h"
#include "build/handover.h"
#include "config.h"
#include "os/events.h"
#include "os/files.h"
#include "os/installation.h"
#include "os/platform.h"
#include "protocol/protocol.h"

#define TEMPORARY_NAME "aps-run-"

/* A link to the folder that they were installed in, which may be a multiarch one. */
#define LIBRARIES "libexec/acceptance-libraries"

extern char **environ;

/* Without CXX, the C compiler's driver compiles C++ too, so that both come from one family. */
static bool read_compilers(struct toolchain *toolchain, struct aps_strings own_flags)
{
    struct aps_arena *arena = toolchain->arena;
    struct aps_strings cc = {0}, cxx = {0}, shared = {0}, c_flags = {0}, cxx_flags = {0};
    if (!flags_read(arena, &cc, "CC") || !flags_read(arena, &cxx, "CXX") ||
        !flags_read(arena, &shared, "CPPFLAGS") || !flags_read(arena, &c_flags, "CFLAGS") ||
        !flags_read(arena, &cxx_flags, "CXXFLAGS"))
        return false;
    if (cc.count == 0)
        aps_strings_add(arena, &cc, "cc");

    const struct aps_strings for_c[] = {cc, shared, c_flags, own_flags};
    const struct aps_strings for_cxx[] = {cxx.count ? cxx : cc, shared,
                                          cxx_flags.count ? cxx_flags : c_flags, own_flags};
    for (size_t i = 0; i < APS_COUNT(for_c); i++) {
        aps_strings_extend(arena, &toolchain->compiler, for_c[i]);
        aps_strings_extend(arena, &toolchain->cxx_compiler, for_cxx[i]);
    }
    toolchain->compiler = flags_without_listing(arena, toolchain->compiler);
    toolchain->cxx_compiler =
        flags_for_cxx(arena, flags_without_listing(arena, toolchain->cxx_compiler), "");
    toolchain->instrumenting = flags_that_instrument(arena, c_flags);
    toolchain->cxx_is_chosen = cxx.count > 0;
    return true;
}

/* Our prefix comes last, since it may also hold an old installed copy of the user's library. */
static bool read_flags(struct toolchain *toolchain, const char *argv0)
{
    struct aps_arena *arena = toolchain->arena;
    struct aps_strings own_flags = {0}, *libraries = &toolchain->libraries;
    const char *header = installed_file(arena, argv0, "include/acceptance.h");
    const char *front = installed_file(arena, argv0, LIBRARIES "/libacceptance_main.a");
    const char *runtime = installed_file(arena, argv0, LIBRARIES "/libacceptance.a");
    const char *asserts = installed_file(arena, argv0, "share/acceptance/asserts/assert.h");
    if (!header || !front || !runtime || !asserts)
        return false;
    toolchain->asserts_folder = aps_folder_of(arena, asserts);
    aps_strings_extend(arena, &toolchain->own_files, APS_STRINGS(front, runtime, asserts));
    aps_strings_add(arena, &toolchain->own_files,
                    aps_format(arena, "%s/acceptance", aps_folder_of(arena, header)));
    aps_strings_extend(arena, &own_flags,
                       APS_STRINGS(aps_format(arena, "-I%s", aps_folder_of(arena, header)),
                                   "-DAPS_ASSERTS_KEPT", "-pipe"));

#ifdef __ELF__
    /* Or each fork of a test program would look up the same symbols again. */
    aps_strings_add(arena, &toolchain->link_flags, "-Wl,-z,now");
#endif

    /* Our main() and assertions must win over those in a library of the user's. */
    aps_strings_add(arena, libraries, front);
    if (!flags_split(arena, &own_flags, argv0, APS_RUNTIME_CFLAGS) ||
        !read_compilers(toolchain, own_flags) ||
        !flags_read(arena, &toolchain->link_flags, "LDFLAGS") ||
        !flags_read(arena, libraries, "LDLIBS"))
        return false;
    aps_strings_extend(arena, libraries, APS_STRINGS(front, runtime));
    toolchain->linker_is_chosen = flags_have(toolchain->compiler, "-fuse-ld") ||
                                  flags_have(toolchain->cxx_compiler, "-fuse-ld") ||
                                  flags_have(toolchain->link_flags, "-fuse-ld");
    return flags_split(arena, libraries, argv0, APS_RUNTIME_LIBS);
}

/* A compiler that is killed leaves files behind, and its messages go into reports. */
static char **compiler_environment(struct aps_arena *arena, const char *temporary)
{
    struct aps_strings entries = {0};
    for (char **entry = environ; *entry; entry++)
        if (!aps_starts_with(*entry, "TMPDIR=") && !aps_starts_with(*entry, "LC_ALL="))
            aps_strings_add(arena, &entries, *entry);
    aps_strings_extend(arena, &entries,
                       APS_STRINGS(aps_format(arena, "TMPDIR=%s", temporary), "LC_ALL=C", NULL));
    return (char **)entries.items;
}

bool toolchain_open(struct toolchain *toolchain, struct aps_arena *arena, struct pool *pool,
                    const char *argv0)
{
    *toolchain = (struct toolchain){
        .arena = arena,
        .pool = pool,
        .here = aps_real_path(arena, "."),
        .shared_folder = handover_get("FOLDER"),
        .links_cxx = handover_get("LINKS_CXX"),
    };
    if (!toolchain->here)
        return aps_complain(".", "cannot find the current folder: %s", strerror(errno));
    struct aps_span sources = aps_span_of(handover_get("SOURCES") ? handover_get("SOURCES") : "");
    for (struct aps_span source; aps_span_cut(&sources, ' ', &source);)
        aps_strings_add(arena, &toolchain->under_test, aps_copy(arena, source));
    if (!read_flags(toolchain, argv0))
        return false;
    if (!aps_events_init())
        return aps_complain(aps_base_name(argv0), "cannot set up: %s", strerror(errno));
    signal(SIGXFSZ, SIG_IGN);
    aps_adopt_orphans();

    char *temporary = aps_format(arena, "%s/" TEMPORARY_NAME "XXXXXX", aps_temporary_root());
    if (!mkdtemp(temporary) || !(toolchain->temporary = aps_real_path(arena, temporary)))
        return aps_complain(aps_temporary_root(), "cannot make a temporary folder: %s",
                            strerror(errno));
    setenv(APS_SCRATCH_VARIABLE, toolchain->temporary, true);
    toolchain->environment = compiler_environment(arena, toolchain->temporary);
    return true;
}

void toolchain_fit_for_cxx(struct toolchain *toolchain, const char *answer)
{
    struct aps_arena *arena = toolchain->arena;
    toolchain->cxx_compiler = flags_for_cxx(arena, toolchain->cxx_compiler, answer);
    /* clang++ links that part of a sanitizer unasked, and clang does not. */
    static const char RUNTIME[] = "-fsanitize-link-c++-runtime";
    if (!toolchain->cxx_is_chosen && strstr(answer, "clang version ") &&
        strstr(answer, " -fsanitize=") && !aps_strings_have(toolchain->link_flags, RUNTIME))
        aps_strings_add(arena, &toolchain->link_flags, RUNTIME);
}

void toolchain_vary(struct toolchain *toolchain, const char *name, struct aps_strings flags)
{
    struct aps_arena *arena = toolchain->arena;
    aps_strings_extend(arena, &toolchain->compiler, flags);
    aps_strings_extend(arena, &toolchain->cxx_compiler, flags);
    if (toolchain->shared_folder)
        toolchain->shared_folder = aps_format(arena, "%s/.%s", toolchain->shared_folder, name);
}

bool toolchain_instrument(struct toolchain *toolchain, const char *argv0, struct aps_strings code)
{
    toolchain_vary(toolchain, "instrumented", (struct aps_strings){0});
    toolchain->under_test = code;
    toolchain->launcher = installed_file(toolchain->arena, argv0, "bin/source-mutator-cc");
    return toolchain->launcher;
}

void toolchain_divert_coverage(const struct toolchain *toolchain)
{
    const char *folder = aps_format(toolchain->arena, "%s/coverage", toolchain->temporary);
    setenv("GCOV_PREFIX", folder, true);
    setenv("LLVM_PROFILE_FILE", aps_format(toolchain->arena, "%s/%%m.profraw", folder), true);
}

void toolchain_note_temporary(struct toolchain *toolchain, const char *note)
{
    const char *left = aps_real_path(toolchain->arena, note);
    struct stat status;
    if (left && aps_starts_with(aps_base_name(left), TEMPORARY_NAME) && lstat(left, &status) == 0 &&
        status.st_uid == getuid())
        aps_remove_tree(left);
    if (lstat(note, &status) == 0 && S_ISLNK(status.st_mode))
        unlink(note);
    if (symlink(toolchain->temporary, note) == 0)
        toolchain->note = note;
}

void toolchain_close(struct toolchain *toolchain)
{
    if (!toolchain->temporary)
        return;
    aps_kill_orphans();
    aps_remove_tree(toolchain->temporary);
    if (toolchain->note)
        unlink(toolchain->note);
}

bool toolchain_is_installed(const struct toolchain *toolchain, const char *path)
{
    static const char *const folders[] = {"/usr", "/lib", "/lib64", "/opt", "/nix", "/gnu"};
    for (size_t i = 0; i < toolchain->own_files.count; i++)
        if (aps_starts_with(path, toolchain->own_files.items[i]))
            return true;
    for (size_t i = 0; i < APS_COUNT(folders); i++)
        if (aps_path_below(path, folders[i]))
            return strcmp(toolchain->here, "/") == 0 || !aps_path_below(path, toolchain->here);
    return false;
}

const char *as_operand(struct aps_arena *arena, const char *path)
{
    return path[0] == '-' || path[0] == '@' ? aps_format(arena, "./%s", path) : path;
}

bool is_cxx_source(const char *path)
{
    static const char *const suffixes[] = {".cc", ".cpp", ".cxx", ".c++", ".cp", ".C", ".CPP"};
    for (size_t i = 0; i < APS_COUNT(suffixes); i++)
        if (aps_ends_with(path, suffixes[i]))
            return true;
    return false;
}

bool is_library(const char *path)
{
    return aps_ends_with(path, ".a") || aps_ends_with(path, ".so");
}

struct aps_strings toolchain_compiler_for(const struct toolchain *toolchain, const char *source)
{
    struct aps_strings command = {0};
    aps_strings_extend(toolchain->arena, &command,
                       is_cxx_source(source) ? toolchain->cxx_compiler : toolchain->compiler);
    return command;
}

struct aps_strings toolchain_link_command(struct aps_arena *arena,
                                          const struct toolchain *toolchain,
                                          const char *test_source, struct aps_strings objects,
                                          const char *program, const char *linker_flag)
{
    bool cxx = toolchain->links_cxx;
    struct aps_strings command = {0};
    aps_strings_extend(arena, &command, cxx ? toolchain->cxx_compiler : toolchain->compiler);
    if (cxx)
        aps_strings_extend(arena, &command, toolchain->instrumenting);
    aps_strings_extend(arena, &command, toolchain->link_flags);
    if (linker_flag)
        aps_strings_add(arena, &command, linker_flag);
    if (linker_flag && test_source)
        aps_strings_add(arena, &command, "-Wl,--build-id=none"); /* it hashes the whole program */
    if (test_source && !flags_have(command, "-g"))
        aps_strings_add(arena, &command, "-Wl,-S"); /* nobody asked for a mutant's debug data */
    if (test_source && cxx) {
        /* A generated test is valid C++ too, and these flags may be wrong for C. */
        aps_strings_extend(arena, &command,
                           APS_STRINGS("-x", "c++", as_operand(arena, test_source), "-x", "none"));
    } else if (test_source) {
        aps_strings_add(arena, &command, as_operand(arena, test_source));
    }
    aps_strings_extend(arena, &command, objects);
    aps_strings_extend(arena, &command, toolchain->libraries);
    if (cxx && !toolchain->cxx_is_chosen) {
        aps_strings_extend(arena, &command, APS_STRINGS("-lstdc++", "-lm"));
    }
    aps_strings_extend(arena, &command, APS_STRINGS("-o", as_operand(arena, program)));
    return command;
}

struct child *toolchain_spawn_link(struct aps_arena *arena, const struct toolchain *toolchain,
                                   const char *test_source, struct aps_strings objects,
                                   const char *program, bool fast)
{
    const char *linker = fast && !toolchain->linker_is_chosen ? "-fuse-ld=gold" : NULL;
    struct aps_strings command =
        toolchain_link_command(arena, toolchain, test_source, objects, program, linker);
    size_t kept = 0;
    for (size_t i = 0; i < command.count; i++)
        if (!fast || !toolchain->libm_is_unused || strcmp(command.items[i], "-lm") != 0)
            command.items[kept++] = command.items[i];
    command.count = kept;
    return pool_spawn(toolchain->pool, command, toolchain->environment, CAPTURED);
}
