/* Which files a call may change, and what the tests' verdicts depend on. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/clock.h"
#include "os/confine/processes.h"
#include "os/confine/state.h"
#include "os/files.h"

static struct known_file *file_at(const struct confinement *confinement, struct aps_span path)
{
    return aps_map_get(&confinement->files, path);
}

static struct known_file *known_file(struct confinement *confinement, struct aps_span path)
{
    struct known_file *file = file_at(confinement, path);
    if (!file) {
        file = APS_NEW(&confinement->arena, struct known_file, 1);
        file->path = aps_copy(&confinement->arena, path);
        aps_map_put(&confinement->arena, &confinement->files, file->path, file);
    }
    return file;
}

static bool is_scratch(const struct guard *guard, const char *path)
{
    return aps_path_below(path, guard->confinement->settings.scratch);
}

static bool is_kernels(const char *path)
{
    return aps_path_below(path, "/proc") || aps_path_below(path, "/sys");
}

/* An old folder may have been moved into a new one, so the time has to agree. */
bool is_made_by_run(const struct confinement *confinement, const struct place *place)
{
    const char *path = place->path;
    const struct known_file *file = file_at(confinement, aps_span_of(path));
    if (file && file->is_made)
        return true;
    if (place->presence == PRESENT && aps_change_time(&place->status) < confinement->began)
        return false;
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));)
        if ((file = file_at(confinement, aps_span_between(path, slash))) && file->is_made)
            return true;
    return aps_path_below(path, confinement->settings.scratch);
}

/* Writing to these leaves nothing behind, and reaches no one but the run itself. */
static bool is_sink(const struct guard *guard, const struct place *place)
{
    const char *devices[] = {"/dev/null",    "/dev/zero", "/dev/full", "/dev/random",
                             "/dev/urandom", "/dev/tty",  "/dev/ptmx", "/dev/pts/ptmx"};
    const char *process = aps_path_below(place->path, "/proc");
    if (process)
        return process_is_ours((pid_t)strtol(process, NULL, 10));
    if (aps_path_below(place->path, "/dev/pts") &&
        aps_change_time(&place->status) >= guard->confinement->began)
        return true;
    return aps_strings_have((struct aps_strings){devices, APS_COUNT(devices)}, place->path);
}

/* By the name that the test used, so that a link which is turned elsewhere counts as a change. */
static void note_input(struct guard *guard, const char *named, const struct place *place,
                       bool reads)
{
    struct confinement *confinement = guard->confinement;
    if (is_scratch(guard, place->path) || is_kernels(place->path))
        return;
    struct known_file *file = known_file(confinement, aps_span_of(place->path));
    bool is_folder = place->presence == PRESENT && S_ISDIR(place->status.st_mode);
    note_use(guard, &file->users, shown_path(guard, file->path), reads || !is_folder, false);
    if (file->is_output && !is_folder)
        return;
    file->was_read = true;

    if (is_scratch(guard, named) || is_kernels(named) || aps_path_below(named, "/dev"))
        named = place->path;
    struct input *input = aps_map_get(&confinement->inputs_by_path, aps_span_of(named));
    if (!input) {
        input = APS_NEW(&confinement->arena, struct input, 1);
        *input = (struct input){
            .path = aps_copy_text(&confinement->arena, named),
            .real_path = file->path,
            .was_made_by_run = is_made_by_run(confinement, place),
            .changed_at = place->presence == PRESENT ? aps_change_time(&place->status) : 0,
            .file = file};
        aps_map_put(&confinement->arena, &confinement->inputs_by_path, input->path, input);
        *APS_APPEND(&confinement->arena, confinement->inputs) = input;
    }
    input->was_read |= reads;
}

bool input_is_changed_by_tests(const struct input *input)
{
    return input->was_made_by_run || input->file->may_change;
}

enum verb { WRITE, OVERWRITE, CHANGE, CREATE, REMOVE, RENAME, REPLACE, LINK };

struct change_of_file {
    enum verb verb;
    const char *named; /* by the call */
    struct place place;
    bool creates;       /* if it is absent */
    bool renews;        /* nothing of what it held is left */
    bool moves_name;    /* its folder's list of names changes even if it is present */
    const char *origin; /* of something older than the mutant that is moved here */
};

/* What a baseline tried to no effect may be tried again, or its control would be refused. */
static bool may_change(const struct guard *guard, const struct change_of_file *change)
{
    const struct place *place = &change->place;
    const struct known_file *file = file_at(guard->confinement, aps_span_of(place->path));
    return is_learning(guard) || place->presence == ABSENT || place->presence == UNREACHABLE ||
           (file && (file->may_change || file->attempts & 1U << change->verb)) ||
           is_made_by_run(guard->confinement, place);
}

static int refuse_change(struct guard *guard, const struct change_of_file *change)
{
    static const char *const verbs[] = {
        [WRITE] = "write to", [OVERWRITE] = "write to", [CHANGE] = "change",   [CREATE] = "create",
        [REMOVE] = "remove",  [RENAME] = "rename",      [REPLACE] = "replace", [LINK] = "link to",
    };
    return refuse(guard, "tried to %s %s", verbs[change->verb],
                  shown_path(guard, change->place.path));
}

static void learn(struct confinement *confinement, struct known_file *file,
                  const struct change_of_file *change)
{
    if (!file->attempts) {
        *APS_APPEND(&confinement->arena, confinement->learnt) = file;
        if (change->place.presence == PRESENT)
            file->changed_at = aps_change_time(&change->place.status);
    }
    file->attempts |= 1U << change->verb;
    file->is_output |= change->renews && !file->was_read;
    confinement->settled = 0;
}

static void note_new_name(struct guard *guard, const char *path)
{
    const char *slash = strrchr(path, '/');
    struct known_file *folder =
        known_file(guard->confinement, aps_span_between(path, slash + (slash == path)));
    note_use(guard, &folder->users, shown_path(guard, folder->path), false, true);
}

/* For a change that may go ahead. */
static void note_change(struct guard *guard, const struct change_of_file *change, pid_t thread)
{
    struct confinement *confinement = guard->confinement;
    const struct place *place = &change->place;
    bool is_new = place->presence == ABSENT && change->creates;
    if (!is_new && (place->presence == ABSENT || place->presence == UNREACHABLE)) {
        note_input(guard, change->named, place, false);
        return;
    }
    if (change->creates)
        note_writing(guard, place);
    if (is_scratch(guard, place->path) && !(change->origin && !is_learning(guard)))
        return;

    struct known_file *file = known_file(confinement, aps_span_of(place->path));
    if (!is_learning(guard) && !file->may_change)
        note_input(guard, change->named, place, false); /* were it someone's, we would refuse */
    note_use(guard, &file->users, shown_path(guard, file->path), true, true);
    if (is_new || change->moves_name)
        note_new_name(guard, file->path);
    file->is_made |= is_new;
    if (is_learning(guard))
        learn(confinement, file, change);
    else if (guard->mode != GUARD_CLOSING && !file->stays && (is_new || change->origin))
        add_stray(guard, file, change->origin, thread);
}

static int judge_change(struct guard *guard, const struct change_of_file *change, pid_t thread)
{
    if (!may_change(guard, change))
        return refuse_change(guard, change);
    note_change(guard, change, thread);
    return 0;
}

static int judge_opening(struct guard *guard, const struct call *call, struct place place)
{
    int flags = call->open_flags, access = flags & O_ACCMODE;
    bool is_present = place.presence == PRESENT;
    bool is_exclusive = flags & O_CREAT && flags & O_EXCL;
    bool writes = access != O_RDONLY || flags & O_TRUNC;
    if (is_present && is_sink(guard, &place))
        return 0;
    if (is_present && (!writes || is_exclusive || S_ISDIR(place.status.st_mode) ||
                       S_ISLNK(place.status.st_mode))) {
        note_input(guard, call->path, &place, !writes);
        return 0;
    }
    struct change_of_file change = {flags & O_TRUNC ? OVERWRITE : WRITE, call->path, place,
                                    .creates = flags & O_CREAT,
                                    .renews = flags & O_TRUNC || is_exclusive};
    if (!writes && !change.creates) {
        note_input(guard, call->path, &place, true);
        return 0;
    }
    if (is_present)
        note_writing(guard, &place);
    int error = judge_change(guard, &change, call->thread);
    if (!error && access != O_WRONLY && !change.renews)
        note_input(guard, call->path, &place, true);

    struct known_file *file = file_at(guard->confinement, aps_span_of(place.path));
    bool is_only_opened = !error && is_present && !is_learning(guard) && file &&
                          !file->may_change && !is_made_by_run(guard->confinement, &place);
    return is_only_opened ? open_stand_in(guard, file, &place) : error;
}

static int judge_creation(struct guard *guard, const char *named, struct place place, pid_t thread)
{
    if (place.presence != PRESENT)
        return judge_change(guard, &(struct change_of_file){CREATE, named, place, .creates = true},
                            thread);
    note_input(guard, named, &place, false);
    return 0;
}

/* A hard link is a second way to change the file, so making one counts as a change. */
static int judge_link(struct guard *guard, struct aps_arena *arena, const struct call *call,
                      struct place place)
{
    note_input(guard, call->path, &place, true);
    int error = judge_change(
        guard, &(struct change_of_file){LINK, call->path, place, .creates = false}, call->thread);
    struct place target = find_place(arena, call->thread, call->target, false);
    return error ? error : judge_creation(guard, call->target, target, call->thread);
}

static int judge_rename(struct guard *guard, struct aps_arena *arena, const struct call *call,
                        struct place place)
{
    struct change_of_file from = {RENAME, call->path, place, .moves_name = true};
    struct change_of_file to = {REPLACE, call->target,
                                find_place(arena, call->thread, call->target, false),
                                .creates = true, .renews = !call->exchanges};
    if (place.presence == ABSENT || place.presence == UNREACHABLE)
        return judge_change(guard, &from, call->thread);
    if (!may_change(guard, &from))
        return refuse_change(guard, &from);
    if (!may_change(guard, &to))
        return refuse_change(guard, &to);

    bool is_old = !is_made_by_run(guard->confinement, &place);
    if (is_old)
        note_input(guard, call->path, &place, true);
    const struct known_file *file = file_at(guard->confinement, aps_span_of(place.path));
    if (!call->exchanges)
        to.origin = is_old || (file && file->stays) ? place.path : origin_of(guard, place.path);
    note_change(guard, &from, call->thread);
    note_change(guard, &to, call->thread);
    return 0;
}

/* The kernel reads a script's interpreter with no call that we could see. */
static void note_interpreter(struct guard *guard, struct aps_arena *arena, pid_t thread,
                             const char *script)
{
    char name[256];
    FILE *in = fopen(script, "r");
    if (!in)
        return;
    const char *path = NULL;
    if (fscanf(in, "#!%255s", name) == 1)
        path = absolute_path(arena, thread, AT_FDCWD, name);
    fclose(in);
    if (!path)
        return;
    struct place place = find_place(arena, thread, path, true);
    note_input(guard, path, &place, true);
}

static int judge_program(struct guard *guard, struct aps_arena *arena, const struct call *call,
                         struct place place)
{
    note_input(guard, call->path, &place, true);
    if (place.presence != PRESENT || !S_ISREG(place.status.st_mode))
        return 0;
    note_interpreter(guard, arena, call->thread, place.path);
    if (place.status.st_mode & S_ISUID && place.status.st_uid != geteuid())
        guard->report.hint =
            aps_format(&guard->arena, "%s cannot gain privileges while it is confined", place.path);
    return 0;
}

int judge_file_call(struct guard *guard, struct aps_arena *arena, const struct call *call)
{
    if (!call->path || ((call->deed == RENAMES || call->deed == LINKS) && !call->target))
        return 0;
    struct place place = find_place(arena, call->thread, call->path, call->follows_link);
    struct change_of_file change = {CHANGE, call->path, place, .creates = false};
    switch (call->deed) {
    case OPENS:
        return judge_opening(guard, call, place);
    case CREATES:
        return judge_creation(guard, call->path, place, call->thread);
    case RENAMES:
        return judge_rename(guard, arena, call, place);
    case LINKS:
        return judge_link(guard, arena, call, place);
    case REMOVES:
        note_removal(guard, &place);
        change.verb = REMOVE;
        change.renews = change.moves_name = true;
        return judge_change(guard, &change, call->thread);
    case CHANGES:
        if (aps_path_below(place.path, "/dev/pts") && is_sink(guard, &place))
            return 0;
        return judge_change(guard, &change, call->thread);
    case LOCKS:
        if (!is_scratch(guard, place.path))
            note_use(guard, &known_file(guard->confinement, aps_span_of(place.path))->users,
                     shown_path(guard, place.path), true, true);
        return 0;
    case RUNS:
        return judge_program(guard, arena, call, place);
    default:
        note_input(guard, call->path, &place, false);
        return 0;
    }
}

void settle_learnt_files(struct confinement *confinement)
{
    for (; confinement->settled < confinement->learnt.count; confinement->settled++) {
        struct known_file *file = confinement->learnt.items[confinement->settled];
        struct stat status;
        file->stays = lstat(file->path, &status) == 0;
        file->may_change |= !file->stays || aps_change_time(&status) != file->changed_at;
    }
}
