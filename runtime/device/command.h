/* The shell command that starts a device, with the link on its stdin and stdout. */
#ifndef APS_RUNTIME_DEVICE_COMMAND_H
#define APS_RUNTIME_DEVICE_COMMAND_H

#include <stdbool.h>
#include <sys/types.h>

/*
 * An emulator runs on when its link closes. So the command's process group has a leader of ours,
 * which kills the group when the lifeline closes, however this process ends.
 */
struct aps_device_command {
    pid_t leader, shell;
    int lifeline;
    int input[2]; /* we keep its end open too, so that a write never raises SIGPIPE */
    int output;   /* never blocks */
};

/* False with errno set. Stop it either way. */
bool aps_start_device_command(struct aps_device_command *command, const char *text);

void aps_wake_device_command(const struct aps_device_command *command);

/* Gives the shell a moment to end by itself, and false if it does not. */
bool aps_await_device_command(struct aps_device_command *command, int *wait_status);

void aps_stop_device_command(struct aps_device_command *command);

#endif
