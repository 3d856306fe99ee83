/*
 * Ready-made steps for testing a command-line program. The manual's command-line.md describes them.
 *
 * A command runs under sh in the execution's scratch folder. What it prints is copied from two
 * pipes into two files, which the Then steps read. Those files are in the worker's scratch folder.
 * So the command does not see them, and they can still be attached to the report after a timeout.
 *
 * Each project compiles this file with its own flags, so it uses only POSIX and the public header.
 */
#undef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <acceptance.h>

#pragma GCC diagnostic ignored "-Wdeclaration-after-statement"

enum {
    MOST_OUTPUT_MIB = 64,
    CHUNK = 1 << 16,
    CHUNKS_IN_A_FULL_PIPE = 16,
    MILLISECONDS_BETWEEN_LOOKS = 10,
    LAST_SIGNAL = 64
};

/* The name is long because a world is shared with every file that spells its type the same. */
struct aps_last_command {
    const char *line; /* NULL until a command has run */
    int status;
};

struct stream {
    const char *name;
    int pipe[2], file;
    size_t size;
};

struct variable {
    const char *name, *earlier_value;
};

static char project_folder[PATH_MAX];
static const char *streams_folder;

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

/* A changed command, path or variable could do harm, since it would really be used. */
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

static const char *stream_path(aps_step *step, const char *name)
{
    return join(step, streams_folder, "/", name);
}

static const char *doc_string_lines(aps_step *step)
{
    const char *text = aps_doc_string(step);
    ck_assert_msg(text != NULL, "this step needs a doc string, between two lines of \"\"\"");
    return join(step, text, *text ? "\n" : "", "");
}

static void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    require(file != NULL, "write", path);
    bool was_written = fputs(text, file) >= 0;
    require(fclose(file) == 0 && was_written, "write", path);
}

/* Reads at most `*size` bytes, and sets it to their number. A NUL follows them. */
static const char *read_file(aps_step *step, const char *path, size_t *size)
{
    char *bytes = allocate(step, *size + 1);
    FILE *file = fopen(path, "r");
    require(file != NULL, "read", path);
    *size = fread(bytes, 1, *size, file);
    bool was_read = !ferror(file);
    require(fclose(file) == 0 && was_read, "read", path);
    return bytes;
}

/* Before any hook can change the working directory. */
__attribute__((__constructor__)) static void note_project_folder(void)
{
    if (!getcwd(project_folder, sizeof project_folder))
        project_folder[0] = '\0';
}

APS_BEFORE_ALL()
{
    ck_assert_msg(*project_folder != '\0', "cannot find the working directory");
    require(setenv("PROJECT_DIR", project_folder, 1) == 0, "set", "PROJECT_DIR");
    streams_folder = join(step, aps_scratch_dir(step), "/", "command-streams");
    require(mkdir(streams_folder, 0700) == 0, "create", streams_folder);
}

/* Running a command */

static void open_stream(aps_step *step, struct stream *stream, const char *name)
{
    const char *path = stream_path(step, name);
    stream->name = name;
    stream->size = 0;
    stream->file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    require(stream->file >= 0, "write", path);
    require(pipe(stream->pipe) == 0, "make a pipe for", name);
    fcntl(stream->pipe[0], F_SETFD, FD_CLOEXEC);
    fcntl(stream->pipe[1], F_SETFD, FD_CLOEXEC);
    if (!APS_WORLD(step, struct aps_last_command)->line)
        aps_attach_on_failure(step, path);
}

/* In a session of its own, it can neither prompt on the terminal nor end the test with `kill 0`. */
static void become_command(const char *line, const char *folder, const char *input,
                           const struct stream streams[2])
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (int number = 1; number <= LAST_SIGNAL; number++)
        signal(number, SIG_DFL);
    setsid();
    require(chdir(folder) == 0, "enter", folder);
    require(dup2(open(input, O_RDONLY | O_CLOEXEC), STDIN_FILENO) >= 0, "read", input);
    dup2(streams[0].pipe[1], STDOUT_FILENO);
    dup2(streams[1].pipe[1], STDERR_FILENO);
    execl("/bin/sh", "sh", "-c", line, (char *)NULL);
    require(false, "start", "/bin/sh");
}

/* The shell is reaped only now, so that no other process can have taken its number. */
static void kill_command(void *process)
{
    pid_t shell = *(pid_t *)process;
    if (shell <= 0)
        return;
    kill(shell, SIGKILL);
    kill(-shell, SIGKILL);
    waitpid(shell, NULL, 0);
}

static void copy_chunk(struct stream *stream)
{
    char bytes[CHUNK];
    ssize_t length = read(stream->pipe[0], bytes, sizeof bytes);
    require(length >= 0 || errno == EINTR, "read the command's", stream->name);
    if (length == 0) {
        close(stream->pipe[0]);
        stream->pipe[0] = -1;
    }
    if (length <= 0)
        return;
    stream->size += (size_t)length;
    ck_assert_msg(stream->size <= (size_t)MOST_OUTPUT_MIB << 20,
                  "the command printed more than %d MiB on %s; redirect that much to a file",
                  MOST_OUTPUT_MIB, stream->name);
    errno = ENOSPC; /* a short write sets none */
    require(write(stream->file, bytes, (size_t)length) == length, "keep", stream->name);
}

static void copy_output(struct stream streams[2], int milliseconds)
{
    struct pollfd pipes[2] = {{streams[0].pipe[0], POLLIN, 0}, {streams[1].pipe[0], POLLIN, 0}};
    while (poll(pipes, 2, milliseconds) < 0)
        require(errno == EINTR, "wait for", "the command's output");
    for (int i = 0; i < 2; i++)
        if (pipes[i].revents)
            copy_chunk(&streams[i]);
}

static bool is_any_open(const struct stream streams[2])
{
    return streams[0].pipe[0] >= 0 || streams[1].pipe[0] >= 0;
}

/* Waits for the shell, and not for the pipes to close: a background process may hold them open. */
static siginfo_t await_command(pid_t shell, struct stream streams[2])
{
    siginfo_t ending;
    memset(&ending, 0, sizeof ending);
    while (ending.si_pid != shell) {
        if (is_any_open(streams))
            copy_output(streams, MILLISECONDS_BETWEEN_LOOKS);
        int options = WEXITED | WNOWAIT | (is_any_open(streams) ? WNOHANG : 0);
        require(waitid(P_PID, (id_t)shell, &ending, options) == 0 || errno == EINTR, "wait for",
                "the command");
    }
    for (int i = 0; i <= CHUNKS_IN_A_FULL_PIPE && is_any_open(streams); i++)
        copy_output(streams, 0);
    return ending;
}

/* A background process would block on a pipe that nobody reads, and die on one that is closed. */
static void close_stream(const struct stream *stream)
{
    close(stream->file);
    if (stream->pipe[0] < 0)
        return;
    pid_t reader = fork();
    require(reader >= 0, "go on reading", stream->name);
    if (reader == 0) {
        char discarded[CHUNK];
        while (read(stream->pipe[0], discarded, sizeof discarded) > 0)
            continue;
        _exit(0);
    }
    close(stream->pipe[0]);
}

static void run_command(aps_step *step, const char *line, const char *input)
{
    struct aps_last_command *last = APS_WORLD(step, struct aps_last_command);
    const char *folder = aps_scratch_dir(step);
    struct stream streams[2];
    open_stream(step, &streams[0], "stdout");
    open_stream(step, &streams[1], "stderr");
    last->line = line;

    pid_t *shell = allocate(step, sizeof *shell);
    aps_defer(step, kill_command, shell);
    *shell = fork();
    require(*shell >= 0, "start", "a process");
    if (*shell == 0)
        become_command(line, folder, input, streams);
    close(streams[0].pipe[1]);
    close(streams[1].pipe[1]);

    siginfo_t ending = await_command(*shell, streams);
    close_stream(&streams[0]);
    close_stream(&streams[1]);
    ck_assert_msg(ending.si_code == CLD_EXITED, "the command was killed by signal %d (%s)",
                  ending.si_status, strsignal(ending.si_status));
    last->status = ending.si_status;
}

APS_STEP_REGEX("(?s)I run `(.*)`")
{
    run_command(step, unmutated(step, "$1"), "/dev/null");
}

APS_STEP_REGEX("(?s)I run `(.*)` with the input:")
{
    const char *line = unmutated(step, "$1"), *input = stream_path(step, "stdin");
    unlink(input); /* a background process may still be reading the last one */
    write_file(input, doc_string_lines(step));
    run_command(step, line, input);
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

static const struct aps_last_command *last_command(aps_step *step)
{
    const struct aps_last_command *last = APS_WORLD(step, struct aps_last_command);
    ck_assert_msg(last->line != NULL, "no command has run yet in this scenario");
    return last;
}

static void assert_file_is(aps_step *step, const char *path, const char *name, const char *expected)
{
    size_t size = strlen(expected) + CHUNK; /* enough to see that it is longer, and to show how */
    const char *actual = read_file(step, path, &size);
    ck_assert_msg(strlen(actual) == size,
                  "%s has a NUL at byte %zu, so it is not text; pass it through od or tr", name,
                  strlen(actual) + 1);
    aps_assert_text(step, actual, expected);
}

static void assert_stream_is(aps_step *step, const char *name, const char *expected)
{
    last_command(step);
    assert_file_is(step, stream_path(step, name), name, expected);
}

static void assert_stream_contains(aps_step *step, const char *name)
{
    /* Less of the text is there as well, and more of it or another step's text may be. */
    aps_exempt(step, "$1", "shorter, longer, other");
    const char *wanted = aps_str(step, "$1"), *line = last_command(step)->line;
    if (!*wanted)
        aps_reject(step, "any output contains \"\"; did you mean '%s is empty'?", name);

    const char *path = stream_path(step, name);
    struct stat status;
    require(stat(path, &status) == 0, "read", path);
    size_t size = (size_t)status.st_size;
    const char *output = read_file(step, path, &size);
    for (const char *part = output; part < output + size; part += strlen(part) + 1)
        if (strstr(part, wanted))
            return;
    ck_abort_msg("%s of `%s` does not contain \"%s\"", name, line, wanted);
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
    int expected = aps_int(step, "$1");
    const struct aps_last_command *last = last_command(step);
    ck_assert_msg(last->status == expected, "`%s` exited with status %d, not %d", last->line,
                  last->status, expected);
}

APS_STEP("stdout is:")
{
    assert_stream_is(step, "stdout", doc_string_lines(step));
}

APS_STEP("stderr is:")
{
    assert_stream_is(step, "stderr", doc_string_lines(step));
}

APS_STEP("stdout is empty")
{
    assert_stream_is(step, "stdout", "");
}

APS_STEP("stderr is empty")
{
    assert_stream_is(step, "stderr", "");
}

APS_STEP_EXPR("stdout contains {string}")
{
    assert_stream_contains(step, "stdout");
}

APS_STEP_EXPR("stderr contains {string}")
{
    assert_stream_contains(step, "stderr");
}

APS_STEP_EXPR("the file {string} is:")
{
    assert_file_is(step, named_path(step), "the file", doc_string_lines(step));
}

APS_STEP_EXPR("the file {string} exists")
{
    ck_assert_msg(exists(named_path(step)), "there is no file \"%s\"", aps_str(step, "$1"));
}

APS_STEP_EXPR("the file {string} does not exist")
{
    ck_assert_msg(!exists(named_path(step)), "the file \"%s\" exists", aps_str(step, "$1"));
}
