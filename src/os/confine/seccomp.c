#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "os/confine/seccomp.h"

#include <errno.h>

#ifdef __linux__
#include <fcntl.h>
#include <limits.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "os/events.h"
#include "os/platform.h"
#include "os/process.h"

/* Newer than some systems' headers: Linux 5.19 and 6.6. */
#define WAIT_KILLABLE_ONCE_RECEIVED (1UL << 5)
#define SET_LISTENER_FLAGS SECCOMP_IOW(4, __u64)
#define WAKE_ON_SAME_CORE 1UL

/* Calls since Linux 6.6 are unknown here, so they fail as they would on a kernel without them. */
enum { FIRST_UNKNOWN_CALL = 452, END_OF_COMMON_CALLS = 1024 };

/* A signal 0 to no process, which our guards answer with an error that the kernel never gives. */
enum { PASSWORD = INT_MAX, COUNTERSIGN = ENOANO };

struct call_filter {
    struct sock_fprog program;
};

static int add_rule(scmp_filter_ctx rules, const struct watched_call *watched)
{
    const char *name = watched->name;
    int number = seccomp_syscall_resolve_name(name);
    if (number == __NR_SCMP_ERROR)
        return -ENOSYS;
    if (aps_strings_have(APS_STRINGS("kill", "openat", "execve", "sendmsg"), name))
        return seccomp_rule_add(rules, SCMP_ACT_NOTIFY, number, 1,
                                SCMP_A3(SCMP_CMP_NE, APS_UNWATCHED, 0));
    if (watched->deed == LOOKS && watched->flags) /* fstat() is made of these */
        return seccomp_rule_add(
            rules, SCMP_ACT_NOTIFY, number, 1,
            SCMP_CMP(watched->flags - 1U, SCMP_CMP_MASKED_EQ, AT_EMPTY_PATH, 0));
    if (watched->deed == HANDLES_SIGCHLD)
        return seccomp_rule_add(rules, SCMP_ACT_NOTIFY, number, 3, SCMP_A0(SCMP_CMP_EQ, SIGCHLD, 0),
                                SCMP_A1(SCMP_CMP_NE, 0, 0), SCMP_A4(SCMP_CMP_NE, APS_UNWATCHED, 0));
    if (watched->layout == LIKE_SENDTO) /* send() has no address */
        return seccomp_rule_add(rules, SCMP_ACT_NOTIFY, number, 1, SCMP_A4(SCMP_CMP_NE, 0, 0));
    return seccomp_rule_add(rules, SCMP_ACT_NOTIFY, number, 0);
}

/* Returns 0, or an error number with a minus sign. */
static int export_rules(int file)
{
    scmp_filter_ctx rules = seccomp_init(SCMP_ACT_ALLOW);
    if (!rules)
        return -ENOMEM;
    int result = seccomp_attr_set(rules, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_ERRNO(ENOSYS));
    if (seccomp_arch_native() == SCMP_ARCH_X86_64)
        seccomp_arch_add(rules, SCMP_ARCH_X86);
    if (seccomp_arch_native() == SCMP_ARCH_AARCH64)
        seccomp_arch_add(rules, SCMP_ARCH_ARM);
    for (const struct watched_call *each = WATCHED_CALLS; result == 0 && each->name; each++)
        result = add_rule(rules, each);
    if (result == 0)
        result = seccomp_export_bpf(rules, file);
    seccomp_release(rules);
    return result;
}

/* Returns 0 or an error number. */
static int compile(struct aps_arena *arena, struct call_filter *filter)
{
    static const struct sock_filter refuse_unknown[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, FIRST_UNKNOWN_CALL, 0, 2),
        BPF_JUMP(BPF_JMP | BPF_JGE | BPF_K, END_OF_COMMON_CALLS, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
    };
    size_t start = APS_COUNT(refuse_unknown);
    struct sock_filter *code = APS_NEW(arena, struct sock_filter, BPF_MAXINSNS);
    memcpy(code, refuse_unknown, sizeof refuse_unknown);

    int file = memfd_create("filter", MFD_CLOEXEC);
    int error = file < 0 ? errno : -export_rules(file);
    ssize_t size = error ? 0 : pread(file, code + start, (BPF_MAXINSNS - start) * sizeof *code, 0);
    filter->program =
        (struct sock_fprog){(unsigned short)(start + (size_t)size / sizeof *code), code};
    aps_close(&file);
    return error;
}

/* What a new process tells its parent: an error number, or 0 with the listener's descriptor. */
struct message {
    int error;
    struct iovec data;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    struct msghdr header;
};

static void open_message(struct message *message)
{
    *message = (struct message){
        .data = {&message->error, sizeof message->error},
        .header = {.msg_iov = &message->data,
                   .msg_iovlen = 1,
                   .msg_control = message->control,
                   .msg_controllen = sizeof message->control},
    };
}

_Noreturn static void give_up(int parent)
{
    int error = errno;
    _exit(write(parent, &error, sizeof error) < 0 ? 126 : 127);
}

static int load(const struct call_filter *filter, unsigned long flags)
{
    flags |= SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &filter->program);
}

static void enter(const struct call_filter *filter, int parent)
{
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
        give_up(parent);
    int listener = load(filter, WAIT_KILLABLE_ONCE_RECEIVED);
    if (listener < 0 && errno == EINVAL)
        listener = load(filter, 0);
    if (listener < 0)
        give_up(parent);

    struct message message;
    open_message(&message);
    struct cmsghdr *rights = CMSG_FIRSTHDR(&message.header);
    *rights = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof listener), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(rights), &listener, sizeof listener);
    if (syscall(SYS_sendmsg, parent, &message.header, 0L, APS_UNWATCHED) < 0)
        give_up(parent);
    close(listener);
}

/* Returns 0 or an error number, once the child has closed its end by exec or otherwise. */
static int await_entry(int child, struct listener *listener)
{
    struct message message;
    open_message(&message);
    message.error = ECHILD;
    ssize_t length = recvmsg(child, &message.header, MSG_CMSG_CLOEXEC);
    const struct cmsghdr *rights = length > 0 ? CMSG_FIRSTHDR(&message.header) : NULL;
    if (!rights)
        return message.error ? message.error : EMFILE;
    memcpy(&listener->descriptor, CMSG_DATA(rights), sizeof listener->descriptor);
    ioctl(listener->descriptor, SET_LISTENER_FLAGS, WAKE_ON_SAME_CORE);
    return read(child, &message.error, sizeof message.error) < 0 ? errno : message.error;
}

/* Like fork(), but the child is under the filter, and `*channel` leads to its waiting parent. */
static pid_t fork_filtered(const struct call_filter *filter, struct listener *listener,
                           int *channel)
{
    int ends[2];
    *listener = (struct listener){.descriptor = -1};
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return -1;
    pid_t child = fork();
    if (child == 0) {
        setpgid(0, 0);
        enter(filter, *channel = ends[1]);
        return 0;
    }
    int error = errno;
    close(ends[1]);
    if (child > 0)
        error = await_entry(ends[0], listener);
    close(ends[0]);
    if (child > 0 && error) {
        aps_process_finish(child);
        aps_close(&listener->descriptor);
    }
    errno = error;
    return error ? -1 : child;
}

int filter_launch(const struct call_filter *filter, struct listener *listener, pid_t *pid,
                  char *const *argv, char *const *environment, const int streams[3])
{
    int parent = -1;
    *pid = fork_filtered(filter, listener, &parent);
    if (*pid != 0)
        return *pid < 0 ? errno : 0;
    for (int stream = 0; stream < 3; stream++)
        dup2(streams[stream], stream);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0}); /* the kernel would write one unwatched */
    syscall(SYS_execve, argv[0], argv, environment, APS_UNWATCHED);
    give_up(parent);
}

static const struct watched_call *watched_call(const struct seccomp_data *data)
{
    char *name = seccomp_syscall_resolve_num_arch(data->arch, data->nr);
    const struct watched_call *watched = WATCHED_CALLS;
    while (watched->name && !(name && strcmp(watched->name, name) == 0))
        watched++;
    free(name);
    return watched->name ? watched : NULL;
}

bool listener_receive(struct listener *listener, struct aps_arena *arena, struct call *call)
{
    struct seccomp_notif held = {0};
    if (ioctl(listener->descriptor, SECCOMP_IOCTL_NOTIF_RECV, &held) != 0)
        return false;
    listener->missed_call |= listener->has_listened && held.id != listener->call_id + 1;
    listener->has_listened = true;
    listener->call_id = held.id;

    bool is_wide = held.data.arch & __AUDIT_ARCH_64BIT;
    struct raw_call raw = {.thread = (pid_t)held.pid,
                           .watched = watched_call(&held.data),
                           .word_size = is_wide ? sizeof(uint64_t) : sizeof(uint32_t)};
    for (size_t i = 0; i < APS_COUNT(raw.arguments); i++)
        raw.arguments[i] = is_wide ? held.data.args[i] : (uint32_t)held.data.args[i];
    *call = raw.watched ? read_call(arena, &raw) : (struct call){.deed = USES_IPC};

    /* A caller that has been killed meanwhile has no arguments left to read. */
    if (call->is_opaque && ioctl(listener->descriptor, SECCOMP_IOCTL_NOTIF_ID_VALID, &held.id) != 0)
        return false;
    if (call->deed != SIGNALS || call->victim != PASSWORD)
        return true;
    listener_answer(listener, COUNTERSIGN);
    return false;
}

void listener_answer(struct listener *listener, int error)
{
    struct seccomp_notif_resp answer = {.id = listener->call_id,
                                        .error = -error,
                                        .flags = error ? 0 : SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    if (ioctl(listener->descriptor, SECCOMP_IOCTL_NOTIF_SEND, &answer) != 0)
        listener->missed_call = true;
}

bool listener_open_instead(struct listener *listener, const char *path, int flags)
{
    int own = open(path, (flags & ~O_CREAT) | O_CLOEXEC);
    struct seccomp_notif_addfd gift = {.id = listener->call_id,
                                       .srcfd = (uint32_t)own,
                                       .newfd_flags = (uint32_t)flags & O_CLOEXEC};
    struct seccomp_notif_resp answer = {
        .id = listener->call_id,
        .val = ioctl(listener->descriptor, SECCOMP_IOCTL_NOTIF_ADDFD, &gift)};
    aps_close(&own);
    return answer.val >= 0 && ioctl(listener->descriptor, SECCOMP_IOCTL_NOTIF_SEND, &answer) == 0;
}

/* Returns NULL, or what does not work. */
static const char *try_out(struct aps_arena *arena, const struct call_filter *filter)
{
    struct listener listener;
    int parent = -1;
    pid_t child = fork_filtered(filter, &listener, &parent);
    if (child == 0) {
        close(parent);
        _exit(access("/", F_OK));
    }
    if (child < 0 && errno == EBUSY)
        return "another program is watching their system calls already";
    if (child < 0)
        return aps_format(arena, "a seccomp filter cannot be set: %s", strerror(errno));

    struct call call;
    const char *obstacle = NULL;
    while (poll(&(struct pollfd){listener.descriptor, POLLIN, 0}, 1, -1) < 0 && errno == EINTR)
        continue;
    if (!listener_receive(&listener, arena, &call) || call.is_opaque)
        obstacle = "their memory cannot be read through /proc";
    listener_answer(&listener, 0);
    if (!obstacle && listener.missed_call)
        obstacle = "this needs Linux 5.5 or later";
    aps_process_finish(child);
    close(listener.descriptor);
    return obstacle;
}

struct call_filter *filter_new(struct aps_arena *arena, const char **obstacle)
{
    *obstacle = NULL;
    if (kill(PASSWORD, 0) != 0 && errno == COUNTERSIGN)
        return NULL;
    struct call_filter *filter = APS_NEW(arena, struct call_filter, 1);
    int error = compile(arena, filter);
    *obstacle = error ? aps_format(arena, "a seccomp filter cannot be made: %s", strerror(error))
                      : try_out(arena, filter);
    return *obstacle ? NULL : filter;
}
#else
struct call_filter *filter_new(struct aps_arena *arena, const char **obstacle)
{
    (void)arena;
    *obstacle = "this needs Linux";
    return NULL;
}

int filter_launch(const struct call_filter *filter, struct listener *listener, pid_t *pid,
                  char *const *argv, char *const *environment, const int streams[3])
{
    (void)filter, (void)listener, (void)pid, (void)argv, (void)environment, (void)streams;
    return ENOSYS;
}

bool listener_receive(struct listener *listener, struct aps_arena *arena, struct call *call)
{
    (void)listener, (void)arena, (void)call;
    return false;
}

void listener_answer(struct listener *listener, int error)
{
    (void)listener, (void)error;
}

bool listener_open_instead(struct listener *listener, const char *path, int flags)
{
    (void)listener, (void)path, (void)flags;
    return false;
}
#endif
