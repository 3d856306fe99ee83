/* Which processes a call may signal, and which addresses it may reach. */
#include <arpa/inet.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <stddef.h>
#include <sys/un.h>
#include <unistd.h>

#include "os/confine/processes.h"
#include "os/confine/state.h"
#include "os/files.h"

/* Through this family a process talks to Linux itself, as getaddrinfo() does. */
enum { NETLINK = 16 };

static int judge_contact(struct guard *guard, const char *verb, const char *name)
{
    if (is_learning(guard))
        aps_map_add(&guard->confinement->arena, &guard->confinement->permits, name);
    else if (!aps_map_get(&guard->confinement->permits, aps_span_of(name)))
        return refuse(guard, "tried to %s %s", verb, name);
    return 0;
}

/* Whether it is gone is asked last, since it may end while we look for its parents. */
static bool is_a_stranger(pid_t process)
{
    return !process_is_ours(process) && !process_is_gone(process);
}

static bool has_strangers(struct aps_arena *arena, pid_t group)
{
    if (process_is_ours(group) || process_is_gone(-group))
        return false;
    struct processes all = numbers_in(arena, "/proc");
    for (size_t i = 0; i < all.count; i++)
        if (getpgid(all.items[i]) == group && is_a_stranger(all.items[i]))
            return true;
    return is_a_stranger(group);
}

int judge_signal(struct guard *guard, struct aps_arena *arena, const struct call *call)
{
    pid_t victim = call->victim, group = victim ? 0 : getpgid(call->thread);
    if (call->signal == 0 || victim == call->thread || victim == INT32_MIN || group < 0)
        return 0;
    if (victim == -1)
        return judge_contact(guard, "signal", "every process");
    if (victim > 0 && is_a_stranger(victim))
        return judge_contact(guard, "signal", aps_format(arena, "process %d", victim));
    if (victim < 0)
        group = -victim;
    if (victim <= 0 && has_strangers(arena, group))
        return judge_contact(guard, "signal", aps_format(arena, "process group %d", group));
    return 0;
}

void note_channel(struct guard *guard, const char *name)
{
    struct confinement *confinement = guard->confinement;
    struct users *users = aps_map_get(&confinement->channels, aps_span_of(name));
    if (!users) {
        users = APS_NEW(&confinement->arena, struct users, 1);
        aps_map_put(&confinement->arena, &confinement->channels,
                    aps_copy_text(&confinement->arena, name), users);
    }
    note_use(guard, users, name, true, true);
}

static int judge_internet(struct guard *guard, struct aps_arena *arena, const struct call *call,
                          const struct address *address)
{
    const struct sockaddr_in *four = (const void *)&address->bytes;
    const struct sockaddr_in6 *six = (const void *)&address->bytes;
    char host[INET6_ADDRSTRLEN];
    if (address->bytes.ss_family == AF_INET)
        inet_ntop(AF_INET, &four->sin_addr, host, sizeof host);
    else if (IN6_IS_ADDR_V4MAPPED(&six->sin6_addr))
        inet_ntop(AF_INET, six->sin6_addr.s6_addr + 12, host, sizeof host);
    else
        inet_ntop(AF_INET6, &six->sin6_addr, host, sizeof host);

    int error = call->deed == BINDS ? 0 : judge_contact(guard, "reach", host);
    if (!error && four->sin_port)
        note_channel(guard, aps_format(arena, "port %d", ntohs(four->sin_port)));
    return error;
}

/* A socket that has a name, but no file. */
static int judge_abstract(struct guard *guard, struct aps_arena *arena, const struct call *call,
                          struct aps_span name)
{
    char *shown = aps_format(arena, "@%*s", (int)name.length - 1, "");
    for (size_t i = 1; i < name.length; i++)
        shown[i] = (char)(name.start[i] ? name.start[i] : '@');
    if (call->deed == BINDS)
        aps_map_add(&guard->confinement->arena, &guard->confinement->permits, shown);
    note_channel(guard, shown);
    return judge_contact(guard, "reach", shown);
}

static int judge_local(struct guard *guard, struct aps_arena *arena, const struct call *call,
                       const struct address *address)
{
    size_t start = offsetof(struct sockaddr_un, sun_path);
    if (address->length <= start)
        return 0;
    struct aps_span name = {(const char *)&address->bytes + start, address->length - start};
    if (!*name.start)
        return judge_abstract(guard, arena, call, name);

    struct call on_file = {.deed = call->deed == BINDS ? CREATES : LOOKS,
                           .thread = call->thread,
                           .follows_link = call->deed != BINDS};
    on_file.path = absolute_path(arena, call->thread, AT_FDCWD, aps_copy(arena, name));
    int error = judge_file_call(guard, arena, &on_file);
    if (call->deed == BINDS || !on_file.path)
        return error;
    struct place place = find_place(arena, call->thread, on_file.path, true);
    if (place.presence == ABSENT || place.presence == UNREACHABLE)
        return 0;
    if (!aps_path_below(place.path, guard->confinement->settings.scratch))
        note_channel(guard, shown_path(guard, place.path));
    if (is_made_by_run(guard->confinement, &place))
        return 0;
    return judge_contact(guard, "reach", shown_path(guard, place.path));
}

static int judge_address(struct guard *guard, struct aps_arena *arena, const struct call *call,
                         const struct address *address)
{
    int family = address->bytes.ss_family;
    if (family == AF_INET || family == AF_INET6)
        return judge_internet(guard, arena, call, address);
    if (family == AF_UNIX)
        return judge_local(guard, arena, call, address);
    if (family == AF_UNSPEC || family == NETLINK)
        return 0;
    const char *name = aps_format(arena, "an address of family %d", family);
    note_channel(guard, name);
    return judge_contact(guard, "reach", name);
}

int judge_addresses(struct guard *guard, struct aps_arena *arena, const struct call *call)
{
    int error = 0;
    for (size_t i = 0; !error && i < call->addresses.count; i++)
        error = judge_address(guard, arena, call, &call->addresses.items[i]);
    return error;
}
