/* What the files of src/build share. */
#ifndef APS_BUILD_STATE_H
#define APS_BUILD_STATE_H

#include "build/build.h"
#include "build/shadows.h"

/* What the compiler says of itself, with the user's flags, for one kind of product. */
struct tool {
    bool asked;
    bool understood; /* if not, its products are always made again */
    bool is_gcc;
    struct aps_digest identity;
    struct aps_strings search_path; /* for headers, or for libraries */
};

/* A source to compile. */
struct unit {
    struct product *product;
    enum unit_kind { HANDLER, UNDER_TEST, GENERATED } kind;
    bool is_named; /* and not found in a folder, so it is among make's prerequisites */
};

struct units {
    struct unit *items;
    size_t count;
};

struct tool_run {
    struct aps_strings command;
    struct product *product;
    struct tool *tool;
    const char *depfile;
    const char *launcher;   /* of ours, in front of the compiler; or NULL */
    bool keeps_environment; /* it is no compiler */

    bool succeeded;
    const char *printed;
    const char *failure; /* "exited with status 1"; NULL if it did not run, or we stopped it */
    struct child *child;
};

struct tool_runs {
    struct tool_run *items;
    size_t count;
};

struct build {
    struct toolchain *toolchain;
    struct aps_arena *arena;
    const char *folder, *private_folder;
    size_t at_once;
    int64_t deadline;
    int lock;

    struct record record;
    struct listings listings;
    struct tool c, cxx, linker;
    struct aps_map object_of_source;
    struct units planned;
    struct aps_map made; /* the inputs that make has brought up to date */
};

/* build.c */
const char *private_file(const struct build *build, const char *name);
struct tool_run link_program(struct build *build, struct aps_strings objects, const char *program);

/* sources.c. The compiler and its flags, less any operands. */
struct aps_strings compiler_for_unit(struct build *build, const struct unit *unit);

/* Writes compile_commands.json, for editors. */
void write_compile_commands(struct build *build, struct units units);

/* digests.c. Adds the project's files behind the product to the toolchain's lists. */
void note_sources(struct build *build, const struct product *product);

/* remake.c. False unless make started this command. */
bool remake_begin(struct build *build);

/* Has make bring up to date those of the units' inputs that it has not seen to yet. */
enum remade { INPUTS_HELD, INPUTS_CHANGED, REMAKE_FAILED };
enum remade remake_inputs(struct build *build, struct units units);

/* tool_runs.c. Runs them, some at a time, and starts no more after a failure. */
bool run_tools(struct build *build, struct tool_runs runs);

/* Passes on what the tool printed, and says if it failed. */
void report_tool_run(struct build *build, const struct tool_run *run);

/* tool.c. Both ask only once, and not at all while an earlier answer holds. */
struct tool *tool_for_source(struct build *build, const char *source);
struct tool *tool_for_link(struct build *build);

#endif
