#include "source/launcher.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/diagnostics.h"
#include "os/digest.h"
#include "os/events.h"
#include "os/files.h"
#include "os/output.h"
#include "os/pool.h"
#include "os/usage.h"
#include "source/command.h"
#include "source/instrument.h"

enum { ATTEMPTS_BY_LINE = 2, ATTEMPTS = 4, NOT_FOUND = 127, BY_SIGNAL = 128 };

struct source_file {
    struct unit unit;
    const char *copy;
    struct aps_strings headers;
    size_t word; /* its place in the command */
};

struct launch {
    struct aps_arena arena;
    struct pool pool;
    struct aps_strings arguments;
    struct compiler_command command;
    bool is_compiled_by_check;
    size_t source_count;
    const char *folder;                 /* for the copies; removed at the end */
    APS_LIST(struct source_file) files; /* of the code under test */
    const char *errors;                 /* of the last command */
};

static int cannot_run(struct aps_strings words)
{
    aps_complain(LAUNCHER, "cannot run %s: %s", words.items[0], strerror(errno));
    return NOT_FOUND;
}

static int become_compiler(struct aps_strings arguments)
{
    execvp(arguments.items[0], (char *const *)arguments.items);
    return cannot_run(arguments);
}

static int run(struct launch *launch, struct aps_strings words, enum child_streams streams)
{
    launch->errors = "";
    if (aps_stop_signal())
        return BY_SIGNAL + aps_stop_signal();
    struct child *child = pool_spawn(&launch->pool, words, NULL, streams);
    if (!child)
        return cannot_run(words);
    pool_await(&launch->pool, child);
    int status = child->status;
    launch->errors = aps_capture_take(&child->output, &launch->arena);
    pool_release(&launch->pool, child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : BY_SIGNAL + WTERMSIG(status);
}

static struct aps_strings words_of(struct launch *launch, unsigned roles)
{
    struct aps_strings words = {0};
    command_pick(&launch->arena, &launch->command, roles, &words);
    return words;
}

/* Without -c and -o, gcc would give the dependency file another name. */
static int check_sources(struct launch *launch)
{
    if (launch->is_compiled_by_check)
        return run(launch, launch->arguments, INHERITED);
    struct aps_strings words = words_of(launch, ~(unsigned)(WORD_NO_LINK | WORD_SIDE_FILES));
    aps_strings_add(&launch->arena, &words, "-fsyntax-only");
    return run(launch, words, INHERITED);
}

static bool has_copy(const struct source_file *file)
{
    return !*file->unit.catalogue.obstacle;
}

/* A copy finds the headers beside its original, and debugging data name that and not the copy. */
static struct aps_strings compiler_for_copies(struct launch *launch)
{
    struct aps_arena *arena = &launch->arena;
    struct aps_strings words = words_of(launch, WORD_COMPILER);
    for (size_t i = 0; i < launch->files.count; i++) {
        const struct source_file *file = &launch->files.items[i];
        const char *folder = aps_folder_of(arena, file->unit.catalogue.path);
        if (!has_copy(file))
            continue;
        aps_strings_add(arena, &words, aps_format(arena, "-iquote%s", folder));
        aps_strings_add(arena, &words,
                        aps_format(arena, "-fdebug-prefix-map=%s=%s",
                                   aps_folder_of(arena, file->copy), folder));
    }
    return words;
}

/* NULL if it fails. */
static const char *preprocess(struct launch *launch, struct aps_strings words, const char *path)
{
    struct aps_arena *arena = &launch->arena;
    const char *output = aps_format(arena, "%s/preprocessed", launch->folder);
    command_pick(arena, &launch->command, WORD_FLAGS, &words);
    aps_strings_extend(arena, &words, APS_STRINGS("-w", "-E", path, "-o", output));
    return run(launch, words, CAPTURED) == 0 ? aps_read_file(arena, output).start : NULL;
}

/* From the preprocessor's lines `# 1 "path" 1`: each file once, by its real path. */
static struct aps_strings included_files(struct aps_arena *arena, const char *preprocessed)
{
    struct aps_strings paths = {0};
    struct aps_span rest = aps_span_of(preprocessed), line;
    while (aps_span_cut(&rest, '\n', &line)) {
        if (!aps_span_starts(line, "# 1 \""))
            continue;
        char *path = aps_copy(arena, aps_span_after(line, strlen("# 1 \"")));
        char *end = strrchr(path, '"');
        if (!end || !aps_starts_with(end, "\" 1"))
            continue;
        *end = '\0';
        const char *real = aps_real_path(arena, path);
        if (real && !aps_strings_have(paths, real))
            aps_strings_add(arena, &paths, real);
    }
    return paths;
}

static bool are_same_files(struct aps_strings left, struct aps_strings right)
{
    for (size_t i = 0; i < left.count && left.count == right.count; i++)
        if (strcmp(left.items[i], right.items[i]) != 0)
            return false;
    return left.count == right.count;
}

/* The project may have an acceptance.h of its own. */
static bool is_test_code(const char *preprocessed)
{
    return preprocessed && strstr(preprocessed, "acceptance.h\"") &&
           strstr(preprocessed, "aps_step");
}

static bool save(const char *path, const struct unit *unit,
                 void (*head)(FILE *, const struct unit *),
                 void (*body)(FILE *, const struct unit *))
{
    FILE *out = fopen(path, "w");
    if (out && head)
        head(out, unit);
    if (out && body)
        body(out, unit);
    return out && aps_close_written(out);
}

static void leave_unchanged(struct source_file *file, const char *cause)
{
    file->unit.catalogue.obstacle = cause;
    file->unit.sites.count = 0;
}

/* libclang 14 knows C23 only by its working name. */
static struct aps_strings parser_flags(struct launch *launch)
{
    struct aps_strings flags = words_of(launch, WORD_PARSER_FLAG);
    for (size_t i = 0; i < flags.count; i++)
        if (strcmp(flags.items[i], "-std=c23") == 0 || strcmp(flags.items[i], "-std=gnu23") == 0)
            flags.items[i] = "-std=gnu2x";
    return flags;
}

static void confirm_sites(struct launch *launch, struct source_file *file)
{
    const char *marked = NULL;
    for (int attempt = 0; !marked && attempt < ATTEMPTS; attempt++) {
        if (save(file->copy, &file->unit, NULL, write_marked))
            marked = preprocess(launch, compiler_for_copies(launch), file->copy);
        if (!marked)
            give_up_rejected_sites(&file->unit, launch->errors, attempt >= ATTEMPTS_BY_LINE);
    }
    if (!marked)
        leave_unchanged(file, "the compiler cannot preprocess its instrumented form");
    else if (!are_same_files(file->headers, included_files(&launch->arena, marked)))
        leave_unchanged(file, "a copy of it would include other headers");
    else
        keep_sites_in_code(&file->unit, marked);
}

/* Handlers and generated tests are no code under test. */
static void add_file(struct launch *launch, size_t index)
{
    struct aps_arena *arena = &launch->arena;
    struct word word = launch->command.items[index];
    const char *preprocessed = preprocess(launch, words_of(launch, WORD_COMPILER), word.text);
    struct source_file file = {
        .unit.catalogue = {word.text, aps_real_path(arena, word.text), .obstacle = ""},
        .copy = aps_format(arena, "%s/%zu/%s", launch->folder, index, aps_base_name(word.text)),
        .headers = included_files(arena, preprocessed ? preprocessed : ""),
        .word = index,
    };
    struct unit *unit = &file.unit;
    unit->syntax.text = aps_read_file(arena, word.text);
    if (is_test_code(preprocessed) || !unit->catalogue.real_path || !unit->syntax.text.start)
        return;
    unit->catalogue.digest = aps_copy_text(arena, aps_digest_of(unit->syntax.text).hex);
    aps_make_folders(aps_folder_of(arena, file.copy));

    const char *error = word.role == WORD_CXX_SOURCE
                            ? "it is C++"
                            : syntax_parse(arena, word.text, parser_flags(launch), &unit->syntax);
    if (error)
        leave_unchanged(&file, error);
    else
        unit->sites = find_sites(arena, &unit->syntax);
    *APS_APPEND(arena, launch->files) = file;
}

/* A file that is built as it is can carry a catalogue that says why, if it is the only one. */
static bool compile_copies(struct launch *launch)
{
    struct aps_arena *arena = &launch->arena;
    const char *preamble = NULL;
    for (size_t i = 0; i < launch->files.count; i++) {
        const struct source_file *file = &launch->files.items[i];
        launch->command.items[file->word].text =
            has_copy(file) ? file->copy : file->unit.catalogue.path;
        if (!has_copy(file) && launch->source_count == 1)
            preamble = file->copy;
        if (!save(file->copy, &file->unit, write_preamble,
                  has_copy(file) ? write_instrumented : NULL))
            return false;
    }
    struct aps_strings words = compiler_for_copies(launch);
    command_pick(arena, &launch->command, ~(unsigned)(WORD_COMPILER | WORD_LISTING), &words);
    aps_strings_add(arena, &words, "-w");
    if (preamble)
        aps_strings_add(arena, &words, aps_format(arena, "-include%s", preamble));
    return run(launch, words, CAPTURED) == 0;
}

static bool give_up_what_was_rejected(struct launch *launch, int attempt)
{
    bool any = false;
    for (size_t i = 0; i < launch->files.count && attempt < ATTEMPTS; i++)
        any |= give_up_rejected_sites(&launch->files.items[i].unit, launch->errors,
                                      attempt >= ATTEMPTS_BY_LINE);
    if (any)
        return true;
    for (size_t i = 0; i < launch->files.count; i++) {
        struct source_file *file = &launch->files.items[i];
        any |= has_copy(file);
        if (has_copy(file))
            leave_unchanged(file, "the compiler rejects its instrumented form");
    }
    return any;
}

static void name_refused_files(const struct launch *launch)
{
    for (size_t i = 0; i < launch->files.count && !aps_stop_signal(); i++) {
        const struct catalogue *catalogue = &launch->files.items[i].unit.catalogue;
        if (*catalogue->obstacle)
            note_obstacle_in_file(catalogue->path, catalogue->obstacle);
    }
}

static int build(struct launch *launch)
{
    for (size_t i = 0; i < launch->command.count; i++)
        if (launch->command.items[i].role & WORD_SOURCES)
            add_file(launch, i);
    for (size_t i = 0; i < launch->files.count; i++)
        if (has_copy(&launch->files.items[i]))
            confirm_sites(launch, &launch->files.items[i]);

    bool is_built = launch->files.count && compile_copies(launch);
    for (int attempt = 0; !is_built && give_up_what_was_rejected(launch, attempt); attempt++)
        is_built = compile_copies(launch);
    if (!is_built || launch->source_count > 1)
        name_refused_files(launch);
    if (is_built || (launch->is_compiled_by_check && launch->files.count == 0))
        return APS_EXIT_SUCCESS;

    int status = run(launch, launch->arguments, CAPTURED);
    if (status != 0)
        fputs(launch->errors, stderr);
    return status;
}

/* NULL if the command names none, or names a stream or a device. */
static const char *output_file(struct launch *launch)
{
    struct aps_strings words = words_of(launch, WORD_OUTPUT);
    if (words.count == 0)
        return NULL;
    const char *last = words.items[words.count - 1];
    bool is_apart = words.count > 1 && strcmp(words.items[words.count - 2], "-o") == 0;
    const char *path = is_apart ? last : last + strlen("-o");
    return *path == '-' || aps_path_below(path, "/dev") ? NULL : path;
}

/*
 * Sanitizers put a copy's path into the object. So that the same code gives the same object, which
 * reuse and shards rely on, the copies' folder is named after that.
 */
static bool make_folder(struct launch *launch)
{
    struct aps_arena *arena = &launch->arena;
    const char *output = output_file(launch);
    if (output) {
        launch->folder = aps_format(arena, "%s/.%s.aps-mutants", aps_folder_of(arena, output),
                                    aps_base_name(output));
        return aps_make_folders(launch->folder);
    }
    char *folder = aps_format(arena, "%s/aps-mutants-XXXXXX", aps_temporary_root());
    launch->folder = folder;
    return mkdtemp(folder);
}

static int check_and_build(struct launch *launch)
{
    int status = aps_events_init() ? check_sources(launch) : APS_EXIT_FAILURE;
    if (status != 0)
        return status;
    if (!make_folder(launch)) {
        aps_complain(LAUNCHER, "cannot make the folder %s: %s", launch->folder, strerror(errno));
        return APS_EXIT_FAILURE;
    }
    status = build(launch);
    aps_remove_tree(launch->folder);
    return status;
}

int launch_compiler(struct aps_strings arguments)
{
    struct launch launch = {.arguments = arguments};
    launch.command = command_read(&launch.arena, arguments);
    launch.is_compiled_by_check =
        words_of(&launch, WORD_NO_LINK).count == 0 || words_of(&launch, WORD_OUTPUT).count == 0;
    launch.source_count = words_of(&launch, WORD_SOURCES).count;
    int status = launch.command.makes_code && launch.source_count ? check_and_build(&launch)
                                                                  : become_compiler(arguments);
    aps_arena_release(&launch.arena);
    aps_obey_stop_signal();
    return status;
}
