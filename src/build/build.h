/*
 * One build plan for the suite and the mutator: it compiles sources into objects and links them
 * into a program, and does either only if the result would differ from the one it already has.
 *
 * A build folder holds those results, and a record of how each was made: the command, the compiler,
 * and the content of every file that the compiler or the linker said it read. A result is used
 * again only while all of that is the same, and no new header or library would be found before the
 * old one. Whenever something cannot be known, the file is made again.
 *
 * Failures, and whatever the compiler prints, go to stderr. Paths belong to the toolchain's arena.
 */
#ifndef APS_BUILD_BUILD_H
#define APS_BUILD_BUILD_H

#include "build/toolchain.h"
#include "os/digest.h"

struct build;

/*
 * Locks the folder until build_close(), and first waits for any other build in it. With NULL the
 * folder is the one that make shares between its targets, or else a temporary one.
 */
struct build *build_open(struct toolchain *toolchain, const char *folder, size_t at_once,
                         int64_t deadline);

/* Saves the record and unlocks the folder. Takes NULL too. */
void build_close(struct build *build);

/*
 * Plans an object for each source among `paths`, which are files and folders, and adds it to
 * `objects`. A `.o` file stands for itself. Nothing is compiled before build_compile().
 */
bool build_add_sources(struct build *build, struct aps_strings paths, struct aps_strings *objects);

/* The same for source text that we generate. `name` is a file name that ends in ".c". */
bool build_add_text(struct build *build, const char *name, const char *text,
                    struct aps_strings *objects);

/* Has `output`, which the caller wrote, removed once `source` is gone. */
void build_note_output(struct build *build, const char *output, const char *source);

/* Compiles those of the planned objects that are out of date. */
bool build_compile(struct build *build);

/* Compiles, and then links unless the program is up to date. After a failure there is none. */
bool build_link(struct build *build, struct aps_strings objects, const char *program);

/* Gives the place for a file, or NULL after a complaint. */
typedef const char *build_placer(void *context, const char *name);

/*
 * For the mutator: opens make's folder, brings the objects for `paths` up to date, and lists copies
 * of them, so that a build in another terminal cannot change the code in the middle of a run.
 */
bool build_private_objects(struct toolchain *toolchain, struct aps_strings paths,
                           build_placer *place, void *context, size_t at_once, int64_t deadline,
                           struct aps_strings *objects);

/*
 * A digest of all the code in a program of these objects: of the flags, and the content of each
 * file that the linker reads. False, with no complaint, if the linker cannot list those.
 */
bool build_code_digest(struct toolchain *toolchain, struct aps_strings objects, int64_t deadline,
                       struct aps_digest *digest);

/*
 * A digest of the project's own code, which is the same in any checkout and on any machine. It
 * covers `program`, or with NULL what the two functions above have met: sources, headers, macros
 * defined by flags, objects and libraries. Debug data is left out. False if a file cannot be read.
 */
bool build_portable_digest(struct toolchain *toolchain, const char *program, int64_t deadline,
                           struct aps_digest *digest);

#endif
