/* Linux's means to hold up another process's system calls. Other systems have none. */
#ifndef APS_OS_CONFINE_SECCOMP_H
#define APS_OS_CONFINE_SECCOMP_H

#include "os/confine/call.h"

/*
 * Builds the filter, and tries it on a process. Returns NULL and sets `*obstacle` if it does not
 * work, and returns NULL alone if this process is under the filter already.
 */
struct call_filter *filter_new(struct aps_arena *arena, const char **obstacle);

/* The end of one worker's filter at which its calls arrive. */
struct listener {
    int descriptor;
    uint64_t call_id;
    bool has_listened;
    bool missed_call; /* a signal took one back before it could be answered */
};

/* As guard_launch(). */
int filter_launch(const struct call_filter *filter, struct listener *listener, pid_t *pid,
                  char *const *argv, char *const *environment, const int streams[3]);

/* When the descriptor is readable. After true, the call waits for listener_answer(). */
bool listener_receive(struct listener *listener, struct aps_arena *arena, struct call *call);

/* With 0 the call goes ahead. Otherwise it fails with that error number. */
void listener_answer(struct listener *listener, int error);

/* Answers a call to open a file with another file. After false, the call is still waiting. */
bool listener_open_instead(struct listener *listener, const char *path, int flags);

#endif
