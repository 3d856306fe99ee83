/* The one place that formats `path:line:column: error: cause`. */
#ifndef APS_BASE_DIAGNOSTICS_H
#define APS_BASE_DIAGNOSTICS_H

#include "base/text.h"

/* Both count from 1, columns in code points. 0 means unknown. */
struct aps_position {
    int line, column;
};

#define APS_NOWHERE ((struct aps_position){0, 0})

struct aps_position aps_position_in(const char *text, const char *at);

/* Collects what is wrong with one file. */
struct aps_diagnostics {
    const char *path;
    FILE *out;   /* NULL: stderr */
    bool strict; /* warnings are errors */
    size_t errors, warnings;

    /* With an arena here, nothing is printed, and the cause of the first fault is kept in it. */
    struct aps_arena *keeper;
    const char *cause;
};

/* Returns false, so that a failing function can end with `return aps_error(...)`. */
bool aps_error(struct aps_diagnostics *diagnostics, struct aps_position at, const char *format, ...)
    APS_PRINTF(3, 4);
void aps_warn(struct aps_diagnostics *diagnostics, struct aps_position at, const char *format, ...)
    APS_PRINTF(3, 4);

/* Counts as nothing, even when `strict`. */
void aps_note(struct aps_diagnostics *diagnostics, struct aps_position at, const char *format, ...)
    APS_PRINTF(3, 4);

/* An error on stderr about a whole file, or about a command. Returns false. */
bool aps_complain(const char *subject, const char *format, ...) APS_PRINTF(2, 3);

#endif
