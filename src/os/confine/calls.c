/* Which system calls are watched, and how to read each one's arguments from its caller. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "os/confine/call.h"

#ifdef __linux__
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/net.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "os/confine/paths.h"
#include "os/confine/processes.h"
#include "os/events.h"

#define FOLLOWING .follows_link = true

const struct watched_call WATCHED_CALLS[] = {
    {"open", OPENS, .path = 1, .flags = 2},
    {"openat", OPENS, .folder = 1, .path = 2, .flags = 3},
    {"openat2", OPENS, .folder = 1, .path = 2, .flags = 3, .layout = WITH_OPEN_HOW},
    {"creat", OPENS, .path = 1, .layout = LIKE_CREAT},
    {"execve", RUNS, .path = 1, FOLLOWING},
    {"execveat", RUNS, .folder = 1, .path = 2, FOLLOWING},

    {"access", LOOKS, .path = 1},
    {"faccessat", LOOKS, .folder = 1, .path = 2},
    {"faccessat2", LOOKS, .folder = 1, .path = 2},
    {"stat", LOOKS, .path = 1},
    {"stat64", LOOKS, .path = 1},
    {"lstat", LOOKS, .path = 1},
    {"lstat64", LOOKS, .path = 1},
    {"newfstatat", LOOKS, .folder = 1, .path = 2, .flags = 4},
    {"fstatat64", LOOKS, .folder = 1, .path = 2, .flags = 4},
    {"statx", LOOKS, .folder = 1, .path = 2, .flags = 3},
    {"readlink", LOOKS, .path = 1},
    {"readlinkat", LOOKS, .folder = 1, .path = 2},
    {"chdir", LOOKS, .path = 1},
    {"flock", LOCKS, .folder = 1},

    {"truncate", CHANGES, .path = 1, FOLLOWING},
    {"truncate64", CHANGES, .path = 1, FOLLOWING},
    {"chmod", CHANGES, .path = 1, FOLLOWING},
    {"fchmod", CHANGES, .folder = 1},
    {"fchmodat", CHANGES, .folder = 1, .path = 2, FOLLOWING},
    {"chown", CHANGES, .path = 1, FOLLOWING},
    {"chown32", CHANGES, .path = 1, FOLLOWING},
    {"lchown", CHANGES, .path = 1},
    {"lchown32", CHANGES, .path = 1},
    {"fchown", CHANGES, .folder = 1},
    {"fchown32", CHANGES, .folder = 1},
    {"fchownat", CHANGES, .folder = 1, .path = 2, .flags = 5, FOLLOWING},
    {"utime", CHANGES, .path = 1, FOLLOWING},
    {"utimes", CHANGES, .path = 1, FOLLOWING},
    {"futimesat", CHANGES, .folder = 1, .path = 2, FOLLOWING},
    {"utimensat", CHANGES, .folder = 1, .path = 2, .flags = 4, FOLLOWING},
    {"utimensat_time64", CHANGES, .folder = 1, .path = 2, .flags = 4, FOLLOWING},
    {"setxattr", CHANGES, .path = 1, FOLLOWING},
    {"lsetxattr", CHANGES, .path = 1},
    {"fsetxattr", CHANGES, .folder = 1},
    {"removexattr", CHANGES, .path = 1, FOLLOWING},
    {"lremovexattr", CHANGES, .path = 1},
    {"fremovexattr", CHANGES, .folder = 1},
    {"fallocate", RESERVES, .folder = 1},

    {"mkdir", CREATES, .path = 1},
    {"mkdirat", CREATES, .folder = 1, .path = 2},
    {"mknod", CREATES, .path = 1},
    {"mknodat", CREATES, .folder = 1, .path = 2},
    {"symlink", CREATES, .path = 2},
    {"symlinkat", CREATES, .folder = 2, .path = 3},
    {"unlink", REMOVES, .path = 1},
    {"unlinkat", REMOVES, .folder = 1, .path = 2},
    {"rmdir", REMOVES, .path = 1},
    {"rename", RENAMES, .path = 1, .target = 2},
    {"renameat", RENAMES, .folder = 1, .path = 2, .target_folder = 3, .target = 4},
    {"renameat2", RENAMES, .folder = 1, .path = 2, .target_folder = 3, .target = 4, .flags = 5},
    {"link", LINKS, .path = 1, .target = 2},
    {"linkat", LINKS, .folder = 1, .path = 2, .target_folder = 3, .target = 4, .flags = 5},

    {"kill", SIGNALS, .signal = 2},
    {"tkill", SIGNALS, .signal = 2},
    {"tgkill", SIGNALS, .signal = 3},
    {"rt_sigqueueinfo", SIGNALS, .signal = 2},
    {"rt_tgsigqueueinfo", SIGNALS, .signal = 3},
    {"pidfd_send_signal", SIGNALS, .signal = 2, .layout = WITH_PIDFD},

    {"bind", BINDS, .layout = PLAIN},
    {"connect", REACHES, .layout = PLAIN},
    {"sendto", REACHES, .layout = LIKE_SENDTO},
    {"sendmsg", REACHES, .layout = WITH_MESSAGE},
    {"sendmmsg", REACHES, .layout = WITH_MESSAGES},
    {"socketcall", REACHES, .layout = LIKE_SOCKETCALL},

    {"shmget", USES_IPC, .layout = PLAIN},
    {"semget", USES_IPC, .layout = PLAIN},
    {"msgget", USES_IPC, .layout = PLAIN},
    {"mq_open", USES_IPC, .layout = PLAIN},
    {"rt_sigaction", HANDLES_SIGCHLD, .layout = PLAIN},
    {"io_uring_setup", USES_IO_URING, .layout = PLAIN},
    {0},
};

enum { MOST_MESSAGES = 1024, WORDS_IN_MMSGHDR = 8 };

struct reader {
    struct aps_arena *arena;
    struct raw_call raw;
    int memory;
    struct call call;
};

/* Returns how many bytes there are. With a bad address the call will fail by itself. */
static size_t read_bytes(struct reader *reader, uint64_t address, void *bytes, size_t size)
{
    if (reader->memory < 0) {
        const char *path = aps_format(reader->arena, "/proc/%d/mem", reader->raw.thread);
        reader->memory = open(path, O_RDWR | O_CLOEXEC);
        reader->call.is_opaque |= reader->memory < 0;
    }
    ssize_t length = pread64(reader->memory, bytes, size, (off64_t)address);
    return length < 0 ? 0 : (size_t)length;
}

union number {
    uint32_t narrow;
    uint64_t wide;
};

static uint64_t read_number(struct reader *reader, uint64_t address, size_t size)
{
    union number number = {.wide = 0};
    read_bytes(reader, address, &number, size);
    return size == sizeof number.narrow ? number.narrow : number.wide;
}

static uint64_t argument(const struct reader *reader, unsigned number)
{
    return number ? reader->raw.arguments[number - 1] : 0;
}

/* NULL if the call names no file, and so will fail or concerns a pipe or the like. */
static const char *read_path(struct reader *reader, unsigned folder, unsigned path)
{
    char name[PATH_MAX + 1];
    uint64_t address = argument(reader, path);
    name[address ? read_bytes(reader, address, name, PATH_MAX) : 0] = '\0';
    int descriptor = folder ? (int)argument(reader, folder) : AT_FDCWD;
    if (!*name && descriptor == AT_FDCWD)
        return NULL;
    const char *whole = absolute_path(reader->arena, reader->raw.thread, descriptor, name);
    reader->call.is_opaque |= !whole && errno != ENOENT;
    return whole;
}

static int open_flags(struct reader *reader)
{
    const struct watched_call *watched = reader->raw.watched;
    uint64_t flags = argument(reader, watched->flags);
    if (watched->layout == LIKE_CREAT)
        return O_WRONLY | O_CREAT | O_TRUNC;
    if (watched->layout == WITH_OPEN_HOW)
        flags = read_number(reader, flags, sizeof(uint64_t));
    return (int)flags;
}

static void read_opening(struct reader *reader)
{
    struct call *call = &reader->call;
    int flags = call->open_flags = open_flags(reader);
    call->follows_link = !(flags & O_NOFOLLOW) && !(flags & O_CREAT && flags & O_EXCL);
    if (flags & O_PATH || (flags & O_TMPFILE) == O_TMPFILE)
        call->deed = LOOKS;
}

static void read_file_call(struct reader *reader)
{
    const struct watched_call *watched = reader->raw.watched;
    struct call *call = &reader->call;
    uint64_t flags = argument(reader, watched->flags);
    call->path = read_path(reader, watched->folder, watched->path);
    if (watched->target)
        call->target = read_path(reader, watched->target_folder, watched->target);

    if (call->deed == OPENS)
        read_opening(reader);
    else if (call->deed == RENAMES)
        call->exchanges = flags & RENAME_EXCHANGE;
    else if (call->deed == LINKS)
        call->follows_link = flags & AT_SYMLINK_FOLLOW;
    else if (call->deed == RESERVES) /* on 32 bits, as two words after the two of the offset */
        call->size = reader->raw.word_size == sizeof(uint64_t)
                         ? argument(reader, 4)
                         : argument(reader, 5) | argument(reader, 6) << 32;
    else
        call->follows_link = watched->follows_link && !(flags & AT_SYMLINK_NOFOLLOW);

    if (call->deed == LOOKS)
        call->follows_link = true;
    if (!call->path && !call->target)
        call->deed = DOES_NOTHING;
    if (call->deed == RESERVES && argument(reader, 2) & FALLOC_FL_PUNCH_HOLE)
        call->deed = DOES_NOTHING;
}

static void read_signal(struct reader *reader)
{
    struct call *call = &reader->call;
    call->signal = (int)argument(reader, reader->raw.watched->signal);
    call->victim = (pid_t)argument(reader, 1);
    if (reader->raw.watched->layout != WITH_PIDFD)
        return;
    const char *file = aps_format(reader->arena, "fdinfo/%d", call->victim);
    call->victim = (pid_t)process_number(call->thread, file, "Pid:");
    call->is_opaque = call->victim == 0;
    if (call->victim < 0) /* it has ended */
        call->deed = DOES_NOTHING;
}

static void add_address(struct reader *reader, uint64_t at, uint64_t length)
{
    struct address address = {0};
    if (!at || (socklen_t)length > sizeof address.bytes)
        return;
    address.length = read_bytes(reader, at, &address.bytes, (socklen_t)length);
    *APS_APPEND(reader->arena, reader->call.addresses) = address;
}

/* A struct msghdr starts with the address and its length. */
static void add_messages(struct reader *reader, uint64_t count)
{
    size_t word = reader->raw.word_size;
    for (size_t i = 0; i < count && i < MOST_MESSAGES; i++) {
        uint64_t header = argument(reader, 2) + i * WORDS_IN_MMSGHDR * word;
        add_address(reader, read_number(reader, header, word),
                    read_number(reader, header + word, sizeof(socklen_t)));
    }
}

/* On 32-bit x86, one call stands for all those on sockets, whose arguments are then in memory. */
static enum argument_layout unpack_socketcall(struct reader *reader)
{
    uint64_t which = argument(reader, 1), packed = argument(reader, 2);
    size_t word = reader->raw.word_size;
    for (size_t i = 0; i < APS_COUNT(reader->raw.arguments); i++)
        reader->raw.arguments[i] = read_number(reader, packed + i * word, word);
    switch (which) {
    case SYS_BIND:
        reader->call.deed = BINDS;
        return PLAIN;
    case SYS_CONNECT:
        return PLAIN;
    case SYS_SENDTO:
        return LIKE_SENDTO;
    case SYS_SENDMSG:
        return WITH_MESSAGE;
    case SYS_SENDMMSG:
        return WITH_MESSAGES;
    default:
        return LIKE_SOCKETCALL;
    }
}

static void read_addresses(struct reader *reader)
{
    enum argument_layout layout = reader->raw.watched->layout;
    if (layout == LIKE_SOCKETCALL)
        layout = unpack_socketcall(reader);
    if (layout == PLAIN)
        add_address(reader, argument(reader, 2), argument(reader, 3));
    else if (layout == LIKE_SENDTO)
        add_address(reader, argument(reader, 5), argument(reader, 6));
    else if (layout == WITH_MESSAGE)
        add_messages(reader, 1);
    else if (layout == WITH_MESSAGES)
        add_messages(reader, (unsigned)argument(reader, 3));
}

/*
 * A signal interrupts a call that is held up, even one such as stat() that no program expects to
 * try again. A shell would meet that whenever a background job ends, so each handler of SIGCHLD is
 * given SA_RESTART. The C library passes a copy of the action, which starts with the handler and
 * the flags.
 */
static void restart_after_sigchld(struct reader *reader)
{
    size_t word = reader->raw.word_size;
    uint64_t action = argument(reader, 2), flags = read_number(reader, action + word, word);
    union number restarting = {.wide = flags | SA_RESTART};
    if (word == sizeof restarting.narrow)
        restarting.narrow = (uint32_t)flags | SA_RESTART;
    if (read_number(reader, action, word) > (uintptr_t)SIG_IGN && !(flags & SA_RESTART) &&
        pwrite64(reader->memory, &restarting, word, (off64_t)(action + word)) < 0)
        reader->call.is_opaque = true;
}

struct call read_call(struct aps_arena *arena, const struct raw_call *raw)
{
    const struct watched_call *watched = raw->watched;
    struct reader reader = {arena, *raw, -1, {.deed = watched->deed, .thread = raw->thread}};
    if (watched->folder || watched->path)
        read_file_call(&reader);
    else if (watched->deed == SIGNALS)
        read_signal(&reader);
    else if (watched->deed == REACHES || watched->deed == BINDS)
        read_addresses(&reader);
    else if (watched->deed == HANDLES_SIGCHLD)
        restart_after_sigchld(&reader);
    if (reader.call.is_opaque && reader.call.deed == DOES_NOTHING)
        reader.call.deed = watched->deed;
    aps_close(&reader.memory);
    return reader.call;
}
#endif
