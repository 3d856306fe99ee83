/* Output files that are written whole or not at all. Failures are reported on stderr. */
#ifndef APS_OS_OUTPUT_H
#define APS_OS_OUTPUT_H

#include "base/text.h"

struct aps_output {
    FILE *out;
    const char *path;
    const char *destination; /* `path` with links followed */
    char *draft;             /* NULL for a device or a pipe, which is written directly */
    int lock;                /* on the draft */
    struct aps_arena arena;
};

/* Creates missing parent folders. After success, end with either commit or discard. */
bool aps_output_open(struct aps_output *output, const char *path);
bool aps_output_commit(struct aps_output *output);
void aps_output_discard(struct aps_output *output);

/* Opening an output ignores SIGXFSZ. This undoes that, for code that must not inherit it. */
void aps_output_restore_signal(void);

/* Removes an earlier run's file, so that it cannot pass for this run's if that fails early. */
void aps_output_withdraw(const char *path);

/* False, with a complaint, if two of the paths lead to one file, or one to stdout's or stderr's. */
bool aps_outputs_are_apart(struct aps_strings paths);

/* Closes `out`, and tells whether everything written to it arrived. If not, errno says why. */
bool aps_close_written(FILE *out);

/* The same check for stdout, which stays open. */
bool aps_flush_stdout(const char *command);

/* False, with a complaint, if writing `path` would replace the file `input`. */
bool aps_spares_input(const char *path, const char *input);

#endif
