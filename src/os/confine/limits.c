/*
 * Memory, disk and processes. They are measured from outside, many times a second. A resource limit
 * would not do: it breaks AddressSanitizer, and a test that fails for want of memory would look
 * like a kill.
 */
#include <inttypes.h>
#include <signal.h>
#include <unistd.h>

#include "os/clock.h"
#include "os/confine/processes.h"
#include "os/confine/state.h"
#include "os/platform.h"

enum { BASELINE_FACTOR = 10, LEAST_PROCESSES = 256, KIB = 1 << 10, MIB = 1 << 20, BLOCK = 512 };
#define LEAST_LIMIT (UINT64_C(256) << 20)

static uint64_t limit_of(uint64_t given, uint64_t baseline)
{
    if (given)
        return given;
    return baseline > LEAST_LIMIT / BASELINE_FACTOR ? baseline * BASELINE_FACTOR : LEAST_LIMIT;
}

static void raise_to(uint64_t *most, uint64_t amount)
{
    if (amount > *most)
        *most = amount;
}

static int refuse_amount(struct guard *guard, uint64_t limit, const char *what)
{
    int unit = limit < MIB ? KIB : MIB;
    return refuse(guard, "tried to take more than %" PRIu64 " %s of %s (--mutation-%s)",
                  limit / (uint64_t)unit, unit == MIB ? "MiB" : "KiB", what, what);
}

struct memory_use {
    uint64_t total, most;
    pid_t greediest;
};

static struct memory_use measure_memory(struct processes family, const char *file,
                                        const char *label)
{
    struct memory_use use = {0};
    for (size_t i = 0; i < family.count; i++) {
        uint64_t bytes = (uint64_t)process_number(family.items[i], file, label) * KIB;
        use.total += bytes;
        if (bytes > use.most)
            use = (struct memory_use){use.total, bytes, family.items[i]};
    }
    return use;
}

/* A child of vfork() lives in its parent's memory, and so does LeakSanitizer's. */
static struct processes owners_of_memory(struct aps_arena *arena, struct processes family)
{
    struct processes owners = {0};
    for (size_t i = 0; i < family.count; i++) {
        pid_t process = family.items[i];
        if (!aps_share_memory(process, parent_of(process)))
            *APS_APPEND(arena, owners) = process;
    }
    return owners;
}

void guard_spare_worker(struct guard *guard, bool spare)
{
    guard->spares_worker = spare;
}

static bool is_above(pid_t ancestor, pid_t process)
{
    while (process > 1 && process != ancestor)
        process = parent_of(process);
    return process == ancestor;
}

/* Tests run outside the worker's process group. Above them are the worker and any wrapper. */
static struct processes takers_of_memory(const struct guard *guard, struct aps_arena *arena,
                                         struct processes family)
{
    pid_t tests = 0;
    for (size_t i = 0; guard->spares_worker && !tests && i < family.count; i++)
        if (getpgid(family.items[i]) != guard->worker)
            tests = parent_of(family.items[i]);
    struct processes takers = {0};
    for (size_t i = 0; i < family.count; i++)
        if (!is_above(family.items[i], tests))
            *APS_APPEND(arena, takers) = family.items[i];
    return takers;
}

/* The quick figure counts a page once for each fork that has it, so the slow one has to agree. */
static void sample_memory(struct guard *guard, struct aps_arena *arena, struct processes family)
{
    struct confinement *confinement = guard->confinement;
    uint64_t limit = limit_of(confinement->settings.memory, confinement->baseline_memory);
    uint64_t of_interest = is_learning(guard) ? limit / BASELINE_FACTOR : limit;
    if (measure_memory(family, "status", "VmRSS:").total <= of_interest)
        return;
    family = owners_of_memory(arena, takers_of_memory(guard, arena, family));
    struct memory_use use = measure_memory(family, "smaps_rollup", "Pss:");
    if (is_learning(guard)) {
        raise_to(&confinement->baseline_memory, use.total);
    } else if (use.total > limit) {
        refuse_amount(guard, limit, "memory");
        kill(use.greediest, SIGKILL);
    }
}

/* Only a signal to a whole group is faster than a loop that forks. */
static void sample_processes(struct guard *guard, struct processes family)
{
    uint64_t *baseline = &guard->confinement->baseline_processes, limit = LEAST_PROCESSES;
    if (is_learning(guard))
        raise_to(baseline, family.count);
    raise_to(&limit, *baseline * BASELINE_FACTOR);
    if (family.count <= limit)
        return;
    refuse(guard, "tried to start more than %" PRIu64 " processes", limit);
    for (size_t i = (size_t)limit; i < family.count; i++) {
        pid_t group = getpgid(family.items[i]);
        if (group > 1 && group != getpgrp())
            kill(-group, SIGKILL);
    }
}

struct inode {
    uint64_t first_size;
    int64_t counted_at;
};

static uint64_t size_on_disk(const struct stat *status)
{
    return (uint64_t)status->st_blocks * BLOCK;
}

static struct inode *inode_of(struct guard *guard, const struct stat *status, bool is_new)
{
    char key[48];
    snprintf(key, sizeof key, "%jx:%jx", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino);
    struct inode *inode = aps_map_get(&guard->disk.sizes, aps_span_of(key));
    if (!inode) {
        inode = APS_NEW(&guard->arena, struct inode, 1);
        inode->first_size = is_new ? 0 : size_on_disk(status);
        aps_map_put(&guard->arena, &guard->disk.sizes, aps_copy_text(&guard->arena, key), inode);
    }
    return inode;
}

void note_writing(struct guard *guard, const struct place *place)
{
    struct disk_use *disk = &guard->disk;
    const char *path = aps_map_add(&guard->arena, &disk->paths_seen, place->path);
    if (!path)
        return;
    aps_strings_add(&guard->arena, &disk->paths, path);
    if (place->presence == PRESENT)
        inode_of(guard, &place->status, false);
}

/* A baseline's file may come and go between two samples. */
void note_removal(struct guard *guard, const struct place *place)
{
    if (is_learning(guard) && place->presence == PRESENT)
        raise_to(&guard->confinement->baseline_disk, size_on_disk(&place->status));
}

struct disk_count {
    struct guard *guard;
    int64_t time;
    uint64_t total;
    struct processes writers; /* that have a file open which has grown */
};

/* Tells whether the file has grown. */
static bool count_file(struct disk_count *count, const struct stat *status, bool is_new)
{
    struct inode *inode = inode_of(count->guard, status, is_new);
    if (size_on_disk(status) <= inode->first_size)
        return false;
    if (inode->counted_at != count->time)
        count->total += size_on_disk(status) - inode->first_size;
    inode->counted_at = count->time;
    return true;
}

/* Open files also show those that have no name, and those that were opened before the trial. */
static struct disk_count measure_disk(struct guard *guard, struct aps_arena *arena,
                                      struct processes family)
{
    struct disk_count count = {.guard = guard, .time = aps_now()};
    struct stat status;
    for (size_t i = 0; i < guard->disk.paths.count; i++)
        if (lstat(guard->disk.paths.items[i], &status) == 0)
            count_file(&count, &status, true);
    for (size_t i = 0; i < family.count; i++) {
        const char *folder = aps_format(arena, "/proc/%d/fd", family.items[i]);
        struct processes open_files = numbers_in(arena, folder);
        for (size_t f = 0; f < open_files.count; f++)
            if (stat(aps_format(arena, "%s/%d", folder, open_files.items[f]), &status) == 0 &&
                S_ISREG(status.st_mode) && count_file(&count, &status, status.st_nlink == 0))
                *APS_APPEND(arena, count.writers) = family.items[i];
    }
    return count;
}

static int judge_disk(struct guard *guard, uint64_t amount)
{
    struct confinement *confinement = guard->confinement;
    uint64_t limit = limit_of(confinement->settings.disk, confinement->baseline_disk);
    if (is_learning(guard))
        raise_to(&confinement->baseline_disk, amount);
    if (is_learning(guard) || amount <= limit)
        return 0;
    guard->is_over_disk = true;
    return refuse_amount(guard, limit, "disk");
}

/* It takes its disk at once, so there would be no time to stop it. */
int judge_reservation(struct guard *guard, const struct call *call)
{
    if (call->size < MIB || call->size > INT64_MAX)
        return 0;
    struct aps_arena arena = {0};
    uint64_t taken = measure_disk(guard, &arena, process_family(&arena, guard->worker)).total;
    aps_arena_release(&arena);
    int error = judge_disk(guard, taken + call->size);
    if (error)
        kill(call->thread, SIGKILL);
    return error;
}

void sample_usage(struct guard *guard)
{
    struct aps_arena arena = {0};
    struct processes family = process_family(&arena, guard->worker);
    sample_processes(guard, family);
    sample_memory(guard, &arena, family);
    struct disk_count count = measure_disk(guard, &arena, family);
    if (judge_disk(guard, count.total))
        for (size_t i = 0; i < count.writers.count; i++)
            kill(count.writers.items[i], SIGKILL);
    aps_arena_release(&arena);
}
