/* What the command lines of all our programs have in common. */
#ifndef APS_OS_USAGE_H
#define APS_OS_USAGE_H

#include <getopt.h>

#include "base/text.h"

enum {
    APS_EXIT_SUCCESS,
    APS_EXIT_FAILURE,
    APS_EXIT_USAGE,
    APS_EXIT_CANNOT_RUN, /* test programs only */
    APS_CARRY_ON = -1,   /* not an exit status: the options are fine */
};

/* Ends a table of options. */
#define APS_COMMON_OPTIONS                                                 \
    {"help", no_argument, NULL, 'h'}, {"version", no_argument, NULL, 'V'}, \
    {                                                                      \
        0                                                                  \
    }

struct aps_command {
    const char *name;
    const char *help;
    const struct option *options;
    /* Takes one of the command's own options. Returns NULL, or what a bad value should be. */
    const char *(*take)(void *settings, int option, const char *value);
};

/* Returns APS_CARRY_ON, with the operands from argv[optind] on, or else an exit status. */
int aps_read_options(const struct aps_command *command, int argc, char **argv, void *settings);

/* Returns APS_EXIT_USAGE. */
int aps_usage_error(const struct aps_command *command, const char *format, ...) APS_PRINTF(2, 3);

/* After aps_read_options(). The list is borrowed from `argv`, and cannot be appended to. */
struct aps_strings aps_operands(int argc, char **argv);

#endif
