/*
 * Ready-made steps for testing a command-line program. The manual's command-line.md describes them.
 *
 * Each project compiles this file with its own flags, so it uses only POSIX and the public header.
 */
#undef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <acceptance.h>

#pragma GCC diagnostic ignored "-Wdeclaration-after-statement"

enum { BYTES_SHOWN_PAST_END = 1 << 16 };

struct variable {
    const char *name, *earlier_value;
};

static void require(bool succeeded, const char *action, const char *object)
{
    ck_assert_msg(succeeded, "cannot %s %s: %s", action, object, strerror(errno));
}

static void *allocate(aps_step *step, size_t size)
{
    void *memory = calloc(1, size);
    require(memory != NULL, "allocate", "memory");
    aps_defer(step, free, memory);
    return memory;
}

static char *join(aps_step *step, const char *first, const char *second, const char *third)
{
    size_t size = strlen(first) + strlen(second) + strlen(third) + 1;
    char *text = allocate(step, size);
    stpcpy(stpcpy(stpcpy(text, first), second), third);
    return text;
}

/* A changed command, path or variable only breaks the scenario, and so shows nothing. */
static const char *unmutated(aps_step *step, const char *name)
{
    aps_exempt(step, name, "all");
    return aps_str(step, name);
}

static char *named_path(aps_step *step)
{
    const char *name = unmutated(step, "$1");
    ck_assert_msg(*name != '\0', "the file's name is empty");
    return *name == '/' ? join(step, name, "", "") : join(step, aps_scratch_dir(step), "/", name);
}

static const char *doc_string_lines(aps_step *step)
{
    const char *text = aps_doc_string(step);
    ck_assert_msg(text != NULL, "this step needs a doc string, between two lines of \"\"\"");
    return join(step, text, aps_has(step, APS_DOC_LINES_) ? "\n" : "", "");
}

static void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    require(file != NULL, "write", path);
    bool was_written = fputs(text, file) >= 0;
    require(fclose(file) == 0 && was_written, "write", path);
}

/* Before any hook can change the working directory. */
__attribute__((__constructor__)) static void note_project_folder(void)
{
    char folder[PATH_MAX];
    if (getcwd(folder, sizeof folder))
        setenv("PROJECT_DIR", folder, 1);
}

/* Running a command */

APS_STEP_REGEX("(?s)I run `(.*)`")
{
    aps_run(step, unmutated(step, "$1"));
}

APS_STEP_REGEX("(?s)I run `(.*)` with the input:")
{
    const char *command = unmutated(step, "$1");
    aps_run_with_input_(step, command, doc_string_lines(step));
}

/* Preparing for it */

APS_STEP_EXPR("a file {string} with:")
{
    char *path = named_path(step);
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0777); /* if this fails and it matters, so does the writing */
        *slash = '/';
    }
    write_file(path, doc_string_lines(step));
}

/* With --no-fork, the next execution runs in this same process. */
static void restore_variable(void *saved)
{
    const struct variable *variable = saved;
    if (variable->earlier_value)
        setenv(variable->name, variable->earlier_value, 1);
    else
        unsetenv(variable->name);
}

APS_STEP_EXPR("the environment variable {string} is {string}")
{
    struct variable *variable = allocate(step, sizeof *variable);
    variable->name = unmutated(step, "$1");
    const char *earlier = getenv(variable->name);
    variable->earlier_value = earlier ? join(step, earlier, "", "") : NULL;
    aps_defer(step, restore_variable, variable);
    ck_assert_msg(setenv(variable->name, unmutated(step, "$2"), 1) == 0,
                  "\"%s\" cannot be the name of a variable", variable->name);
}

/* Checking what it did */

static void assert_text_is(aps_step *step, const char *name, const char *actual, size_t size,
                           const char *expected)
{
    ck_assert_msg(strlen(actual) == size,
                  "%s has a NUL at byte %zu, so it is not text; pass it through od or tr", name,
                  strlen(actual) + 1);
    aps_assert_text(step, actual, expected);
}

static void assert_stdout_is(aps_step *step, const char *expected)
{
    const aps_run_result *last = aps_last_run(step);
    assert_text_is(step, "stdout", last->out, last->out_size, expected);
}

static void assert_stderr_is(aps_step *step, const char *expected)
{
    const aps_run_result *last = aps_last_run(step);
    assert_text_is(step, "stderr", last->err, last->err_size, expected);
}

static void assert_file_is(aps_step *step, const char *path, const char *expected)
{
    size_t size = strlen(expected) + BYTES_SHOWN_PAST_END;
    char *actual = allocate(step, size + 1);
    FILE *file = fopen(path, "r");
    require(file != NULL, "read", path);
    size = fread(actual, 1, size, file);
    bool was_read = !ferror(file);
    require(fclose(file) == 0 && was_read, "read", path);
    assert_text_is(step, "the file", actual, size, expected);
}

static void assert_contains(aps_step *step, const char *name, const char *output, size_t size)
{
    /* Less of the text is there as well, and more of it or another step's text may be. */
    aps_exempt(step, "$1", "shorter, longer, other");
    const char *wanted = aps_str(step, "$1");
    if (!*wanted)
        aps_reject(step, "any output contains \"\"; did you mean '%s is empty'?", name);
    for (const char *part = output; part < output + size; part += strlen(part) + 1)
        if (strstr(part, wanted))
            return;
    aps_comparison_failed_(__FILE__, __LINE__, APS_TEXT_T_, output, wanted,
                           "%s of `%s` does not contain \"%s\"", name, aps_last_run(step)->command,
                           wanted);
}

static bool exists(const char *path)
{
    struct stat status;
    bool is_there = lstat(path, &status) == 0;
    require(is_there || errno == ENOENT || errno == ENOTDIR, "look for", path);
    return is_there;
}

APS_STEP_EXPR("the exit status is {int}")
{
    const intmax_t expected = aps_int(step, "$1"), status = aps_last_run(step)->status;
    if (status != expected)
        aps_comparison_failed_(__FILE__, __LINE__, APS_INTMAX_T_, &status, &expected,
                               "`%s` exited with status %jd, not %jd", aps_last_run(step)->command,
                               status, expected);
}

APS_STEP("stdout is:")
{
    assert_stdout_is(step, doc_string_lines(step));
}

APS_STEP("stderr is:")
{
    assert_stderr_is(step, doc_string_lines(step));
}

APS_STEP("stdout is empty")
{
    assert_stdout_is(step, "");
}

APS_STEP("stderr is empty")
{
    assert_stderr_is(step, "");
}

APS_STEP_EXPR("stdout contains {string}")
{
    assert_contains(step, "stdout", aps_last_run(step)->out, aps_last_run(step)->out_size);
}

APS_STEP_EXPR("stderr contains {string}")
{
    assert_contains(step, "stderr", aps_last_run(step)->err, aps_last_run(step)->err_size);
}

APS_STEP_EXPR("the file {string} is:")
{
    assert_file_is(step, named_path(step), doc_string_lines(step));
}

APS_STEP_EXPR("the file {string} exists")
{
    ck_assert_msg(exists(named_path(step)), "there is no file \"%s\"", aps_str(step, "$1"));
}

APS_STEP_EXPR("the file {string} does not exist")
{
    ck_assert_msg(!exists(named_path(step)), "the file \"%s\" exists", aps_str(step, "$1"));
}
