#ifndef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700
#endif

#include "driver.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* The Makefile sets it for any other build than the default. */
#ifdef COMMAND_FOLDER
#define QUOTED(words) #words
#define SPELT(macro) QUOTED(macro)
#define COMMANDS SPELT(COMMAND_FOLDER)
#else
#define COMMANDS "build/bin"
#endif

static FILE *open_in_scratch(aps_step *step, const char *name, const char *mode)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", aps_scratch_dir(step), name);
    FILE *file = fopen(path, mode);
    ck_assert_msg(file, "cannot open %s", path);
    return file;
}

FILE *driver_create(aps_step *step, const char *name)
{
    return open_in_scratch(step, name, "w");
}

void driver_close(FILE *file)
{
    ck_assert_int_eq(fclose(file), 0);
}

static void read_back(aps_step *step, const char *name, char *text, size_t size)
{
    FILE *file = open_in_scratch(step, name, "r");
    text[fread(text, 1, size - 1, file)] = '\0';
    driver_close(file);
}

void driver_run(aps_step *step, const char *const *argv)
{
    struct run *run = APS_WORLD(step, struct run);
    const char *scratch = aps_scratch_dir(step);
    char relative[PATH_MAX], command[PATH_MAX];
    snprintf(relative, sizeof relative, COMMANDS "/%s", argv[0]);
    ck_assert_msg(realpath(relative, command), "%s is not built", relative);

    pid_t child = fork();
    if (child == 0) {
        if (chdir(scratch) == 0 && freopen("out", "w", stdout) && freopen("err", "w", stderr))
            execv(command, (char *const *)argv);
        _exit(127);
    }
    int status = 0;
    ck_assert(child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status));
    run->status = WEXITSTATUS(status);
    read_back(step, "out", run->out, sizeof run->out);
    read_back(step, "err", run->err, sizeof run->err);
}

const struct run *driver_last_run(aps_step *step)
{
    return APS_WORLD(step, struct run);
}
