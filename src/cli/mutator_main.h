/* What gherkin-mutator and source-mutator share: options, reports and exit status. */
#ifndef APS_CLI_MUTATOR_MAIN_H
#define APS_CLI_MUTATOR_MAIN_H

#include "campaign/results.h"
#include "campaign/settings.h"
#include "os/usage.h"

/* The values of a command's own options. A replay repeats those of the first range. */
enum { FIRST_OWN_OPTION = 1000, FIRST_UNREPLAYED_OPTION = 2000 };

/* Ends the help of both. */
#define MUTATOR_HELP_ON_REPORTS                                                             \
    "What to report:\n"                                                                     \
    "  --json                       JSON on stdout, in place of text\n"                     \
    "  --report KIND=FILE           also write json, html, junit or elements; repeatable\n" \
    "  --min-score PERCENT          tolerate survivors from this kill rate up (100)\n"      \
    "  --status-interval DURATION   a status line on stderr this often; 0 for none\n"       \
    "  --merge REPORT...            combine the JSON reports of a run's shards\n"           \
    "  --help, --version\n"                                                                 \
    "\n"                                                                                    \
    "Compiles with CC, CXX, CPPFLAGS, CFLAGS, CXXFLAGS, LDFLAGS and LDLIBS from the "       \
    "environment.\n"                                                                        \
    "Exit status: 0 all killed, 1 a survivor or an error, 2 wrong usage.\n"

struct mutator_command {
    const char *name, *help;
    char id_letter; /* 'm', or 's' for mutants of C code, which need the fork engine */

    const struct option *own_options; /* ends with a zeroed one; may be NULL */
    const char *(*take_own)(void *own, int option,
                            const char *value); /* as in struct aps_command */
    void *own;

    /* Returns APS_CARRY_ON when the results are ready to report, or else an exit status. */
    int (*run)(struct aps_arena *, const struct settings *, struct results *, void *own);
};

int mutator_main(const struct mutator_command *command, int argc, char **argv);

#endif
