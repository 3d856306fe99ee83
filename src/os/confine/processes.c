#include "os/confine/processes.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/platform.h"

long long process_number(pid_t process, const char *file, const char *label)
{
    char line[PATH_MAX];
    snprintf(line, sizeof line, "/proc/%d/%s", process, file);
    FILE *in = fopen(line, "r");
    if (!in)
        return 0;
    bool found = false;
    while (!found && fgets(line, sizeof line, in))
        found = aps_starts_with(line, label);
    fclose(in);
    return found ? strtoll(line + strlen(label), NULL, 10) : 0;
}

pid_t parent_of(pid_t process)
{
    return (pid_t)process_number(process, "status", "PPid:");
}

struct processes numbers_in(struct aps_arena *arena, const char *folder)
{
    struct processes numbers = {0};
    DIR *names = opendir(folder);
    if (!names)
        return numbers;
    for (const struct dirent *entry; (entry = readdir(names));)
        if (aps_is_digit(entry->d_name[0]))
            *APS_APPEND(arena, numbers) = (pid_t)strtol(entry->d_name, NULL, 10);
    closedir(names);
    return numbers;
}

static void add_children(struct aps_arena *arena, struct processes *family, const char *thread)
{
    FILE *in = fopen(aps_format(arena, "%s/children", thread), "r");
    if (!in)
        return;
    for (char word[16]; fscanf(in, "%15s", word) == 1;)
        *APS_APPEND(arena, *family) = (pid_t)strtol(word, NULL, 10);
    fclose(in);
}

struct processes process_family(struct aps_arena *arena, pid_t root)
{
    struct processes family = {0};
    *APS_APPEND(arena, family) = root;
    for (size_t i = 0; i < family.count; i++) {
        const char *folder = aps_format(arena, "/proc/%d/task", family.items[i]);
        struct processes threads = numbers_in(arena, folder);
        for (size_t t = 0; t < threads.count; t++)
            add_children(arena, &family, aps_format(arena, "%s/%d", folder, threads.items[t]));
    }
    return family;
}

bool process_is_gone(pid_t process)
{
    return kill(process, 0) != 0 && errno == ESRCH;
}

bool process_is_ours(pid_t process)
{
    for (pid_t at = process; at > 1;) {
        pid_t parent = parent_of(at);
        if (parent == getpid())
            return !aps_is_spared_child(at);
        /* An ancestor that has just ended has left the process to another. */
        at = !parent && at != process && process_is_gone(at) ? process : parent;
    }
    return false;
}
