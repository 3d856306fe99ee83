#include "os/confine/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "os/files.h"

enum { MOST_LINKS = 40 };

static const char *link_text(struct aps_arena *arena, const char *path)
{
    char text[PATH_MAX];
    ssize_t length = readlink(path, text, sizeof text);
    return length < 0 ? NULL : aps_copy(arena, (struct aps_span){text, (size_t)length});
}

const char *absolute_path(struct aps_arena *arena, pid_t thread, int descriptor, const char *name)
{
    const char *start = "root";
    if (*name != '/')
        start = descriptor == AT_FDCWD ? "cwd" : aps_format(arena, "fd/%d", descriptor);
    const char *base = link_text(arena, aps_format(arena, "/proc/%d/%s", thread, start));
    if (!base)
        return NULL;
    errno = ENOENT;
    if (*base != '/')
        return NULL;
    if (!*name)
        return base;
    return aps_format(arena, "%s/%s", base[1] ? base : "", name + (*name == '/'));
}

struct walk {
    struct aps_arena *arena;
    pid_t thread;
    const char *done; /* "" for the root */
    const char *rest;
    size_t links;
};

static struct aps_span next_name(struct walk *walk)
{
    walk->rest += strspn(walk->rest, "/");
    struct aps_span name = {walk->rest, strcspn(walk->rest, "/")};
    walk->rest += name.length;
    return name;
}

static const char *path_with(const struct walk *walk, struct aps_span name)
{
    if (aps_span_is(name, ".") || name.length == 0)
        return walk->done;
    if (aps_span_is(name, ".."))
        return *walk->done
                   ? aps_copy(walk->arena, aps_span_between(walk->done, strrchr(walk->done, '/')))
                   : "";
    if (strcmp(walk->done, "/proc") == 0 &&
        (aps_span_is(name, "self") || aps_span_is(name, "thread-self")))
        return aps_format(walk->arena, "/proc/%d", walk->thread);
    return aps_format(walk->arena, "%s/%.*s", walk->done, APS_SPAN_ARGS(name));
}

/* In /proc, a descriptor's link may read "pipe:[7]", which leads nowhere. */
static bool follow_link(struct walk *walk, const char *path)
{
    const char *text = link_text(walk->arena, path);
    if (!text || ++walk->links > MOST_LINKS ||
        (*text != '/' && aps_path_below(path, "/proc") && strchr(text, ':')))
        return false;
    if (*text == '/')
        walk->done = "";
    walk->rest = aps_format(walk->arena, "%s%s", text, walk->rest);
    return true;
}

static enum presence presence_after(int error, const char *path, bool is_last)
{
    if (error == ENOENT)
        return is_last ? ABSENT : UNREACHABLE;
    bool is_too_deep = error == ENAMETOOLONG && strlen(path) >= PATH_MAX;
    return error == EACCES || is_too_deep ? HIDDEN : UNREACHABLE;
}

struct place find_place(struct aps_arena *arena, pid_t thread, const char *absolute,
                        bool follows_last_link)
{
    struct walk walk = {arena, thread, "", absolute, 0};
    for (;;) {
        const char *path = path_with(&walk, next_name(&walk));
        bool is_last = !walk.rest[strspn(walk.rest, "/")];
        struct place place = {.path = *path ? path : "/"};
        if (lstat(place.path, &place.status) != 0) {
            place.presence = presence_after(errno, path, is_last);
            place.path = aps_format(arena, "%s%s", path, is_last ? "" : walk.rest);
            return place;
        }
        if (S_ISLNK(place.status.st_mode) && (*walk.rest || follows_last_link)) {
            if (!follow_link(&walk, path))
                return (struct place){.path = path, .presence = UNREACHABLE};
        } else if (is_last) {
            return place;
        } else {
            walk.done = path;
        }
    }
}
