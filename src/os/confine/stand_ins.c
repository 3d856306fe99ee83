/*
 * Tests often open a file for writing, and only read it, as SQLite does. What is then written
 * cannot be watched. So a mutant gets a copy in its place, and is refused afterwards if it has
 * changed that.
 */
#include <fcntl.h>
#include <unistd.h>

#include "os/clock.h"
#include "os/confine/state.h"
#include "os/files.h"

struct stand_in {
    char *path;
    int64_t original_changed_at;
};

/* A write moves the copy's time away from this. */
static const struct timespec UNWRITTEN[2] = {{.tv_sec = 1}, {.tv_sec = 1}};

static bool is_unwritten(const struct stand_in *stand_in)
{
    struct stat status;
    return stat(stand_in->path, &status) == 0 && status.st_mtime == UNWRITTEN->tv_sec;
}

static bool copy(struct confinement *confinement, struct known_file *file, int64_t changed_at)
{
    struct stand_in *stand_in = file->stand_in;
    if (stand_in) {
        unlink(stand_in->path);
    } else {
        stand_in = file->stand_in = APS_NEW(&confinement->arena, struct stand_in, 1);
        stand_in->path = aps_format(&confinement->arena, "%s/stand-in-%zu",
                                    confinement->settings.scratch, confinement->stand_in_count++);
    }
    stand_in->original_changed_at = changed_at;
    return aps_copy_file(file->path, stand_in->path) &&
           utimensat(AT_FDCWD, stand_in->path, UNWRITTEN, 0) == 0;
}

/* An empty file has nothing to lose, and may be a lock that other programs must see. */
int open_stand_in(struct guard *guard, struct known_file *file, const struct place *place)
{
    int64_t changed_at = aps_change_time(&place->status);
    if (!S_ISREG(place->status.st_mode) || place->status.st_size == 0 ||
        access(file->path, W_OK) != 0)
        return 0;
    bool is_open = false;
    for (size_t i = 0; i < guard->stand_ins.count; i++)
        is_open |= guard->stand_ins.items[i] == file;
    bool is_ready = is_open || (file->stand_in && is_unwritten(file->stand_in) &&
                                file->stand_in->original_changed_at == changed_at);
    if (!is_ready && !copy(guard->confinement, file, changed_at))
        return refuse(guard, "tried to open %s for writing", shown_path(guard, file->path));
    if (!is_open)
        *APS_APPEND(&guard->arena, guard->stand_ins) = file;
    guard->stand_in = file->stand_in->path;
    return 0;
}

void check_stand_ins(struct guard *guard)
{
    for (size_t i = 0; i < guard->stand_ins.count; i++)
        if (!is_unwritten(guard->stand_ins.items[i]->stand_in))
            refuse(guard, "tried to write to %s",
                   shown_path(guard, guard->stand_ins.items[i]->path));
}
