/*
 * aps_run(): a command under sh, in the scratch folder. What it prints is copied from two pipes
 * into two files, so that a report can still show it after a timeout.
 */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/events.h"
#include "runtime/execute/call.h"
#include "runtime/execute/files.h"
#include "runtime/execute/missing_command.h"

enum {
    MOST_OUTPUT_MIB = 64,
    CHUNK = 1 << 16,
    CHUNKS_IN_A_FULL_PIPE = 16,
    MILLISECONDS_BETWEEN_LOOKS = 10,
    LAST_SIGNAL = 64
};

struct stream {
    const char *name;
    int pipe[2], file;
    size_t size;
};

static char *project_folder;

/* Before any hook can change the working directory. */
__attribute__((constructor)) static void note_project_folder(void)
{
    project_folder = getcwd(NULL, 0);
}

/* The code under test has done nothing wrong, so this must never count as a kill. */
static void require(bool succeeded, const char *action, const char *object)
{
    if (!succeeded)
        aps_stop(APS_TEST_IO_ERROR, "cannot %s %s: %s", action, object, strerror(errno));
}

/* It is a new file, since a background process may still be using the last one. */
static int create_file(const char *name)
{
    const char *path = aps_private_path(name);
    unlink(path);
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    require(file >= 0, "write", path);
    return file;
}

static void write_whole(int file, const char *name, const char *bytes, size_t size)
{
    errno = ENOSPC; /* a short write sets none */
    require(write(file, bytes, size) == (ssize_t)size, "keep the command's", name);
}

static struct stream open_stream(const char *name)
{
    struct stream stream = {name, .file = create_file(name)};
    require(pipe(stream.pipe) == 0, "make a pipe for", name);
    fcntl(stream.pipe[0], F_SETFD, FD_CLOEXEC);
    fcntl(stream.pipe[1], F_SETFD, FD_CLOEXEC);
    return stream;
}

static const char *keep_input(const char *input)
{
    int file = create_file("stdin");
    write_whole(file, "stdin", input, strlen(input));
    close(file);
    return aps_private_path("stdin");
}

/* In a session of its own, it can neither prompt on the terminal nor end the test with `kill 0`. */
static void become_command(const char *command, const char *folder, const char *input,
                           const struct stream streams[2])
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (int number = 1; number <= LAST_SIGNAL; number++)
        signal(number, SIG_DFL);
    setsid();
    if (project_folder)
        setenv("PROJECT_DIR", project_folder, false);
    if (chdir(folder) != 0)
        aps_stop(APS_TEST_FAILED, "cannot enter %s: %s", folder, strerror(errno));
    require(dup2(open(input, O_RDONLY | O_CLOEXEC), STDIN_FILENO) >= 0, "read", input);
    dup2(streams[0].pipe[1], STDOUT_FILENO);
    dup2(streams[1].pipe[1], STDERR_FILENO);
    execl("/bin/sh", "sh", "-c", command, (char *)NULL);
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
    if (length == 0)
        aps_close(&stream->pipe[0]);
    if (length <= 0)
        return;
    stream->size += (size_t)length;
    if (stream->size > (size_t)MOST_OUTPUT_MIB << 20)
        aps_stop(APS_TEST_FAILED,
                 "the command printed more than %d MiB on %s; redirect that much to a file",
                 MOST_OUTPUT_MIB, stream->name);
    write_whole(stream->file, stream->name, bytes, (size_t)length);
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
    siginfo_t ending = {0};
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
static void discard_the_rest(const struct stream *stream)
{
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

/* Returns all that it held. */
static const char *close_stream(const struct stream *stream)
{
    if (stream->pipe[0] >= 0)
        discard_the_rest(stream);
    char *bytes = aps_port_allocate(stream->size + 1, 1);
    require(pread(stream->file, bytes, stream->size, 0) == (ssize_t)stream->size,
            "read the command's", stream->name);
    close(stream->file);
    return bytes;
}

static aps_run_result *begin_result(aps_step *step, const char *command)
{
    struct aps_executor *run = aps_lock_run();
    if (!run->last_command) {
        aps_attach_on_failure(step, aps_private_path("stdout"));
        aps_attach_on_failure(step, aps_private_path("stderr"));
    }
    aps_run_result *result = APS_NEW(&run->arena, aps_run_result, 1);
    *result = (aps_run_result){aps_copy_text(&run->arena, command), -1, .out = "", .err = ""};
    run->last_command = result;
    aps_port_unlock();
    return result;
}

const aps_run_result *aps_run_with_input_(aps_step *step, const char *command, const char *input)
{
    const char *folder = aps_scratch_dir(step),
               *input_path = input ? keep_input(input) : "/dev/null";
    aps_run_result *result = begin_result(step, command);
    struct stream streams[2] = {open_stream("stdout"), open_stream("stderr")};

    pid_t *shell = aps_port_allocate(sizeof *shell, _Alignof(pid_t));
    aps_defer(step, kill_command, shell);
    *shell = fork();
    require(*shell >= 0, "start", "a process");
    if (*shell == 0)
        become_command(command, folder, input_path, streams);
    close(streams[0].pipe[1]);
    close(streams[1].pipe[1]);

    siginfo_t ending = await_command(*shell, streams);
    result->out = close_stream(&streams[0]);
    result->err = close_stream(&streams[1]);
    result->out_size = streams[0].size;
    result->err_size = streams[1].size;
    if (ending.si_code != CLD_EXITED)
        aps_stop(APS_TEST_FAILED, "the command was killed by signal %d (%s)", ending.si_status,
                 strsignal(ending.si_status));
    result->status = ending.si_status;
    aps_refuse_missing_command(result);
    return result;
}

const aps_run_result *aps_run(aps_step *step, const char *command)
{
    return aps_run_with_input_(step, command, NULL);
}

const aps_run_result *aps_last_run(aps_step *step)
{
    (void)step;
    const aps_run_result *last = aps_lock_run()->last_command;
    aps_port_unlock();
    if (!last)
        aps_stop(APS_TEST_FAILED, "no command has run yet in this scenario");
    return last;
}
