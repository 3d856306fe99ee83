/* A system call that the filter has held up, in terms that are the same on every processor. */
#ifndef APS_OS_CONFINE_CALL_H
#define APS_OS_CONFINE_CALL_H

#include <sys/socket.h>
#include <sys/types.h>

#include "base/text.h"

enum deed {
    LOOKS, /* at `path`, without opening it */
    OPENS, /* `path`, as `open_flags` say */
    RUNS,
    CHANGES, /* the size, owner, mode, times or attributes of `path` */
    CREATES,
    REMOVES,
    RENAMES, /* `path` to `target` */
    LINKS,
    RESERVES, /* `size` bytes of disk for `path` */
    LOCKS,
    SIGNALS,
    REACHES, /* `addresses`, by connecting or sending */
    BINDS,
    USES_IPC, /* of System V, or a message queue */
    USES_IO_URING,
    HANDLES_SIGCHLD,
    DOES_NOTHING,
};

struct address {
    struct sockaddr_storage bytes;
    size_t length;
};

struct call {
    enum deed deed;
    pid_t thread;
    bool is_opaque; /* the caller does not let us see the arguments */

    const char *path, *target; /* absolute, and with their links not followed */
    bool follows_link;         /* at the end of `path` */
    bool exchanges;            /* a rename that goes both ways */
    int open_flags;
    uint64_t size;

    pid_t victim; /* as kill() takes it */
    int signal;
    APS_LIST(struct address) addresses;
};

/* The call as the kernel tells of it. */
struct raw_call {
    pid_t thread;
    const struct watched_call *watched;
    size_t word_size; /* of the caller */
    uint64_t arguments[6];
};

/* How a call's arguments are laid out, where its deed does not say it all. */
enum argument_layout {
    PLAIN,
    LIKE_CREAT,
    WITH_OPEN_HOW,
    WITH_PIDFD,
    LIKE_SENDTO,
    WITH_MESSAGE,
    WITH_MESSAGES,
    LIKE_SOCKETCALL,
};

/* Arguments are counted from 1, and 0 means that there is none. */
struct watched_call {
    const char *name;
    enum deed deed;
    unsigned char folder, path; /* a descriptor, and a path from there */
    unsigned char flags;
    bool follows_link; /* unless the flags say otherwise */
    unsigned char target_folder, target;
    unsigned char signal;
    enum argument_layout layout;
};

/* It ends with one that has no name. */
extern const struct watched_call WATCHED_CALLS[];

struct call read_call(struct aps_arena *arena, const struct raw_call *raw);

#endif
