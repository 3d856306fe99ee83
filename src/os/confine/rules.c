/* What the rules for files, contacts and limits have in common. */
#include <errno.h>

#include "os/confine/state.h"
#include "os/files.h"

int refuse(struct guard *guard, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!guard->report.offence)
        guard->report.offence = aps_vformat(&guard->arena, format, arguments);
    va_end(arguments);
    return EPERM;
}

bool is_learning(const struct guard *guard)
{
    return guard->mode == GUARD_LEARNING;
}

const char *shown_path(const struct guard *guard, const char *path)
{
    const char *relative = aps_path_below(path, guard->confinement->project);
    return relative && *relative ? relative : path;
}

void note_use(const struct guard *guard, struct users *users, const char *name, bool reads,
              bool writes)
{
    struct confinement *confinement = guard->confinement;
    if (reads) {
        users->has_readers |= users->reader && users->reader != guard;
        users->reader = guard;
    }
    if (writes) {
        users->has_writers |= users->writer && users->writer != guard;
        users->writer = guard;
    }
    bool differ = users->reader != users->writer || users->has_readers || users->has_writers;
    if (!confinement->shared && users->reader && users->writer && differ)
        confinement->shared = aps_copy_text(&confinement->arena, name);
}
