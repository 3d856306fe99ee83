/*
 * A stray is a file or a folder that a mutant has created, and that the baselines do not leave. It
 * is removed when the mutant ends. A journal lists the strays meanwhile, for the next run to remove
 * should this one be killed.
 */
#include <ftw.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/clock.h"
#include "os/confine/processes.h"
#include "os/confine/state.h"
#include "os/files.h"

/* Tests can write for a moment after the journal was last touched. Later changes are the user's. */
#define JOURNAL_SLACK (250 * APS_MILLISECOND)

enum { OPEN_FOLDERS = 16 };

/* The journal starts with the time at which this run was last known to be alive. */
void touch_journal(const struct confinement *confinement)
{
    int64_t now = aps_calendar_time();
    if (confinement->journalled && pwrite(confinement->journal, &now, sizeof now, 0) > 0)
        lseek(confinement->journal, 0, SEEK_END);
}

void add_stray(struct guard *guard, struct known_file *file, const char *origin, pid_t thread)
{
    struct confinement *confinement = guard->confinement;
    *APS_APPEND(&guard->stray_arena, guard->strays) = (struct stray){
        .file = file,
        .origin = aps_copy_text(&guard->stray_arena, origin),
        .creator = (pid_t)process_number(thread, "status", "Tgid:"),
        .outlives_trial = guard->mode == GUARD_SETTING_UP,
    };
    confinement->journalled++;
    touch_journal(confinement);

    /* With a minus sign, the path holds something older than the run. */
    dprintf(confinement->journal, "%c%s%c", origin ? '-' : '+', file->path, '\0');
}

const char *origin_of(const struct guard *guard, const char *path)
{
    for (size_t i = guard->strays.count; i-- > 0;)
        if (strcmp(guard->strays.items[i].file->path, path) == 0)
            return guard->strays.items[i].origin;
    return NULL;
}

static int64_t began; /* nftw() passes no context */

static int is_older(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)path, (void)type, (void)walk;
    return aps_change_time(status) < began;
}

/* What was moved goes back. No folder is removed that holds something older than the run. */
static void remove_stray(const struct confinement *confinement, const struct stray *stray,
                         bool *is_safe)
{
    const char *path = stray->file->path;
    began = confinement->began;
    if (!aps_exists(path))
        stray->file->is_made = false;
    else if (stray->origin)
        *is_safe = rename(path, stray->origin) == 0 && *is_safe;
    else if (remove(path) != 0 && *is_safe && nftw(path, is_older, OPEN_FOLDERS, FTW_PHYS) == 0)
        aps_remove_tree(path);
    stray->file->is_made &= aps_exists(path);
}

/* A server that a before-all hook started may need its new files for as long as it runs. */
static bool is_in_use(const struct guard *guard, const struct stray *stray)
{
    return stray->outlives_trial || (stray->creator != guard->worker && stray->creator > 0 &&
                                     process_number(stray->creator, "status", "VmRSS:") > 0);
}

void remove_strays(struct guard *guard, bool worker_has_ended)
{
    struct confinement *confinement = guard->confinement;
    size_t count = guard->strays.count;
    if (count == 0)
        return;
    bool is_safe = true;
    for (struct stray *stray = guard->strays.items + count; stray-- > guard->strays.items;) {
        stray->outlives_trial = !worker_has_ended && is_in_use(guard, stray);
        if (!stray->outlives_trial && !stray->file->stays)
            remove_stray(confinement, stray, &is_safe);
    }

    guard->strays.count = 0;
    for (size_t i = 0; i < count; i++)
        if (guard->strays.items[i].outlives_trial)
            guard->strays.items[guard->strays.count++] = guard->strays.items[i];
    confinement->journalled -= count - guard->strays.count;
    if (guard->strays.count == 0) {
        aps_arena_release(&guard->stray_arena);
        guard->strays.items = NULL;
    }
    if (confinement->journalled == 0 && ftruncate(confinement->journal, 0) == 0)
        lseek(confinement->journal, 0, SEEK_SET);
}

static bool is_untouched_since(const char *path, int64_t time)
{
    struct stat status;
    return lstat(path, &status) == 0 &&
           (S_ISDIR(status.st_mode) || aps_change_time(&status) <= time);
}

void confinement_clear_journal(const char *journal)
{
    FILE *in = fopen(journal, "r");
    if (!in)
        return;
    struct aps_arena arena = {0};
    struct aps_strings entries = {0};
    int64_t alive_at = 0;
    if (fread(&alive_at, sizeof alive_at, 1, in) != 1)
        alive_at = 0;
    char *entry = NULL;
    size_t room = 0;
    for (ssize_t length; (length = getdelim(&entry, &room, '\0', in)) > 0 && !entry[length - 1];)
        aps_strings_add(&arena, &entries, aps_copy_text(&arena, entry));
    free(entry);

    for (size_t i = entries.count; i-- > 0;) {
        const char *path = entries.items[i] + 1;
        if (entries.items[i][0] == '+' &&
            !aps_strings_have(entries, aps_format(&arena, "-%s", path)) &&
            is_untouched_since(path, aps_time_sum(alive_at, JOURNAL_SLACK)))
            remove(path);
    }
    fclose(in);
    unlink(journal);
    aps_arena_release(&arena);
}
