/* The system's compilers, with the flags that make would give them. No shell sees a path. */
#ifndef APS_BUILD_TOOLCHAIN_H
#define APS_BUILD_TOOLCHAIN_H

#include "os/pool.h"

struct toolchain {
    struct aps_arena *arena;
    struct pool *pool;
    struct aps_strings compiler;      /* CC, CPPFLAGS, CFLAGS and our own */
    struct aps_strings cxx_compiler;  /* CXX, CPPFLAGS, CXXFLAGS and our own */
    struct aps_strings instrumenting; /* those of CFLAGS that a link needs too */
    struct aps_strings link_flags, libraries;
    bool links_cxx;            /* set by a build that has a C++ source */
    bool cxx_is_chosen;        /* by the user, with CXX */
    bool linker_is_chosen;     /* by the user, with -fuse-ld */
    bool libm_is_unused;       /* as build_code_digest() has seen */
    const char *temporary;     /* a private folder, removed with all that is left in it */
    const char *note;          /* a link to it, or NULL */
    const char *shared_folder; /* where make keeps objects, or NULL */
    const char *first_errors;  /* what the first command that failed in a build printed */
    char **environment;        /* for compilers; tests get this process's own */

    const char *here;
    struct aps_strings under_test; /* of the paths to compile; the others hold handlers */
    const char *launcher;          /* goes before the compiler for those, or NULL */
    const char *asserts_folder;    /* holds the <assert.h> that handlers get */
    struct aps_strings own_files;  /* how the paths of our own headers and libraries start */

    /* The project's code that builds have met so far: sources and headers, and binaries. */
    struct aps_strings source_paths, source_digests, prebuilt;
};

/* Also prepares this process to supervise others. Reports a failure on stderr. */
bool toolchain_open(struct toolchain *toolchain, struct aps_arena *arena, struct pool *pool,
                    const char *argv0);
void toolchain_close(struct toolchain *toolchain);

/*
 * Removes the temporary folder of an earlier run that was killed, and leaves a link to this run's
 * at `note`. The caller holds a lock on the folder of `note`.
 */
void toolchain_note_temporary(struct toolchain *toolchain, const char *note);

/* `answer` is what the C++ compiler printed when it was run with -v. */
void toolchain_fit_for_cxx(struct toolchain *toolchain, const char *answer);

/* From now on, builds add `flags` to each command, and keep their objects apart under `name`. */
void toolchain_vary(struct toolchain *toolchain, const char *name, struct aps_strings flags);

/* From now on, those of a build's paths that are in `code` are compiled by source-mutator-cc. */
bool toolchain_instrument(struct toolchain *toolchain, const char *argv0, struct aps_strings code);

/* From now on, the programs that we start add nothing to the project's coverage data. */
void toolchain_divert_coverage(const struct toolchain *toolchain);

/* Whether the file belongs to the system or to us, and not to the project. */
bool toolchain_is_installed(const struct toolchain *toolchain, const char *path);

/* The compiler and its flags, in a list that may be appended to. */
struct aps_strings toolchain_compiler_for(const struct toolchain *toolchain, const char *source);

/* `test_source` is NULL if there are only objects, and `linker_flag` for the default linker. */
struct aps_strings toolchain_link_command(struct aps_arena *arena,
                                          const struct toolchain *toolchain,
                                          const char *test_source, struct aps_strings objects,
                                          const char *program, const char *linker_flag);

/*
 * Starts to compile one generated test and link it. Linking is most of that, so `fast` picks a
 * quicker linker, which may be missing, unless the user chose one. It also leaves out an unused
 * libm, which Check asks for, and which takes long to read. Returns NULL with errno set.
 */
struct child *toolchain_spawn_link(struct aps_arena *arena, const struct toolchain *toolchain,
                                   const char *test_source, struct aps_strings objects,
                                   const char *program, bool fast);

/* Keeps a path that starts with a dash from being read as an option. */
const char *as_operand(struct aps_arena *arena, const char *path);

bool is_cxx_source(const char *path);
bool is_library(const char *path);

#endif
