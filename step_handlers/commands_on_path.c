/* The features name the commands as a user does, and get the ones that were just built. */
#ifndef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700
#endif

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <acceptance.h>

/* The Makefile sets it for any other build than the default. */
#ifdef COMMAND_FOLDER
#define QUOTED(words) #words
#define SPELT(macro) QUOTED(macro)
#define COMMANDS SPELT(COMMAND_FOLDER)
#else
#define COMMANDS "build/bin"
#endif

APS_BEFORE_ALL()
{
    char folder[PATH_MAX];
    ck_assert_msg(realpath(COMMANDS, folder), COMMANDS " is not built");
    const char *earlier = getenv("PATH");
    ck_assert_ptr_nonnull(earlier);
    char path[strlen(folder) + strlen(earlier) + sizeof ":"];
    snprintf(path, sizeof path, "%s:%s", folder, earlier);
    ck_assert_int_eq(setenv("PATH", path, 1), 0);
}
