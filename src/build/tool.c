/*
 * Tells one compiler from another. Asked with -v, a compiler names its version, the programs that
 * it runs, the flags that they really get and the folders that it searches, even from behind a
 * wrapper. That answer, and the files that it names, are its identity. The answer is kept, and the
 * question is asked again when one of those files, a folder on PATH or the environment changes.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "build/state.h"
#include "os/files.h"
#include "os/search.h"

/* Programs above this size are known by their stamp, since reading them takes too long. */
enum { LARGEST_READ = 256 * 1024 };

#define SEPARATORS " \t\n\"'=,@"

extern char **environ;

/* These change what a compiler makes, and its answer need not show it. */
static const char *const TELLING_VARIABLES[] = {
    "CPATH",   "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH",
    "SDKROOT", "LD_RUN_PATH",    "SOURCE_DATE_EPOCH",
};

/* These differ from one make command to the next, and mean nothing to a compiler. */
static const char *const IDLE_VARIABLES[] = {
    "MAKE",  "MFLAGS=",   "_=",   "OLDPWD=",       "SHLVL=",
    "TAGS=", "FEATURES=", "APS_", "MUTATE_FLAGS=", "ACCEPTANCE_",
};

static const char *const HELPERS[] = {"as", "ld", "ld.bfd", "ld.gold", "ld.lld", "ld.mold"};

static void hash_environment(struct aps_hasher *hasher)
{
    for (char **entry = environ; *entry; entry++) {
        bool idle = false;
        for (size_t i = 0; i < APS_COUNT(IDLE_VARIABLES); i++)
            idle = idle || aps_starts_with(*entry, IDLE_VARIABLES[i]);
        if (!idle)
            aps_hash_text(hasher, *entry);
    }
    struct utsname machine;
    if (uname(&machine) == 0)
        aps_hash_text(hasher, machine.nodename);
}

/* The temporary folder has a new name in every run. */
static const char *without_temporary(const struct build *build, const char *text)
{
    const char *temporary = build->toolchain->temporary;
    for (const char *at; (at = strstr(text, temporary));) {
        size_t length = strlen(temporary) + strcspn(at + strlen(temporary), SEPARATORS);
        text = aps_splice(build->arena, text, (struct aps_span){at, length}, "");
    }
    return text;
}

static void hash_files(struct build *build, struct files files, bool folders_too,
                       struct aps_hasher *hasher)
{
    struct contents *contents = &build->record.contents;
    for (size_t i = 0; i < files.count; i++) {
        struct file *file = files.items[i];
        contents_look(contents, file);
        if (file->is_regular && file->size <= LARGEST_READ)
            contents_hash(contents, file, hasher);
        else if (file->is_regular || folders_too)
            aps_hash_text(hasher, file->stamp);
    }
}

static struct aps_digest key_of_question(struct build *build, const struct tool_run *run,
                                         const char *answer)
{
    struct aps_hasher hasher = {0};
    for (size_t i = 0; i < run->command.count; i++)
        aps_hash_text(&hasher, without_temporary(build, run->command.items[i]));
    hash_environment(&hasher);
    hash_files(build, run->product->inputs, true, &hasher);
    aps_hash_text(&hasher, answer);
    return aps_hash_result(&hasher);
}

static void add_file(struct build *build, struct product *product, struct aps_span path)
{
    struct file *file = contents_file(&build->record.contents, path);
    if (contents_look(&build->record.contents, file) && file->is_regular &&
        !aps_span_starts(path, build->toolchain->temporary))
        *APS_APPEND(build->arena, product->inputs) = file;
}

static void add_named_files(struct build *build, struct product *product, const char *text)
{
    for (text += strspn(text, SEPARATORS); *text; text += strspn(text, SEPARATORS)) {
        struct aps_span word = {text, strcspn(text, SEPARATORS)};
        if (memchr(word.start, '/', word.length))
            add_file(build, product, word);
        text += word.length;
    }
}

/* As in `-T link.ld`, `@flags` and `-Wl,--version-script=names`. */
static void add_files_in_flag(struct build *build, struct product *product, const char *flag)
{
    for (; flag; flag = strpbrk(flag, "=,@")) {
        flag += strspn(flag, "=,@");
        add_file(build, product, (struct aps_span){flag, strcspn(flag, ",")});
    }
}

static void add_program(struct build *build, struct product *product, const char *name)
{
    const char *path = *name == '-' ? NULL : aps_find_program(build->arena, name);
    if (path)
        add_file(build, product, aps_span_of(path));
}

static const char *after(const char *text, const char *label)
{
    const char *found = strstr(text, label);
    return found ? found + strlen(label) : NULL;
}

static void list_inputs(struct build *build, const struct tool_run *run)
{
    struct product *product = run->product;
    product->inputs = (struct files){0};
    for (size_t i = 0; i < run->command.count; i++) {
        add_program(build, product, run->command.items[i]);
        add_files_in_flag(build, product, run->command.items[i]);
    }
    for (size_t i = 0; i < APS_COUNT(HELPERS); i++)
        add_program(build, product, HELPERS[i]);
    const char *driver = after(run->printed, "COLLECT_GCC=");
    if (driver)
        add_program(build, product,
                    aps_copy(build->arena, (struct aps_span){driver, strcspn(driver, "\n")}));
    add_named_files(build, product, run->printed);

    const char *path = getenv("PATH");
    struct aps_span rest = aps_span_of(path ? path : "");
    for (struct aps_span folder; aps_span_cut(&rest, ':', &folder);)
        *APS_APPEND(build->arena, product->inputs) = contents_file(&build->record.contents, folder);
}

/* NULL if the compiler does not understand the question. */
static const char *answer_to(struct build *build, struct tool_run *run)
{
    struct product *product = run->product;
    const char *kept = aps_read_file(build->arena, product->output).start;
    if (kept) {
        struct aps_digest key = key_of_question(build, run, kept);
        if (aps_same_digest(&key, &product->key))
            return kept;
    }
    if (!run_tools(build, (struct tool_runs){run, 1}))
        return NULL;

    const char *answer = without_temporary(build, run->printed);
    list_inputs(build, run);
    product->key = key_of_question(build, run, answer);
    build->record.changed = true;
    return contents_update(product->output, answer) ? answer : NULL;
}

static const char *ask(struct build *build, struct tool *tool, const char *name,
                       struct aps_strings command)
{
    const char *path = aps_format(build->arena, "%s/%s.txt", build->private_folder, name);
    struct tool_run run = {.command = command, .product = record_product(&build->record, path, "")};
    const char *answer = answer_to(build, &run);
    tool->asked = true;
    if (!answer)
        return "";

    struct aps_hasher hasher = {0};
    aps_hash_text(&hasher, answer);
    aps_hash_text(&hasher, build->toolchain->here); /* debug and coverage data hold it */
    for (size_t i = 0; i < APS_COUNT(TELLING_VARIABLES); i++) {
        const char *value = getenv(TELLING_VARIABLES[i]);
        aps_hash_text(&hasher, value ? value : "");
    }
    hash_files(build, run.product->inputs, false, &hasher);
    tool->identity = aps_hash_result(&hasher);
    tool->is_gcc = strstr(answer, "\ngcc version ");
    return answer;
}

static void read_header_path(struct aps_arena *arena, struct tool *tool, const char *answer)
{
    static const char ABSENT[] = "ignoring nonexistent directory \"";
    struct aps_span rest = aps_span_of(answer);
    bool in_list = false;
    for (struct aps_span line; !tool->understood && aps_span_cut(&rest, '\n', &line);) {
        if (aps_span_starts(line, ABSENT) && line.length > strlen(ABSENT)) {
            line.length--;
            aps_strings_add(arena, &tool->search_path,
                            aps_copy(arena, aps_span_after(line, strlen(ABSENT))));
        } else if (aps_span_starts(line, "#include ")) {
            in_list = true;
        } else if (in_list && aps_span_starts(line, " ")) {
            aps_strings_add(arena, &tool->search_path, aps_copy(arena, aps_span_after(line, 1)));
        } else {
            tool->understood = aps_span_is(line, "End of search list.");
        }
    }
}

/* A wrapper may add -MMD. gcc's answer then shows that flag, and clang's what it stands for. */
static bool leaves_out_system_headers(const char *answer)
{
    return strstr(answer, " -MMD ") ||
           (strstr(answer, " -dependency-file ") && !strstr(answer, " -sys-header-deps "));
}

struct tool *tool_for_source(struct build *build, const char *source)
{
    bool is_cxx = is_cxx_source(source);
    struct tool *tool = is_cxx ? &build->cxx : &build->c;
    if (tool->asked)
        return tool;
    const char *language = is_cxx ? "c++" : "c";
    const char *unused = aps_format(build->arena, "%s/asked.i", build->toolchain->temporary);
    struct aps_strings command = toolchain_compiler_for(build->toolchain, source);
    aps_strings_extend(
        build->arena, &command,
        APS_STRINGS("-Wno-error", "-v", "-E", "-x", language, "/dev/null", "-o", unused));
    const char *answer = ask(build, tool, language, command);
    read_header_path(build->arena, tool, answer);
    if (leaves_out_system_headers(answer))
        tool->understood = false;
    if (is_cxx)
        toolchain_fit_for_cxx(build->toolchain, answer);
    return tool;
}

static void add_folder(struct aps_arena *arena, struct tool *tool, struct aps_span folder)
{
    const char *path = aps_copy(arena, folder);
    if (*path && !aps_strings_have(tool->search_path, path))
        aps_strings_add(arena, &tool->search_path, path);
}

/* The linker's command line is in the answer. A word in it is in quotes if it needs them. */
static void read_library_path(struct aps_arena *arena, struct tool *tool, const char *answer)
{
    bool folder_follows = false;
    for (const char *at = answer; *(at += strspn(at, " \n\""));) {
        bool quoted = at > answer && at[-1] == '"';
        struct aps_span word = {at, strcspn(at, quoted ? "\"" : " \n")};
        at += word.length;
        if (folder_follows)
            add_folder(arena, tool, word);
        else if (aps_span_starts(word, "-L"))
            add_folder(arena, tool, aps_span_after(word, strlen("-L")));
        else if (aps_span_starts(word, "--library-path="))
            add_folder(arena, tool, aps_span_after(word, strlen("--library-path=")));
        folder_follows = aps_span_is(word, "-L");
    }
    tool->understood = tool->search_path.count > 0;

    /* A folder that does not exist yet is left out of the answer. */
    const char *path = getenv("LIBRARY_PATH");
    struct aps_span rest = aps_span_of(path ? path : "");
    for (struct aps_span folder; aps_span_cut(&rest, ':', &folder);)
        add_folder(arena, tool, folder);
}

struct tool *tool_for_link(struct build *build)
{
    struct aps_arena *arena = build->arena;
    struct tool *tool = &build->linker;
    if (tool->asked)
        return tool;
    const char *unused = aps_format(arena, "%s/asked", build->toolchain->temporary);
    struct aps_strings whole = toolchain_link_command(arena, build->toolchain, NULL,
                                                      (struct aps_strings){0}, unused, "-###");
    /* Without the user's libraries, a change in one of them needs no new question. */
    struct aps_strings command = {0};
    for (size_t i = 0; i < whole.count; i++)
        if (whole.items[i][0] == '-' || !is_library(whole.items[i]))
            aps_strings_add(arena, &command, whole.items[i]);
    read_library_path(arena, tool, ask(build, tool, "link", command));
    for (size_t i = 0; i < command.count; i++) {
        if (strcmp(command.items[i], "-L") == 0 && i + 1 < command.count)
            add_folder(arena, tool, aps_span_of(command.items[i + 1]));
        else if (aps_starts_with(command.items[i], "-L"))
            add_folder(arena, tool, aps_span_of(command.items[i] + strlen("-L")));
    }
    return tool;
}
