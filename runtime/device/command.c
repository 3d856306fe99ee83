#include "runtime/device/command.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/clock.h"
#include "os/events.h"
#include "os/process.h"

#define TIME_TO_END (2 * APS_SECOND)

extern char **environ;

static bool start_leader(struct aps_device_command *command)
{
    int lifeline[2];
    if (!aps_open_pipe(lifeline, 1))
        return false;
    command->lifeline = lifeline[1];
    command->leader = fork();
    if (command->leader == 0) {
        sigset_t all;
        sigfillset(&all);
        sigprocmask(SIG_SETMASK, &all, NULL);
        close(lifeline[1]);
        if (setpgid(0, 0) == 0 && read(lifeline[0], &(char){0}, 1) <= 0)
            kill(0, SIGKILL);
        _exit(0);
    }
    close(lifeline[0]);
    return command->leader > 0 && setpgid(command->leader, command->leader) == 0;
}

static bool start_shell(struct aps_device_command *command, const char *text, int output)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, command->input[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    posix_spawnattr_setpgroup(&attributes, command->leader);

    char *argv[] = {"sh", "-c", (char *)text, NULL};
    int error = posix_spawn(&command->shell, "/bin/sh", &actions, &attributes, argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    errno = error;
    return error == 0;
}

bool aps_start_device_command(struct aps_device_command *command, const char *text)
{
    *command = (struct aps_device_command){.lifeline = -1, .input = {-1, -1}, .output = -1};
    int output[2];
    aps_guard_standard_streams();
    if (!start_leader(command) || !aps_open_pipe(command->input, 1) || !aps_open_pipe(output, 0))
        return false;
    command->output = output[0];
    bool started = start_shell(command, text, output[1]);
    close(output[1]);
    return started;
}

/*
 * QEMU does not notice that the firmware has turned its receiver on, and takes up to a second to
 * pass it the first byte. SIGCONT wakes it, and means nothing to a program that is running.
 */
void aps_wake_device_command(const struct aps_device_command *command)
{
    kill(-command->leader, SIGCONT);
}

bool aps_await_device_command(struct aps_device_command *command, int *wait_status)
{
    for (int64_t deadline = aps_now() + TIME_TO_END; aps_now() < deadline; poll(NULL, 0, 1))
        if (waitpid(command->shell, wait_status, WNOHANG) == command->shell)
            return true;
    return false;
}

void aps_stop_device_command(struct aps_device_command *command)
{
    if (command->leader > 0)
        aps_process_finish(command->leader);
    command->leader = 0;
    aps_close(&command->lifeline);
    aps_close(&command->input[0]);
    aps_close(&command->input[1]);
    aps_close(&command->output);
}
